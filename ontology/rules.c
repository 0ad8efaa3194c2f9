#include "ontology/rules.h"

#include <muster/alloc.h>
#include <muster/suggestion.h>

static bool add_step(rejection_t *self, bytes_t key, size_t index)
{
    if (self->step_count < COUNT_OF(self->steps)) {
        self->steps[self->step_count].key = key;
        self->steps[self->step_count++].index = index;
    }
    return false;
}

bool rejection_under_key(rejection_t *self, const value_t *key)
{
    return add_step(self, (bytes_t){key->text, key->count}, 0);
}

bool rejection_under_index(rejection_t *self, size_t index)
{
    return add_step(self, (bytes_t){0}, index);
}

bool rejection_finish(rejection_t *self, const char *place)
{
    buffer_t path = {0};
    buffer_add(&path, place);
    for (size_t i = self->step_count; i-- > 0;) {
        buffer_add(&path, path.size ? "." : "");
        if (self->steps[i].key.data) {
            buffer_append(&path, self->steps[i].key.data, self->steps[i].key.size);
        } else {
            buffer_format(&path, "%zu", self->steps[i].index);
        }
    }
    if (path.size > 0 && !self->is_malformed) {
        problem_write_prefix(self->problem, "%s: ", buffer_text(&path));
    }
    buffer_release(&path);
    return false;
}

bool reject_malformed(rejection_t *self, const char *cause)
{
    self->is_malformed = true;
    return problem_set(self->problem, "not MessagePack: %s", cause);
}

bool reject_trailing_bytes(rejection_t *self)
{
    return reject_malformed(self, "bytes follow the value");
}

bool reject_count(rejection_t *self)
{
    return reject_malformed(self, "a list or map announces more items than follow");
}

static bool reject_nesting(rejection_t *self, int limit)
{
    return problem_set(self->problem, "nested more than %d deep", limit);
}

bool reject_encoding_depth(rejection_t *self)
{
    self->is_malformed = true;
    return reject_nesting(self, ENCODING_MAX_DEPTH);
}

bool reject_depth(rejection_t *self)
{
    return reject_nesting(self, TYPE_MAX_DEPTH);
}

bool reject_invalid_text(rejection_t *self)
{
    return reject_malformed(self, "a string is not UTF-8, or holds a zero byte");
}

bool reject_key_kind(rejection_t *self)
{
    return reject_malformed(self, "a map's key is not a string");
}

bool reject_repeated_key(rejection_t *self, bytes_t key)
{
    enum { SHOWN = 80 };
    self->is_malformed = true;
    return problem_set(self->problem, "the key \"%.*s\" is given twice", key.size < SHOWN ? (int)key.size : SHOWN,
                       key.data);
}

bool reject_as_not(rejection_t *self, const char *expected, const value_t *found)
{
    enum { SHOWN = 60 };
    if (found->kind == VALUE_LIST || found->kind == VALUE_MAP) {
        return problem_set(self->problem, "expected %s, not a %s", expected, found->kind == VALUE_MAP ? "map" : "list");
    }
    arena_t arena = {0};
    value_t terminated = value_clone(&arena, found);
    buffer_t shown = {0};
    value_render(&shown, &terminated);
    size_t length = text_cut(buffer_bytes(&shown), SHOWN);
    problem_write(self->problem, "expected %s, not %.*s%s", expected, (int)length, shown.data,
                  length < shown.size ? "..." : "");
    buffer_release(&shown);
    arena_release(&arena);
    return false;
}

bool reject_number(rejection_t *self, const value_t *found)
{
    return reject_as_not(self, "a finite number", found);
}

bool reject_name(rejection_t *self, const value_t *found)
{
    return reject_as_not(self, "a name (up to 64 ASCII letters, digits, \"-\" and \"_\")", found);
}

static bool reject_word(rejection_t *self, const type_t *type, const value_t *found)
{
    buffer_t words = {0};
    for (size_t i = 0; i < type->count; i++) {
        buffer_format(&words, "%s%s", i == 0 ? "" : i + 1 == type->count ? " or " : ", ", type->words[i]);
    }
    reject_as_not(self, buffer_text(&words), found);
    buffer_release(&words);
    return false;
}

