#include "ontology/describe.h"

#include "common/value_checks.h"
#include "ontology/vocabulary.h"

#include <string.h>

/* Lists within lists multiply, so a short definition can ask for an example of any size. */
enum { EXAMPLE_MAX_LENGTH = 100, ALL_EXAMPLES_MAX_VALUES = 1000000 };

static value_t make_example(arena_t *arena, const type_t *type, long *budget);

static size_t example_length(const type_t *type, double usual)
{
    return (size_t)fmax(0, fmin(fmin(fmax(usual, type->min), type->max), EXAMPLE_MAX_LENGTH));
}

static value_t example_collection(arena_t *arena, const type_t *type, long *budget)
{
    bool is_map = type->kind == TYPE_MAP;
    size_t count = example_length(type, 1);
    value_t item = make_example(arena, type->item, budget);
    *budget -= (long)count;
    value_t *items = ARENA_NEW(arena, value_t, 2 * count);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (is_map) {
            items[next++] = value_string(arena_format(arena, "name-%zu", i + 1));
        }
        items[next++] = item;
    }
    return is_map ? value_map(items, count) : value_list(items, count);
}

static value_t example_record(arena_t *arena, const type_t *type, long *budget)
{
    value_t *items = ARENA_NEW(arena, value_t, 2 * type->count);
    *budget -= (long)type->count;
    for (size_t i = 0; i < type->count; i++) {
        const field_t *field = &type->fields[i];
        items[2 * i] = field->key;
        items[2 * i + 1] = field->fallback ? *field->fallback : make_example(arena, field->type, budget);
    }
    return value_map(items, type->count);
}

static value_t make_example(arena_t *arena, const type_t *type, long *budget)
{
    if (*budget < 0) {
        return (value_t){0};
    }
    static const value_t origin[3] = {{.kind = VALUE_REAL}, {.kind = VALUE_REAL}, {.kind = VALUE_REAL}};
    switch (type->kind) {
    case TYPE_BOOL:
        return value_bool(true);
    case TYPE_INT:
        return value_int((int64_t)fmax(fmin(fmin(ceil(fmax(1, type->min)), floor(type->max)), 0x1p62), -0x1p62));
    case TYPE_REAL:
        return value_real(fmin(fmax(1, type->min), type->max));
    case TYPE_STRING:
    case TYPE_BYTES: {
        size_t length = example_length(type, 3);
        return value_string(memset(arena_array(arena, length + 1, 1), 'x', length));
    }
    case TYPE_NAME:
    case TYPE_FILE:
        return value_string("name");
    case TYPE_VEC2:
        return value_list(origin, 2);
    case TYPE_VEC3:
        return value_list(origin, 3);
    case TYPE_ANY:
        return value_map(NULL, 0);
    case TYPE_ENUM:
        return value_string(type->words[0]);
    case TYPE_RECORD:
        return type->example ? *type->example : example_record(arena, type, budget);
    default:
        return example_collection(arena, type, budget);
    }
}

static value_t example_within(arena_t *arena, const type_t *type, long *shared_budget)
{
    const long allowed = *shared_budget < VOCABULARY_MAX_VALUES ? *shared_budget : VOCABULARY_MAX_VALUES;
    long to_build = allowed;
    long to_spell = allowed;
    value_t example = make_example(arena, type, &to_build);
    bool fits = to_build >= 0 && value_fits(&example, TYPE_MAX_DEPTH, &to_spell);
    *shared_budget -= fits ? allowed - to_spell : allowed;
    return fits ? example : value_map(NULL, 0);
}

static value_t describe_type(arena_t *arena, value_t out, const type_t *type)
{
    out = value_with(arena, out, "type", value_string(type->name ? type->name : type_kind_name(type->kind)));
    if (type->item) {
        out = value_with(arena, out, "of", describe_type(arena, (value_t){0}, type->item));
    }
    if (type->kind == TYPE_ENUM) {
        value_t *words = ARENA_NEW(arena, value_t, type->count);
        for (size_t i = 0; i < type->count; i++) {
            words[i] = value_string(type->words[i]);
        }
        out = value_with(arena, out, "values", value_list(words, type->count));
    }
    const double bounds[] = {type->min, type->max};
    for (size_t i = 0; i < 2 && !type->name; i++) {
        if (isfinite(bounds[i])) {
            bool whole = type->kind != TYPE_REAL && fabs(bounds[i]) <= 0x1p53 && bounds[i] == floor(bounds[i]);
            out = value_with(arena, out, i ? "max" : "min",
                             whole ? value_int((int64_t)bounds[i]) : value_real(bounds[i]));
        }
    }
    return out;
}

static value_t describe_field(arena_t *arena, const field_t *field)
{
    value_t out = describe_type(arena, value_with(arena, (value_t){0}, "name", field->key), field->type);
    if (field->fallback) {
        out = value_with(arena, out, "default", *field->fallback);
    }
    out = value_with(arena, out, "optional", value_bool(field->optional));
    out = value_with(arena, out, "live", value_bool(field->live));
    return value_with(arena, out, "doc", value_string(field->doc));
}

static value_t describe_concept(arena_t *arena, const vocabulary_t *vocabulary, const type_t *type, long *budget)
{
    value_t *carriers = ARENA_NEW(arena, value_t, PERFORMATIVE_COUNT);
    size_t carrier_count = 0;
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        if (type_carried_by(type, (performative_t)i)) {
            carriers[carrier_count++] = value_string(performative_name((performative_t)i));
        }
    }
    value_t *fields = ARENA_NEW(arena, value_t, type->count);
    for (size_t i = 0; i < type->count; i++) {
        fields[i] = describe_field(arena, &type->fields[i]);
    }
    value_t out = value_with(arena, (value_t){0}, "name", value_string(type->name));
    out = value_with(arena, out, "vocabulary", value_string(vocabulary->name));
    out = value_with(arena, out, "doc", value_string(type->doc));
    out = value_with(arena, out, "performatives", value_list(carriers, carrier_count));
    out = value_with(arena, out, "routine", value_bool(type->routine));
    out = value_with(arena, out, "fields", value_list(fields, type->count));
    return value_with(arena, out, "example", example_within(arena, type, budget));
}

value_t describe_ontology(arena_t *arena, const ontology_t *ontology)
{
    size_t count = 0;
    for (size_t i = 0; i < ontology->count; i++) {
        count += ontology->vocabularies[i]->count;
    }
    value_t *concepts = ARENA_NEW(arena, value_t, count);
    long budget = ALL_EXAMPLES_MAX_VALUES;
    count = 0;
    for (size_t i = 0; i < ontology->count; i++) {
        const vocabulary_t *vocabulary = ontology->vocabularies[i];
        for (size_t j = 0; j < vocabulary->count; j++) {
            if (vocabulary->types[j]->kind == TYPE_RECORD) {
                concepts[count++] = describe_concept(arena, vocabulary, vocabulary->types[j], &budget);
            }
        }
    }
    return value_list(concepts, count);
}
