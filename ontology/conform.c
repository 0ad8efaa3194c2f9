#include "ontology/conform.h"

#include "common/file.h"
#include "ontology/rules.h"

#include <string.h>

typedef struct {
    arena_t *arena;
    long fill_budget;
    const value_t *culprit; /* the innermost value that failed, whose file and line the error gets */
    rejection_t rejection;
} checker_t;

static bool conform_at(checker_t *self, const type_t *type, const value_t *value, int depth, value_t *out);

static bool blame(checker_t *self, const value_t *value)
{
    self->culprit = self->culprit ? self->culprit : value;
    return false;
}

static bool check_range(checker_t *self, const type_t *type, double number)
{
    return rule_in_range(type, number) || reject_range(&self->rejection, type, number);
}

static bool conform_int(checker_t *self, const type_t *type, const value_t *value, value_t *out)
{
    *out = rule_read_as(type, *value);
    int64_t quoted = 0; /* a person may put a colour such as "0xff" in quotes */
    if (value->kind == VALUE_STRING && value->origin && text_to_hexadecimal(value->text, &quoted)) {
        *out = value_int(quoted);
    }
    return out->kind == VALUE_INT ? check_range(self, type, (double)out->integer)
                                  : reject_kind(&self->rejection, type, value);
}

static bool conform_real(checker_t *self, const value_t *value, value_t *out)
{
    *out = value_real(value_real_or(value, NAN));
    return isfinite(out->real) || reject_number(&self->rejection, value) || blame(self, value);
}

static bool take_string(const value_t *value, value_t *out)
{
    bool is_spelt = value->kind != VALUE_STRING && value->kind != VALUE_NIL && value->origin && value->origin->written;
    *out = is_spelt ? value_string(value->origin->written) : *value;
    return out->kind == VALUE_STRING;
}

static bool conform_name(checker_t *self, const type_t *type, const value_t *value, value_t *out)
{
    if (!take_string(value, out) || !name_is_valid(out->text)) {
        return reject_name(&self->rejection, value);
    }
    if (type->lowercase && value->origin) {
        out->text = text_lowercase(self->arena, out->text);
    }
    return true;
}

static bool conform_enum(checker_t *self, const type_t *type, const value_t *value, value_t *out)
{
    for (size_t i = 0; value->kind == VALUE_STRING && i < type->count; i++) {
        if ((value->origin ? strcasecmp : strcmp)(value->text, type->words[i]) == 0) {
            *out = value_string(type->words[i]);
            return true;
        }
    }
    return reject_kind(&self->rejection, type, value);
}

static bool conform_point(checker_t *self, const type_t *type, const value_t *value, value_t *out)
{
    size_t axes = type->kind == TYPE_VEC2 ? 2 : 3;
    if (value->kind != VALUE_LIST || value->count != axes) {
        return reject_kind(&self->rejection, type, value);
    }
    value_t *items = ARENA_NEW(self->arena, value_t, axes);
    *out = value_list(items, axes);
    for (size_t i = 0; i < axes; i++) {
        if (!conform_real(self, &value->items[i], &items[i])) {
            return false;
        }
    }
    return true;
}

static bool load_file(checker_t *self, const value_t *value, value_t *path, value_t *content)
{
    if (!take_string(value, path)) {
        return reject_kind(&self->rejection, &(type_t){.kind = TYPE_STRING}, value);
    }
    const char *folder = value->origin->line ? path_folder(self->arena, value->origin->file) : ".";
    *path = value_string(path_join(self->arena, folder, path->text));
    bytes_t saved = file_load(self->arena, path->text, CONFORM_MAX_FILE_BYTES, self->rejection.problem);
    *content = value_bytes(saved);
    return saved.data != NULL;
}

static bool conform_file(checker_t *self, const type_t *type, const value_t *value, value_t *out)
{
    value_t *items = ARENA_NEW(self->arena, value_t, 4);
    items[0] = value_string("path");
    items[2] = value_string("content");
    *out = value_map(items, 2);
    if (rule_is_file(value)) {
        items[1] = *value_get(value, "path");
        items[3] = *value_get(value, "content");
        return true;
    }
    if (!value->origin) {
        return reject_kind(&self->rejection, type, value);
    }
    if (value->kind == VALUE_MAP || value->kind == VALUE_LIST) {
        return reject_as_not(&self->rejection, "a file's path", value);
    }
    return load_file(self, value, &items[1], &items[3]);
}

static bool step_out(checker_t *self, const value_t *collection, size_t index)
{
    return collection->kind == VALUE_MAP ? rejection_under_key(&self->rejection, &collection->items[2 * index])
                                         : rejection_under_index(&self->rejection, index);
}

static bool check_untyped(checker_t *self, const value_t *value, int depth)
{
    if (value->kind == VALUE_REAL) {
        return conform_real(self, value, &(value_t){0});
    }
    bool is_map = value->kind == VALUE_MAP;
    if (!is_map && value->kind != VALUE_LIST) {
        return true;
    }
    if (!rule_may_nest(depth)) {
        return reject_depth(&self->rejection) || blame(self, value);
    }
    for (size_t i = 0; i < value->count; i++) {
        if (!check_untyped(self, is_map ? value_at(value, i) : &value->items[i], depth + 1)) {
            return step_out(self, value, i);
        }
    }
    return true;
}

