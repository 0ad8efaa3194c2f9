#include "ontology/vocabulary.h"

#include "common/file.h"
#include "common/value_checks.h"
#include "common/yaml.h"
#include "ontology/conform.h"
#include "ontology/layout.h"
#include "ontology/normalize.h"

#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <string.h>

/* The format of an ontology file is itself a set of types. They are written out here, since there is no reader yet. */
#define UNBOUNDED .min = -HUGE_VAL, .max = HUGE_VAL
#define KEY(word) .key = {.kind = VALUE_STRING, .count = sizeof(word) - 1, .text = (word)}
#define MAY(word, of) \
    { \
        KEY(word), .type = &(of), .optional = true \
    }
#define RECORD(all) \
    { \
        .kind = TYPE_RECORD, .fields = (all), .count = COUNT_OF(all) \
    }

static const type_t flag = {.kind = TYPE_BOOL};
static const type_t number = {.kind = TYPE_REAL, UNBOUNDED};
static const type_t prose = {.kind = TYPE_STRING, UNBOUNDED};
static const type_t word = {.kind = TYPE_NAME, .lowercase = true};
static const type_t anything = {.kind = TYPE_ANY};
static const type_t version = {.kind = TYPE_INT, .min = 1, .max = VOCABULARY_VERSION};
static const type_t words = {.kind = TYPE_LIST, .item = &word, .min = 1, .max = VOCABULARY_MAX_FIELDS};
static const type_t field_table = {.kind = TYPE_MAP, .item = &anything, .max = VOCABULARY_MAX_FIELDS};

static const field_t field_keys[] = {
    {KEY("type"), .type = &word}, MAY("of", anything),   MAY("min", number), MAY("max", number), MAY("lowercase", flag),
    MAY("default", anything),     MAY("optional", flag), MAY("live", flag),  MAY("doc", prose),
};
static const type_t field_format = RECORD(field_keys);

static const field_t concept_keys[] = {
    MAY("doc", prose),          MAY("performatives", words), MAY("routine", flag),
    MAY("fields", field_table), MAY("example", anything),
};
static const type_t concept_format = RECORD(concept_keys);
static const type_t concept_table = {.kind = TYPE_MAP, .item = &concept_format, .max = VOCABULARY_MAX_TYPES};
static const type_t enum_table = {.kind = TYPE_MAP, .item = &words, .max = VOCABULARY_MAX_TYPES};

static const field_t file_keys[] = {
    {KEY("version"), .type = &version},
    MAY("c_prefix", word),
    MAY("enums", enum_table),
    MAY("concepts", concept_table),
};
static const type_t file_format = RECORD(file_keys);

typedef struct {
    arena_t *arena;
    ontology_t scope; /* what was known, and what the file has defined so far */
    vocabulary_t *result;
    const type_t **types;
    const value_t *concepts; /* the file's table, or NULL */
    bool *is_begun;          /* for each of them */
    int nesting;             /* of the concepts that wait for a part which is defined below them */
    problem_t *problem;
} reader_t;

static bool is_true(const value_t *map, const char *key)
{
    const value_t *value = value_get(map, key);
    return value && value->boolean;
}

/* `real` is short for `{type: real}`. */
static bool read_spec(reader_t *self, const value_t *written, const char *place, value_t *spec)
{
    value_t whole = *written;
    if (written->kind != VALUE_MAP) {
        whole = value_with(self->arena, (value_t){.origin = written->origin}, "type", *written);
    }
    return conform(self->arena, &field_format, &whole, place, spec, self->problem);
}

static bool builtin_kind(const char *name, type_kind_t *out)
{
    for (int kind = TYPE_BOOL; kind <= TYPE_MAP; kind++) {
        if (kind != TYPE_ENUM && kind != TYPE_RECORD && strcmp(name, type_kind_name((type_kind_t)kind)) == 0) {
            *out = (type_kind_t)kind;
            return true;
        }
    }
    return false;
}

static bool define_concept(reader_t *self, size_t index);

/* Defines a concept that stands below its first use. */
static bool define_early(reader_t *self, size_t index, const value_t *name, const char *place)
{
    if (self->is_begun[index]) {
        return value_reject(name, self->problem, "%s: \"%s\" would be a part of itself", place, name->text);
    }
    if (self->nesting == TYPE_MAX_DEPTH) {
        return value_reject(name, self->problem, "%s: concepts nest more than %d deep", place, TYPE_MAX_DEPTH);
    }
    self->nesting++;
    bool defined = define_concept(self, index);
    self->nesting--;
    return defined;
}

