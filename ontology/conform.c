#include "ontology/conform.h"

#include "common/file.h"
#include "common/text.h"
#include "common/value_checks.h"

#include <muster/suggestion.h>
#include <string.h>

/* The path from the root to the current value. It becomes text only for an error. */
typedef struct step {
    const struct step *outer;
    const char *key; /* NULL for a list's item */
    size_t index;
    int depth;
    arena_t *arena;
    problem_t *problem;
    long *fill_budget;
} step_t;

static bool conform_at(const step_t *at, const type_t *type, const value_t *value, value_t *out);

static step_t step_into(const step_t *at, const char *key, size_t index)
{
    return (step_t){at, key, index, at->depth + 1, at->arena, at->problem, at->fill_budget};
}

static void add_place(buffer_t *out, const step_t *at)
{
    if (at->outer) {
        add_place(out, at->outer);
    }
    buffer_add(out, out->size ? "." : "");
    if (at->key) {
        buffer_add(out, at->key);
    } else {
        buffer_format(out, "%zu", at->index);
    }
}

__attribute__((format(printf, 3, 4))) static void complain(const step_t *at, const value_t *value, const char *format,
                                                           ...)
{
    buffer_t text = {0};
    add_place(&text, at);
    buffer_add(&text, text.size ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    problem_write(at->problem, "%s", buffer_text(&text));
    value_blame(value, at->problem);
    buffer_release(&text);
}
#define reject(...) (complain(__VA_ARGS__), problem_failure())

static bool reject_kind(const step_t *at, const value_t *value, const char *expected)
{
    enum { SHOWN = 60 };
    if (value->kind == VALUE_LIST || value->kind == VALUE_MAP) {
        return reject(at, value, "expected %s, not a %s", expected, value->kind == VALUE_MAP ? "map" : "list");
    }
    buffer_t shown = {0};
    value_render(&shown, value);
    size_t length = text_cut(buffer_bytes(&shown), SHOWN);
    complain(at, value, "expected %s, not %.*s%s", expected, (int)length, shown.data, length < shown.size ? "..." : "");
    buffer_release(&shown);
    return false;
}

static bool check_range(const step_t *at, const type_t *type, const value_t *value, double number, const char *unit)
{
    if (number < type->min) {
        return reject(at, value, "%.15g%s is below the minimum of %.15g", number, unit, type->min);
    }
    if (number > type->max) {
        return reject(at, value, "%.15g%s is above the maximum of %.15g", number, unit, type->max);
    }
    return true;
}

static bool conform_int(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    int64_t quoted = 0; /* a person may put a colour such as "0xff" in quotes */
    if (value->kind == VALUE_STRING && value->origin && text_to_hexadecimal(value->text, &quoted)) {
        *out = value_int(quoted);
        return check_range(at, type, value, (double)quoted, "");
    }
    bool whole = value_is_whole_real(value);
    if (value->kind != VALUE_INT && !whole) {
        return reject_kind(at, value, "a whole number");
    }
    *out = value_int(whole ? (int64_t)value->real : value->integer);
    return check_range(at, type, value, (double)out->integer, "");
}

static bool conform_real(const step_t *at, const value_t *value, value_t *out)
{
    *out = value_real(value_real_or(value, NAN));
    return isfinite(out->real) || reject_kind(at, value, "a finite number");
}

static bool conform_string(const step_t *at, const value_t *value, value_t *out)
{
    if (value->kind != VALUE_STRING && value->kind != VALUE_NIL && value->origin && value->origin->written) {
        *out = value_string(value->origin->written);
        return true;
    }
    *out = *value;
    return value->kind == VALUE_STRING || reject_kind(at, value, "a string");
}

static bool conform_name(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    if (!conform_string(at, value, out) || !name_is_valid(out->text)) {
        return reject_kind(at, value, "a name (up to 64 ASCII letters, digits, \"-\" and \"_\")");
    }
    if (type->lowercase && value->origin) {
        out->text = text_lowercase(at->arena, out->text);
    }
    return true;
}

static bool conform_enum(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    for (size_t i = 0; value->kind == VALUE_STRING && i < type->count; i++) {
        if ((value->origin ? strcasecmp : strcmp)(value->text, type->words[i]) == 0) {
            *out = value_string(type->words[i]);
            return true;
        }
    }
    buffer_t words = {0};
    for (size_t i = 0; i < type->count; i++) {
        buffer_format(&words, "%s%s", i == 0 ? "" : i + 1 == type->count ? " or " : ", ", type->words[i]);
    }
    reject_kind(at, value, buffer_text(&words));
    buffer_release(&words);
    return false;
}

static bool conform_point(const step_t *at, size_t axes, const value_t *value, value_t *out)
{
    if (value->kind != VALUE_LIST || value->count != axes) {
        return reject(at, value, "expected %s", axes == 2 ? "two numbers, [x, y]" : "three numbers, [x, y, z]");
    }
    value_t *items = ARENA_NEW(at->arena, value_t, axes);
    *out = value_list(items, axes);
    for (size_t i = 0; i < axes; i++) {
        if (!conform_real(at, &value->items[i], &items[i])) {
            return false;
        }
    }
    return true;
}

static bool load_file(const step_t *at, const value_t *value, value_t *path, value_t *content)
{
    if (!conform_string(at, value, path)) {
        return false;
    }
    const char *folder = value->origin->line ? path_folder(at->arena, value->origin->file) : ".";
    *path = value_string(path_join(at->arena, folder, path->text));
    buffer_t saved = {0};
    problem_t cause;
    bool read = file_read(path->text, CONFORM_MAX_FILE_BYTES, &saved, &cause);
    *content = value_bytes((bytes_t){arena_copy(at->arena, saved.data, saved.size), saved.size});
    buffer_release(&saved);
    return read || reject(at, value, "%s", cause.text);
}

static bool conform_file(const step_t *at, const value_t *value, value_t *out)
{
    value_t *items = ARENA_NEW(at->arena, value_t, 4);
    items[0] = value_string("path");
    items[2] = value_string("content");
    *out = value_map(items, 2);
    const value_t *path = value_get(value, "path");
    const value_t *content = value_get(value, "content");
    if (path && path->kind == VALUE_STRING && content && content->kind == VALUE_BYTES) {
        items[1] = *path;
        items[3] = *content;
        return true;
    }
    if (!value->origin || value->kind == VALUE_MAP || value->kind == VALUE_LIST) {
        const char *whole = "a file's path and content (a path alone is read only as a run starts)";
        return reject_kind(at, value, value->origin ? "a file's path" : whole);
    }
    return load_file(at, value, &items[1], &items[3]);
}

static bool check_untyped(const step_t *at, const value_t *value)
{
    if (value->kind == VALUE_REAL && !isfinite(value->real)) {
        return reject_kind(at, value, "a finite number");
    }
    bool is_map = value->kind == VALUE_MAP;
    if (!is_map && value->kind != VALUE_LIST) {
        return true;
    }
    if (at->depth >= TYPE_MAX_DEPTH) {
        return reject(at, value, "nested more than %d deep", TYPE_MAX_DEPTH);
    }
    for (size_t i = 0; i < value->count; i++) {
        step_t inner = step_into(at, is_map ? value_key_at(value, i) : NULL, i);
        if (!check_untyped(&inner, is_map ? value_at(value, i) : &value->items[i])) {
            return false;
        }
    }
    return true;
}

static bool conform_list(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    if (value->kind != VALUE_LIST) {
        return reject_kind(at, value, "a list");
    }
    if (!check_range(at, type, value, value->count, " items")) {
        return false;
    }
    value_t *items = ARENA_NEW(at->arena, value_t, value->count);
    *out = value_list(items, value->count);
    for (size_t i = 0; i < value->count; i++) {
        step_t inner = step_into(at, NULL, i);
        if (!conform_at(&inner, type->item, &value->items[i], &items[i])) {
            return false;
        }
    }
    return true;
}

static bool conform_map(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    static const type_t key_type = {.kind = TYPE_NAME};
    if (value->kind != VALUE_MAP) {
        return reject_kind(at, value, "a map");
    }
    if (!check_range(at, type, value, value->count, " entries")) {
        return false;
    }
    value_t *items = ARENA_NEW(at->arena, value_t, 2 * (size_t)value->count);
    *out = value_map(items, value->count);
    for (size_t i = 0; i < value->count; i++) {
        step_t inner = step_into(at, value_key_at(value, i), i);
        if (!conform_at(at, &key_type, &value->items[2 * i], &items[2 * i]) ||
            !conform_at(&inner, type->item, value_at(value, i), &items[2 * i + 1])) {
            return false;
        }
    }
    return true;
}

static bool reject_key(const step_t *at, const type_t *type, const value_t *key)
{
    suggestion_t meant = {.word = key->text};
    for (size_t i = 0; i < type->count; i++) {
        suggestion_offer(&meant, type->fields[i].key.text);
    }
    const char *hint = suggestion_hint(&meant);
    if (!hint[0]) {
        hint = type->count ? " (the keys are" : " (it takes none";
        for (size_t i = 0; i < type->count; i++) {
            hint = arena_format(at->arena, "%s%s %s", hint, i ? "," : "", type->fields[i].key.text);
        }
        hint = arena_format(at->arena, "%s)", hint);
    }
    return reject(at, key, "unknown key \"%.80s\"%s", key->text, hint);
}

/* Sets given[i] to the value of field i. Most senders keep the order of the definition, so that is tried first. */
static bool match_keys(const step_t *at, const type_t *type, const value_t *value, const value_t **given)
{
    for (size_t i = 0; i < value->count; i++) {
        const value_t *key = &value->items[2 * i];
        bool in_place = i < type->count && strcmp(type->fields[i].key.text, key->text) == 0;
        const field_t *field = in_place ? &type->fields[i] : type_field(type, key->text);
        if (!field || (!in_place && !key->origin && strcmp(field->key.text, key->text) != 0)) {
            return reject_key(at, type, key);
        }
        if (given[field - type->fields]) {
            return reject(at, key, "\"%s\" is given twice", field->key.text);
        }
        given[field - type->fields] = value_at(value, i);
    }
    return true;
}

static bool conform_record(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    if (value->kind != VALUE_MAP && value->kind != VALUE_NIL) {
        return reject_kind(at, value, "a map");
    }
    const value_t **given = ARENA_NEW(at->arena, const value_t *, type->count);
    if (!match_keys(at, type, value, given)) {
        return false;
    }
    value_t *items = ARENA_NEW(at->arena, value_t, 2 * type->count);
    size_t count = 0;
    for (size_t i = 0; i < type->count; i++) {
        const field_t *field = &type->fields[i];
        step_t inner = step_into(at, field->key.text, i);
        if (given[i] && given[i]->kind != VALUE_NIL) {
            if (!conform_at(&inner, field->type, given[i], &items[2 * count + 1])) {
                return false;
            }
        } else if (!value_fits(field->fallback ? field->fallback : &field->key, TYPE_MAX_DEPTH, at->fill_budget)) {
            return reject(at, value, "more than %d values are left to their defaults", CONFORM_MAX_FILLED);
        } else if (field->fallback) {
            items[2 * count + 1] = *field->fallback;
        } else if (field->optional) {
            continue;
        } else {
            return reject(at, given[i] ? given[i] : value, "\"%s\" is missing", field->key.text);
        }
        items[2 * count++] = field->key;
    }
    *out = value_map(items, count);
    return true;
}

static bool conform_kind(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    switch (type->kind) {
    case TYPE_BOOL:
        *out = *value;
        return value->kind == VALUE_BOOL || reject_kind(at, value, "true or false");
    case TYPE_INT:
        return conform_int(at, type, value, out);
    case TYPE_REAL:
        return conform_real(at, value, out) && check_range(at, type, value, out->real, "");
    case TYPE_STRING:
        return conform_string(at, value, out) && check_range(at, type, value, out->count, " bytes");
    case TYPE_NAME:
        return conform_name(at, type, value, out);
    case TYPE_BYTES:
        *out = *value;
        out->kind = VALUE_BYTES; /* JSON and YAML have only strings to offer */
        return value->kind == VALUE_BYTES || value->kind == VALUE_STRING
                   ? check_range(at, type, value, value->count, " bytes")
                   : reject_kind(at, value, "bytes");
    case TYPE_FILE:
        return conform_file(at, value, out);
    case TYPE_VEC2:
        return conform_point(at, 2, value, out);
    case TYPE_VEC3:
        return conform_point(at, 3, value, out);
    case TYPE_ANY:
        *out = *value;
        return check_untyped(at, value);
    case TYPE_ENUM:
        return conform_enum(at, type, value, out);
    case TYPE_RECORD:
        return conform_record(at, type, value, out);
    case TYPE_LIST:
        return conform_list(at, type, value, out);
    default:
        return conform_map(at, type, value, out);
    }
}

static bool conform_at(const step_t *at, const type_t *type, const value_t *value, value_t *out)
{
    if (at->depth > TYPE_MAX_DEPTH) {
        return reject(at, value, "nested more than %d deep", TYPE_MAX_DEPTH);
    }
    value_t canonical = {0};
    if (!conform_kind(at, type, value, &canonical)) {
        return false;
    }
    canonical.origin = value->origin;
    *out = canonical;
    return true;
}

bool conform(arena_t *arena, const type_t *type, const value_t *value, const char *place, value_t *out,
             problem_t *problem)
{
    step_t root = {.key = place, .arena = arena, .problem = problem, .fill_budget = &(long){CONFORM_MAX_FILLED}};
    return conform_at(&root, type, value, out);
}

bool conform_untyped(const value_t *value, const char *place, problem_t *problem)
{
    step_t root = {.key = place, .problem = problem};
    return check_untyped(&root, value);
}