static bool conform_collection(checker_t *self, const type_t *type, const value_t *value, int depth, value_t *out)
{
    static const type_t key_type = {.kind = TYPE_NAME};
    bool is_map = type->kind == TYPE_MAP;
    if (value->kind != (is_map ? VALUE_MAP : VALUE_LIST)) {
        return reject_kind(&self->rejection, type, value);
    }
    if (!check_range(self, type, value->count)) {
        return false;
    }
    value_t *items = ARENA_NEW(self->arena, value_t, (size_t)value->count * (is_map ? 2 : 1));
    *out = is_map ? value_map(items, value->count) : value_list(items, value->count);
    const value_t *given = value->items;
    for (size_t i = 0; i < value->count; i++) {
        if (is_map && !conform_at(self, &key_type, given++, depth, items++)) {
            return false;
        }
        if (!conform_at(self, type->item, given++, depth + 1, items++)) {
            return step_out(self, value, i);
        }
    }
    return true;
}

/* Sets given[i] to the value of field i. Most senders keep the order of the definition, so that is tried first. */
static bool match_keys(checker_t *self, const type_t *type, const value_t *value, const value_t **given)
{
    for (size_t i = 0; i < value->count; i++) {
        const value_t *key = &value->items[2 * i];
        bool in_place = i < type->count && strcmp(type->fields[i].key.text, key->text) == 0;
        const field_t *field = in_place ? &type->fields[i] : type_field(type, key->text);
        if (!field || (!in_place && !key->origin && strcmp(field->key.text, key->text) != 0)) {
            return reject_unknown_key(&self->rejection, type, key) || blame(self, key);
        }
        if (given[field - type->fields]) {
            return reject_repeated_field(&self->rejection, field) || blame(self, key);
        }
        given[field - type->fields] = value_at(value, i);
    }
    return true;
}

static bool conform_record(checker_t *self, const type_t *type, const value_t *value, int depth, value_t *out)
{
    if (value->kind != VALUE_MAP && value->kind != VALUE_NIL) {
        return reject_kind(&self->rejection, type, value);
    }
    const value_t **given = ARENA_NEW(self->arena, const value_t *, type->count);
    if (!match_keys(self, type, value, given)) {
        return false;
    }
    value_t *items = ARENA_NEW(self->arena, value_t, 2 * type->count);
    size_t count = 0;
    for (size_t i = 0; i < type->count; i++) {
        const field_t *field = &type->fields[i];
        if (given[i] && given[i]->kind != VALUE_NIL) {
            if (!conform_at(self, field->type, given[i], depth + 1, &items[2 * count + 1])) {
                return rejection_under_key(&self->rejection, &field->key);
            }
        } else if (!rule_may_be_absent(&self->rejection, field, &self->fill_budget)) {
            return blame(self, given[i] && self->fill_budget >= 0 ? given[i] : value);
        } else if (field->fallback) {
            items[2 * count + 1] = *field->fallback;
        } else {
            continue;
        }
        items[2 * count++] = field->key;
    }
    *out = value_map(items, count);
    return true;
}

static bool conform_kind(checker_t *self, const type_t *type, const value_t *value, int depth, value_t *out)
{
    switch (type->kind) {
    case TYPE_BOOL:
        *out = *value;
        return value->kind == VALUE_BOOL || reject_kind(&self->rejection, type, value);
    case TYPE_INT:
        return conform_int(self, type, value, out);
    case TYPE_REAL:
        return conform_real(self, value, out) && check_range(self, type, out->real);
    case TYPE_STRING:
        return take_string(value, out) ? check_range(self, type, out->count)
                                       : reject_kind(&self->rejection, type, value);
    case TYPE_NAME:
        return conform_name(self, type, value, out);
    case TYPE_BYTES:
        *out = rule_read_as(type, *value);
        return out->kind == VALUE_BYTES ? check_range(self, type, out->count)
                                        : reject_kind(&self->rejection, type, value);
    case TYPE_FILE:
        return conform_file(self, type, value, out);
    case TYPE_VEC2:
    case TYPE_VEC3:
        return conform_point(self, type, value, out);
    case TYPE_ANY:
        *out = *value;
        return check_untyped(self, value, depth);
    case TYPE_ENUM:
        return conform_enum(self, type, value, out);
    case TYPE_RECORD:
        return conform_record(self, type, value, depth, out);
    default:
        return conform_collection(self, type, value, depth, out);
    }
}

static bool conform_at(checker_t *self, const type_t *type, const value_t *value, int depth, value_t *out)
{
    value_t canonical = {0};
    if (!(depth > TYPE_MAX_DEPTH ? reject_depth(&self->rejection)
                                 : conform_kind(self, type, value, depth, &canonical))) {
        return blame(self, value);
    }
    canonical.origin = value->origin;
    *out = canonical;
    return true;
}

bool conform(arena_t *arena, const type_t *type, const value_t *value, const char *place, value_t *out,
             problem_t *problem)
{
    checker_t self;
    self.arena = arena;
    self.fill_budget = RULES_MAX_FILLED;
    self.culprit = NULL;
    rejection_begin(&self.rejection, problem);
    if (conform_at(&self, type, value, 0, out)) {
        return true;
    }
    rejection_finish(&self.rejection, place);
    value_blame(self.culprit, problem);
    return false;
}

bool conform_untyped(const value_t *value, const char *place, problem_t *problem)
{
    static const type_t any = {.kind = TYPE_ANY};
    return conform(NULL, &any, value, place, &(value_t){0}, problem);
}