static bool find_named(reader_t *self, const value_t *name, const char *place, const type_t **out)
{
    *out = ontology_find(&self->scope, name->text);
    *out = *out ? *out : vocabulary_find(self->result, name->text);
    const value_t *below = *out ? NULL : value_get(self->concepts, name->text);
    if (below && define_early(self, (size_t)(below - self->concepts->items) / 2, name, place)) {
        *out = vocabulary_find(self->result, name->text);
    }
    if (*out || below) {
        return *out != NULL;
    }
    suggestion_t meant = {.word = name->text};
    ontology_suggest(&self->scope, &meant);
    for (size_t i = 0; self->concepts && i < self->concepts->count; i++) {
        suggestion_offer(&meant, value_key_at(self->concepts, i));
    }
    for (int kind = TYPE_BOOL; kind <= TYPE_MAP; kind++) {
        if (kind != TYPE_ENUM && kind != TYPE_RECORD) {
            suggestion_offer(&meant, type_kind_name((type_kind_t)kind));
        }
    }
    return value_reject(name, self->problem, "%s: unknown type \"%s\"%s", place, name->text, suggestion_hint(&meant));
}

static bool check_spec(reader_t *self, const value_t *spec, type_kind_t kind, const char *place)
{
    bool collects = kind == TYPE_LIST || kind == TYPE_MAP;
    bool ranged = collects || kind == TYPE_INT || kind == TYPE_REAL || kind == TYPE_STRING || kind == TYPE_BYTES;
    if (collects != (value_get(spec, "of") != NULL)) {
        return value_reject(spec, self->problem, "%s: a list or a map, and nothing else, needs \"of\"", place);
    }
    if (!ranged && (value_get(spec, "min") || value_get(spec, "max"))) {
        return value_reject(spec, self->problem, "%s: a %s has no min or max", place, type_kind_name(kind));
    }
    if (value_real_or(value_get(spec, "min"), -HUGE_VAL) > value_real_or(value_get(spec, "max"), HUGE_VAL)) {
        return value_reject(spec, self->problem, "%s: min is above max", place);
    }
    return true;
}

static bool read_type(reader_t *self, const value_t *spec, const char *place, const type_t **out)
{
    const value_t *name = value_get(spec, "type");
    type_t *type = ARENA_NEW(self->arena, type_t, 1);
    if (!builtin_kind(name->text, &type->kind)) {
        return find_named(self, name, place, out) && check_spec(self, spec, (*out)->kind, place);
    }
    *out = type;
    type->size = layout_size_of_kind(type->kind);
    type->min = value_real_or(value_get(spec, "min"), -HUGE_VAL);
    type->max = value_real_or(value_get(spec, "max"), HUGE_VAL);
    type->lowercase = is_true(spec, "lowercase");
    const value_t *of = value_get(spec, "of");
    value_t item;
    return check_spec(self, spec, type->kind, place) &&
           (!of || (read_spec(self, of, place, &item) && read_type(self, &item, place, &type->item)));
}

/* Uses up `budget`. Without a bound, a few nested defaults could spell out billions of values, or nest too deep for
 * the message that they are filled into. */
static bool is_modest(const type_t *type, int depth, long *budget)
{
    bool modest =
        --*budget >= 0 && depth <= TYPE_MAX_DEPTH && (!type->item || is_modest(type->item, depth + 1, budget));
    for (size_t i = 0; modest && type->kind == TYPE_RECORD && i < type->count; i++) {
        const field_t *field = &type->fields[i];
        modest = is_modest(field->type, depth + 1, budget) &&
                 (!field->fallback || value_fits(field->fallback, TYPE_MAX_DEPTH - depth - 2, budget));
    }
    return modest;
}

static bool read_constant(reader_t *self, const type_t *type, const value_t *written, const char *place,
                          const value_t **out)
{
    if (!written) {
        return true;
    }
    value_t *constant = ARENA_NEW(self->arena, value_t, 1);
    *constant = normalize_value(self->arena, type, *written);
    *constant = value_clone(self->arena, constant); /* without origins, so that it names no file to read */
    *out = constant;
    return conform(self->arena, type, constant, place, constant, self->problem) || value_blame(written, self->problem);
}

static bool read_field(reader_t *self, const value_t *key, const char *concept, field_t *field)
{
    const char *place = arena_format(self->arena, "%s.%s", concept, key->text);
    value_t spec;
    if (!read_spec(self, key + 1, place, &spec) || !read_type(self, &spec, place, &field->type)) {
        return false;
    }
    field->key = value_string(key->text);
    field->doc = value_text_or(value_get(&spec, "doc"), "");
    field->optional = is_true(&spec, "optional");
    field->live = is_true(&spec, "live");
    if (field->optional && value_get(&spec, "default")) {
        return value_reject(key, self->problem, "%s: a field with a default is never absent; drop \"optional\"", place);
    }
    return read_constant(self, field->type, value_get(&spec, "default"), place, &field->fallback);
}

