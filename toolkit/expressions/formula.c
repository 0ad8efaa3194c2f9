#include "toolkit/expressions/formula.h"

#include <ctype.h>
#include <muParserDLL.h>
#include <muster/alloc.h>
#include <muster/buffer.h>
#include <muster/maths.h>
#include <muster/names.h>
#include <muster/suggestion.h>
#include <stdlib.h>
#include <string.h>

static const char *const functions[] = {"abs", "atan2", "cos", "exp",  "floor", "ln",
                                        "max", "min",   "sin", "sqrt", "tan"};

static const struct {
    const char *word;
    double value;
} constants[] = {{"pi", M_PI}, {"true", 1}, {"false", 0}};

/* What other languages write for a sign. */
static const struct {
    const char *word;
    const char *sign;
} spelt_signs[] = {{"and", "&&"}, {"or", "||"}, {"not", "!"}};

/* muParser is given the text with a variable in place of every name and number. It would otherwise fold constants, and
 * truncate them as it does: `0.5 && 1` would be 0. "!" becomes a call, since the C API gives any prefix operator
 * the lowest precedence. "^" becomes "#", since muParser's own power calls the C library and cannot be redefined. */
typedef struct {
    formula_t *formula;
    arena_t *arena;
    const char *text;
    size_t first_column;
    buffer_t rewritten;
    size_t *sources; /* for each byte of `rewritten`, where in `text` its token starts */
    size_t source_capacity;
    double *numbers;
    size_t number_count;
    bool has_function; /* or a sign that stands for one */
    size_t depth;
    size_t call_depths[FORMULA_MAX_BYTES]; /* of the functions whose brackets are open */
    size_t call_count;
    size_t negation_depths[FORMULA_MAX_BYTES]; /* of each "!" whose operand has not ended */
    size_t negation_count;
    bool has_compared[FORMULA_MAX_BYTES + 1]; /* at each depth, since the last sign that binds more loosely */
    problem_t *problem;
} reader_t;

static size_t column_of(const reader_t *self, const char *token)
{
    return self->first_column + (size_t)(token - self->text);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

static bool is_function(const char *word)
{
    return names_find(functions, COUNT_OF(functions), word) < COUNT_OF(functions);
}

static const double *constant_of(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(constants[i].word, word) == 0) {
            return &constants[i].value;
        }
    }
    return NULL;
}

static const char *sign_meant_by(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(spelt_signs); i++) {
        if (strcasecmp(spelt_signs[i].word, word) == 0) {
            return spelt_signs[i].sign;
        }
    }
    return NULL;
}

bool formula_allows_name(const char *name)
{
    size_t length = word_length(name);
    bool is_reserved = constant_of(name) || sign_meant_by(name) || is_function(name);
    return isalpha((unsigned char)name[0]) && !name[length] && length <= FORMULA_MAX_NAME_BYTES && !is_reserved;
}

static void emit(reader_t *self, const char *token, const char *replacement)
{
    size_t start = self->rewritten.size;
    buffer_add(&self->rewritten, replacement);
    self->sources = alloc_reserve(self->sources, &self->source_capacity, self->rewritten.size, sizeof *self->sources);
    for (size_t i = start; i < self->rewritten.size; i++) {
        self->sources[i] = (size_t)(token - self->text);
    }
}

static void end_operand(reader_t *self, const char *token)
{
    while (self->negation_count > 0 && self->negation_depths[self->negation_count - 1] == self->depth) {
        self->negation_count--;
        emit(self, token, ") ");
    }
}

static void emit_number(reader_t *self, const char *token, double number)
{
    emit(self, token, arena_format(self->arena, "n%zu ", self->number_count));
    self->numbers[self->number_count++] = number;
    end_operand(self, token);
}

static void emit_name(reader_t *self, const char *token, const char *name)
{
    formula_t *formula = self->formula;
    size_t index = 0;
    while (index < formula->mention_count && strcmp(formula->mentions[index].name, name) != 0) {
        index++;
    }
    if (index == formula->mention_count) {
        formula->mentions[formula->mention_count++] = (mention_t){name, column_of(self, token)};
    }
    emit(self, token, arena_format(self->arena, "v%zu ", index));
    end_operand(self, token);
}

