#include "common/protocol.h"

#include "common/parse.h"

#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <string.h>

typedef struct {
    const char *name;
    action_kind_t kind;
    size_t argument_count;
    const char *arguments;
} verb_t;

static const verb_t verbs[] = {
    {"respot", ACTION_RESPOT, 2, "ball, spot"},
    {"respot_in_hand", ACTION_RESPOT_IN_HAND, 2, "ball, spot"},
    {"end_game", ACTION_END_GAME, 0, ""},
};

typedef struct {
    rulebook_t *book;
    clause_t *clause;
    settings_error_t *error;
} parser_t;

static size_t column_of(const parser_t *self, const char *place)
{
    return (size_t)(place - self->clause->text) + 1;
}

static const char *copy_of(const parser_t *self, span_t word)
{
    return arena_copy(&self->book->arena, word.start, (size_t)(word.end - word.start));
}

static bool read_assignment(const parser_t *self, span_t target, span_t value, action_t *out)
{
    rulebook_t *book = self->book;
    suggestion_t meant = {.word = copy_of(self, target)};
    for (size_t cell = CELL_TURN; cell < CELL_OWN_VARIABLES + book->settings->variables.count; cell++) {
        if (strcmp(book->cells[cell].name, meant.word) == 0) {
            *out = (action_t){ACTION_ASSIGN, cell, parse_expression(book, self->clause, NULL, value)};
            return true;
        }
        suggestion_offer(&meant, book->cells[cell].name);
    }
    return settings_error_set(self->error, self->clause->path, "column %zu: \"%s\" is no variable%s",
                              column_of(self, target.start), meant.word, suggestion_hint(&meant));
}

static bool read_call(const parser_t *self, span_t name, span_t arguments, action_t *out)
{
    const char *path = self->clause->path;
    size_t column = column_of(self, name.start);
    suggestion_t meant = {.word = copy_of(self, name)};
    for (const verb_t *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++) {
        if (strcmp(verb->name, meant.word) == 0) {
            *out = (action_t){.kind = verb->kind, .first_argument = self->book->cell_count};
            return parse_list(self->book, self->clause, arguments) == verb->argument_count ||
                   settings_error_set(self->error, path, "column %zu: expected %s(%s)", column, verb->name,
                                      verb->arguments);
        }
        suggestion_offer(&meant, verb->name);
    }
    return settings_error_set(self->error, path, "column %zu: unknown action \"%s\"%s", column, meant.word,
                              suggestion_hint(&meant));
}

static bool read_action(const parser_t *self, span_t text, action_t *out)
{
    const char *sign = text.start + strcspn(text.start, "=(");
    span_t head = span_trim((span_t){text.start, sign});
    if (sign < text.end && *sign == '=') {
        return read_assignment(self, head, (span_t){sign + 1, text.end}, out);
    }
    if (sign < text.end && text.end[-1] == ')') {
        return read_call(self, head, (span_t){sign + 1, text.end - 1}, out);
    }
    return settings_error_set(
        self->error, self->clause->path,
        "column %zu: expected \"variable = expression\" or an action such as respot(red, red_spot)",
        column_of(self, text.start));
}

static bool read_rule(const parser_t *self, rule_t *out)
{
    clause_t *clause = self->clause;
    span_t whole = span_of(clause->text);
    const char *arrow = strstr(clause->text, "->");
    if (!arrow) {
        return settings_error_set(self->error, clause->path, "column %zu: expected \"guard -> action\"",
                                  column_of(self, whole.end));
    }
    *out = (rule_t){.name = clause->name,
                    .guard = parse_expression(self->book, clause, NULL, (span_t){whole.start, arrow})};
    for (span_t rest = {arrow + 2, whole.end}; rest.start; out->action_count++) {
        out->actions = arena_extend(&self->book->arena, out->actions, out->action_count, sizeof *out->actions);
        if (!read_action(self, span_take(&rest, ';'), &out->actions[out->action_count])) {
            return false;
        }
    }
    return true;
}

bool protocol_parse(rulebook_t *self, settings_error_t *error)
{
    self->rules = ARENA_NEW(&self->arena, rule_t, self->protocol.count);
    for (size_t i = 0; i < self->protocol.count; i++) {
        if (!read_rule(&(parser_t){self, &self->protocol.items[i], error}, &self->rules[i])) {
            return false;
        }
    }
    return true;
}

static bool check_argument(const parser_t *self, size_t cell, const char *kind, size_t count)
{
    rulebook_t *book = self->book;
    return sheet_varies(book->sheet, cell) || rulebook_is_index(sheet_value(book->sheet, cell), count) ||
           settings_error_set(self->error, self->clause->path, "column %zu: \"%s\" is no %s",
                              book->cells[cell].indent + 1, book->cells[cell].text, kind);
}

bool protocol_check(rulebook_t *self, settings_error_t *error)
{
    for (size_t i = 0; i < self->protocol.count; i++) {
        const rule_t *rule = &self->rules[i];
        parser_t parser = {self, &self->protocol.items[i], error};
        for (const action_t *action = rule->actions; action < rule->actions + rule->action_count; action++) {
            bool respots = action->kind == ACTION_RESPOT || action->kind == ACTION_RESPOT_IN_HAND;
            if (respots && (!check_argument(&parser, action->first_argument, "ball", SHOT_BALLS) ||
                            !check_argument(&parser, action->first_argument + 1, "spot", self->spots.count))) {
                return false;
            }
        }
    }
    return true;
}