static bool read_concept(reader_t *self, const value_t *written, type_t *concept)
{
    const value_t *table = value_get(written, "fields");
    field_t *fields = ARENA_NEW(self->arena, field_t, table ? table->count : 0);
    concept->kind = TYPE_RECORD;
    concept->fields = fields;
    concept->doc = value_text_or(value_get(written, "doc"), "");
    concept->routine = is_true(written, "routine");
    for (; table && concept->count < table->count; concept->count++) {
        const value_t *key = &table->items[2 * concept->count];
        if (type_field(concept, key->text)) {
            return value_reject(key, self->problem, "%s: \"%s\" is given twice", concept->name, key->text);
        }
        if (!read_field(self, key, concept->name, &fields[concept->count])) {
            return false;
        }
    }
    const value_t *carriers = value_get(written, "performatives");
    for (size_t i = 0; carriers && i < carriers->count; i++) {
        performative_t performative;
        if (!performative_parse(carriers->items[i].text, &performative, self->problem)) {
            return value_blame(&carriers->items[i], self->problem);
        }
        concept->performatives |= 1U << performative;
    }
    if (!is_modest(concept, 0, &(long){VOCABULARY_MAX_VALUES})) {
        return value_reject(written, self->problem, "%s: has more than %d parts, or nests them more than %d deep",
                            concept->name, VOCABULARY_MAX_VALUES, TYPE_MAX_DEPTH);
    }
    layout_record(concept, fields);
    return read_constant(self, concept, value_get(written, "example"), concept->name, &concept->example);
}

static bool read_enum(reader_t *self, const value_t *written, type_t *type)
{
    const char **all = ARENA_NEW(self->arena, const char *, written->count);
    for (size_t i = 0; i < written->count; i++) {
        all[i] = written->items[i].text;
        for (size_t j = 0; j < i; j++) {
            if (strcmp(all[i], all[j]) == 0) {
                return value_reject(&written->items[i], self->problem, "%s: \"%s\" is given twice", type->name, all[i]);
            }
        }
    }
    *type = (type_t){.kind = TYPE_ENUM, .name = type->name, .doc = "", .words = all, .count = written->count};
    type->size = layout_size_of_kind(TYPE_ENUM);
    return true;
}

static const char *owner_of(const ontology_t *scope, const char *name)
{
    for (size_t i = 0; i < scope->count; i++) {
        if (vocabulary_find(scope->vocabularies[i], name)) {
            return scope->vocabularies[i]->name;
        }
    }
    return NULL;
}

static bool define(reader_t *self, const value_t *key, bool (*read)(reader_t *, const value_t *, type_t *))
{
    type_t *type = ARENA_NEW(self->arena, type_t, 1);
    type->name = key->text;
    const char *owner = builtin_kind(type->name, &type->kind) ? "the format" : owner_of(&self->scope, type->name);
    if (owner) {
        return value_reject(key, self->problem, "\"%s\" is defined already, in %s; rename it", type->name, owner);
    }
    if (!read(self, key + 1, type)) {
        return false;
    }
    self->types[self->result->count++] = type;
    return true;
}

static bool define_concept(reader_t *self, size_t index)
{
    self->is_begun[index] = true;
    return define(self, &self->concepts->items[2 * index], read_concept);
}

static bool define_all(reader_t *self, const value_t *enums)
{
    bool sound = true;
    for (size_t i = 0; sound && enums && i < enums->count; i++) {
        sound = define(self, &enums->items[2 * i], read_enum);
    }
    for (size_t i = 0; sound && self->concepts && i < self->concepts->count; i++) {
        sound = self->is_begun[i] || define_concept(self, i);
    }
    return sound;
}

const vocabulary_t *vocabulary_read(arena_t *arena, file_t file, const ontology_t *known, problem_t *problem)
{
    value_t written;
    if (!yaml_read(arena, file.content, file.path, &written, problem) ||
        !conform(arena, &file_format, &written, "", &written, problem)) {
        return NULL;
    }
    const value_t *enums = value_get(&written, "enums");
    const value_t *concepts = value_get(&written, "concepts");
    size_t count = (size_t)(enums ? enums->count : 0) + (concepts ? concepts->count : 0);
    reader_t self = {.arena = arena,
                     .scope = *known,
                     .result = ARENA_NEW(arena, vocabulary_t, 1),
                     .types = ARENA_NEW(arena, const type_t *, count),
                     .concepts = concepts,
                     .is_begun = ARENA_NEW(arena, bool, count),
                     .problem = problem};
    self.result->name = path_stem(arena, file.path);
    self.result->c_prefix = value_text_or(value_get(&written, "c_prefix"), "");
    self.result->types = self.types;
    ontology_add(&self.scope, arena, self.result);
    return define_all(&self, enums) ? self.result : NULL;
}