/* Each of these three returns the end of its token, or NULL. */
static const char *read_word(reader_t *self, const char *token)
{
    const char *end = token + word_length(token);
    const char *word = arena_copy(self->arena, token, (size_t)(end - token));
    const double *constant = constant_of(word);
    if (sign_meant_by(word)) {
        problem_write(self->problem, "column %zu: write \"%s\" for \"%s\"", column_of(self, token), sign_meant_by(word),
                      word);
        return NULL;
    }
    if (constant) {
        emit_number(self, token, *constant);
    } else if (end[strspn(end, " \t\r\n")] != '(') {
        emit_name(self, token, word);
    } else if (is_function(word)) {
        emit(self, token, word);
        self->has_function = true;
        self->call_depths[self->call_count++] = self->depth + 1;
    } else {
        suggestion_t meant = {.word = word};
        suggestion_offer_each(&meant, functions, COUNT_OF(functions));
        problem_write(self->problem, "column %zu: unknown function \"%s\"%s", column_of(self, token), word,
                      suggestion_hint(&meant));
        return NULL;
    }
    return end;
}

static const char *read_number(reader_t *self, const char *token)
{
    char *end = NULL;
    double number = strtod(token, &end);
    if (end == token || !isfinite(number)) {
        problem_write(self->problem, "column %zu: expected a finite number", column_of(self, token));
        return NULL;
    }
    if (number == 0 && self->rewritten.size > 0 && self->text[self->sources[self->rewritten.size - 1]] == '/') {
        problem_write(self->problem, "column %zu: a division by zero", column_of(self, token));
        return NULL;
    }
    emit_number(self, token, number);
    return end;
}

/* `1 < x < 3` would compare a truth with 3, and so always hold. */
static bool check_chain(reader_t *self, const char *token, bool is_pair)
{
    bool compares = strchr(is_pair ? "<>=!" : "<>", *token);
    if (compares && self->has_compared[self->depth]) {
        return problem_set(self->problem, "column %zu: comparisons do not chain; join them with \"&&\"",
                           column_of(self, token));
    }
    if (compares || strchr("&|?:,)", *token)) {
        self->has_compared[self->depth] = compares;
    }
    return true;
}

static const char *read_sign(reader_t *self, const char *token)
{
    size_t column = column_of(self, token);
    bool is_pair = (strchr("<>=!", *token) && token[1] == '=') || (strchr("&|", *token) && token[1] == *token);
    bool in_call = self->call_count > 0 && self->call_depths[self->call_count - 1] == self->depth;
    if (!is_pair && *token == '=') {
        problem_write(self->problem, "column %zu: \"=\" does not compare (did you mean \"==\"?)", column);
        return NULL;
    }
    if (!is_pair &&
        (!strchr("+-*/^<>!?:(),", *token) || (*token == ',' && !in_call) || (*token == ')' && !self->depth))) {
        int length = 1;
        while ((token[length] & 0xc0) == 0x80) {
            length++;
        }
        problem_write(self->problem, "column %zu: unexpected \"%.*s\"%s", column, length, token,
                      strncmp(token, "\xc2\xa0", 2) == 0 ? ", a no-break space; type a plain space" : "");
        return NULL;
    }
    if (!check_chain(self, token, is_pair)) {
        return NULL;
    }
    self->has_function |= !is_pair && strchr("!^", *token);
    if (!is_pair && *token == '!') {
        self->negation_depths[self->negation_count++] = self->depth;
        emit(self, token, "not(");
        return token + 1;
    }
    self->call_count -= *token == ')' && in_call;
    self->depth = self->depth + (*token == '(') - (*token == ')');
    emit(self, token, *token == '^' ? "#" : arena_copy(self->arena, token, is_pair ? 2 : 1));
    if (*token != '(') {
        emit(self, token, " ");
    }
    if (*token == ')') {
        end_operand(self, token);
    }
    return token + (is_pair ? 2 : 1);
}

static bool rewrite(reader_t *self)
{
    const char *token = self->text;
    while (token && *token) {
        unsigned char first = (unsigned char)*token;
        token = isspace(first)                   ? token + 1
                : isalpha(first)                 ? read_word(self, token)
                : isdigit(first) || first == '.' ? read_number(self, token)
                                                 : read_sign(self, token);
    }
    return token != NULL;
}