bool reject_kind(rejection_t *self, const type_t *type, const value_t *found)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return reject_as_not(self, "true or false", found);
    case TYPE_INT:
        return reject_as_not(self, "a whole number", found);
    case TYPE_REAL:
        return reject_number(self, found);
    case TYPE_STRING:
        return reject_as_not(self, "a string", found);
    case TYPE_NAME:
        return reject_name(self, found);
    case TYPE_BYTES:
        return reject_as_not(self, "bytes", found);
    case TYPE_FILE:
        return reject_as_not(self, "a file's path and content (a path alone is read only as a run starts)", found);
    case TYPE_VEC2:
        return problem_set(self->problem, "expected two numbers, [x, y]");
    case TYPE_VEC3:
        return problem_set(self->problem, "expected three numbers, [x, y, z]");
    case TYPE_ENUM:
        return reject_word(self, type, found);
    case TYPE_LIST:
        return reject_as_not(self, "a list", found);
    default:
        return reject_as_not(self, "a map", found);
    }
}

bool reject_range(rejection_t *self, const type_t *type, double number)
{
    const char *unit = type->kind == TYPE_INT || type->kind == TYPE_REAL ? ""
                       : type->kind == TYPE_LIST                         ? " items"
                       : type->kind == TYPE_MAP                          ? " entries"
                                                                         : " bytes";
    bool is_below = number < type->min;
    return problem_set(self->problem, "%.15g%s is %s of %.15g", number, unit,
                       is_below ? "below the minimum" : "above the maximum", is_below ? type->min : type->max);
}

bool reject_unknown_key(rejection_t *self, const type_t *record, const value_t *key)
{
    arena_t arena = {0};
    suggestion_t meant = {.word = arena_copy(&arena, key->text, key->count)};
    for (size_t i = 0; i < record->count; i++) {
        suggestion_offer(&meant, record->fields[i].key.text);
    }
    buffer_t hint = {0};
    buffer_add(&hint, suggestion_hint(&meant));
    if (hint.size == 0) {
        buffer_add(&hint, record->count ? " (the keys are" : " (it takes none");
        for (size_t i = 0; i < record->count; i++) {
            buffer_format(&hint, "%s %s", i ? "," : "", record->fields[i].key.text);
        }
        buffer_add(&hint, ")");
    }
    problem_write(self->problem, "unknown key \"%.80s\"%s", meant.word, buffer_text(&hint));
    buffer_release(&hint);
    arena_release(&arena);
    return false;
}

bool reject_repeated_field(rejection_t *self, const field_t *field)
{
    return problem_set(self->problem, "\"%s\" is given twice", field->key.text);
}

bool reject_missing(rejection_t *self, const field_t *field)
{
    return problem_set(self->problem, "\"%s\" is missing", field->key.text);
}

bool reject_too_many_defaults(rejection_t *self)
{
    return problem_set(self->problem, "more than %d values are left to their defaults", RULES_MAX_FILLED);
}

/* What the structs of a default's items cost. An item that is written as `{}` may still be a large struct. */
static long cost_of_items(const type_t *type, const value_t *value)
{
    long cost = 0;
    for (size_t i = 0; (type->item || type->kind == TYPE_RECORD) && i < value->count; i++) {
        const type_t *part = type->item ? type->item : type_field(type, value_key_at(value, i))->type;
        cost += (type->item ? (long)part->size / RULES_BYTES_PER_FILL : 0) +
                cost_of_items(part, value->kind == VALUE_MAP ? value_at(value, i) : &value->items[i]);
    }
    return cost;
}

bool rule_charge_default(rejection_t *self, const field_t *field, long *budget)
{
    *budget -= cost_of_items(field->type, field->fallback);
    return value_fits(field->fallback, TYPE_MAX_DEPTH, budget) || reject_too_many_defaults(self);
}