static bool explain(reader_t *self)
{
    enum { TOO_MANY_ARGUMENTS = 14, TOO_FEW_ARGUMENTS = 15, MISSING_ELSE = 33 }; /* the C API does not name them */
    void *parser = self->formula->parser;
    int code = mupGetErrorCode(parser);
    size_t position = (size_t)mupGetErrorPos(parser);
    if (code == TOO_MANY_ARGUMENTS || code == TOO_FEW_ARGUMENTS) {
        size_t source = position < self->rewritten.size ? self->sources[position] : strlen(self->text);
        return problem_set(self->problem, "column %zu: too %s arguments", self->first_column + source,
                           code == TOO_MANY_ARGUMENTS ? "many" : "few");
    }
    if (code == MISSING_ELSE || position >= self->rewritten.size) {
        return problem_set(self->problem, "column %zu: %s", self->first_column + strlen(self->text),
                           code == MISSING_ELSE ? "a \"?\" lacks its \":\""
                           : self->depth > 0    ? "a \")\" is missing"
                                                : "the expression is incomplete");
    }
    const char *token = self->text + self->sources[position];
    size_t length = word_length(token) ? word_length(token) : strchr("&|=", token[1]) && token[1] ? 2 : 1;
    return problem_set(self->problem, "column %zu: unexpected \"%.*s\"", column_of(self, token), (int)length, token);
}

static double negate(double truth)
{
    return truth == 0;
}

/* Of muParser's own functions only the exact ones stay: abs, max, min and sqrt. */
static void define_functions(void *parser)
{
    enum { POWER_PRECEDENCE = 7 }; /* the C API does not name it */
    mupDefineOprt(parser, "#", maths_pow, POWER_PRECEDENCE, muOPRT_ASCT_RIGHT, false);
    mupDefineFun2(parser, "atan2", maths_atan2, false);
    mupDefineFun1(parser, "cos", maths_cos, false);
    mupDefineFun1(parser, "exp", maths_exp, false);
    mupDefineFun1(parser, "floor", floor, false);
    mupDefineFun1(parser, "ln", maths_log, false);
    mupDefineFun1(parser, "not", negate, false);
    mupDefineFun1(parser, "sin", maths_sin, false);
    mupDefineFun1(parser, "tan", maths_tan, false);
}

static bool compile(reader_t *self)
{
    formula_t *formula = self->formula;
    const char *rewritten = buffer_text(&self->rewritten);
    if (strcmp(rewritten, "n0 ") == 0 || strcmp(rewritten, "v0 ") == 0) {
        formula->lone = rewritten[0] == 'n' ? self->numbers : formula->arguments;
        return true;
    }
    void *parser = formula->parser = mupCreate(muBASETYPE_FLOAT);
    if (self->has_function) { /* defining them takes as long as parsing */
        define_functions(parser);
    }
    for (size_t i = 0; i < formula->mention_count; i++) {
        mupDefineVar(parser, arena_format(self->arena, "v%zu", i), &formula->arguments[i]);
    }
    for (size_t i = 0; i < self->number_count; i++) {
        mupDefineVar(parser, arena_format(self->arena, "n%zu", i), &self->numbers[i]);
    }
    mupSetExpr(parser, rewritten);
    mupEval(parser); /* it parses only now */
    return !mupError(parser) || explain(self);
}

bool formula_parse(formula_t *self, arena_t *arena, const char *text, size_t first_column, problem_t *problem)
{
    size_t length = strlen(text);
    *self = (formula_t){0};
    if (length > FORMULA_MAX_BYTES) {
        return problem_set(problem, "column %zu: an expression has at most %d bytes", first_column + FORMULA_MAX_BYTES,
                           FORMULA_MAX_BYTES);
    }
    self->mentions = ARENA_NEW(arena, mention_t, length);
    self->arguments = ARENA_NEW(arena, double, length);
    reader_t reader = {.formula = self,
                       .arena = arena,
                       .text = text,
                       .first_column = first_column,
                       .numbers = ARENA_NEW(arena, double, length),
                       .problem = problem};
    bool parsed = rewrite(&reader) && compile(&reader);
    buffer_release(&reader.rewritten);
    free(reader.sources);
    return parsed;
}

double formula_evaluate(const formula_t *self)
{
    return self->parser ? mupEval(self->parser) : *self->lone;
}

void formula_release(formula_t *self)
{
    if (self->parser) {
        mupRelease(self->parser);
    }
    *self = (formula_t){0};
}
