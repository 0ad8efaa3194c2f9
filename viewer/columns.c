#include "viewer/columns.h"

#include "common/value_checks.h"
#include "ontology/codec.h"

#include <inttypes.h>
#include <math.h>
#include <sodium.h>
#include <string.h>
#include <xxhash.h>

enum { FEWEST_ROWS = 32, MOST_SHAPES = 16, LONGEST_TUPLE = 4 };

typedef struct {
    const value_t **items;
    size_t count;
} rows_t;

typedef struct {
    arena_t *arena;
    const char *known;
    buffer_t encoded;
} packer_t;

static value_t pack(packer_t *self, rows_t rows);

static rows_t rows_new(arena_t *arena, size_t count)
{
    return (rows_t){ARENA_NEW(arena, const value_t *, count), count};
}

static rows_t rows_of(arena_t *arena, const value_t *items, size_t count)
{
    rows_t rows = rows_new(arena, count);
    for (size_t i = 0; i < count; i++) {
        rows.items[i] = &items[i];
    }
    return rows;
}

/* A column with nothing but its id, which is a hash of what it stands for. */
static value_t identify(packer_t *self, const char *form, size_t count, bytes_t content)
{
    XXH64_hash_t seed = XXH3_64bits_withSeed(form, strlen(form), count);
    uint64_t hash = XXH3_64bits_withSeed(content.data, content.size, seed);
    return value_with(self->arena, (value_t){0}, "id", value_string(arena_format(self->arena, "%016" PRIx64, hash)));
}

static bool is_known(const packer_t *self, const value_t *column)
{
    return strstr(self->known, value_get(column, "id")->text) != NULL;
}

/* `essence` stands for `content` in the id. */
static value_t column_of(packer_t *self, const char *form, size_t count, value_t essence, value_t content)
{
    buffer_clear(&self->encoded);
    codec_encode(&self->encoded, &essence);
    value_t column = identify(self, form, count, buffer_bytes(&self->encoded));
    if (is_known(self, &column)) {
        return column;
    }
    return value_with(self->arena, value_with(self->arena, column, "count", value_int((int64_t)count)), form, content);
}

/* `parts` is a list or a map of columns. */
static value_t join(packer_t *self, const char *form, size_t count, value_t parts)
{
    size_t size = value_child_count(&parts);
    value_t *ids = ARENA_NEW(self->arena, value_t, size);
    for (size_t i = 0; i < size; i++) {
        ids[i] = parts.items[i].kind == VALUE_MAP ? *value_get(&parts.items[i], "id") : parts.items[i];
    }
    return column_of(self, form, count, value_list(ids, size), parts);
}

static value_t pack_values(packer_t *self, rows_t rows)
{
    value_t *values = ARENA_NEW(self->arena, value_t, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        values[i] = *rows.items[i];
    }
    return column_of(self, "values", rows.count, value_list(values, rows.count), value_list(values, rows.count));
}

static value_t pack_numbers(packer_t *self, rows_t rows)
{
    double *numbers = ARENA_NEW(self->arena, double, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        numbers[i] = rows.items[i]->kind == VALUE_INT ? (double)rows.items[i]->integer : rows.items[i]->real;
    }
    bytes_t bytes = {(const char *)numbers, rows.count * sizeof *numbers};
    value_t column = identify(self, "numbers", rows.count, bytes);
    if (is_known(self, &column)) {
        return column;
    }
    size_t size = sodium_base64_encoded_len(bytes.size, sodium_base64_VARIANT_ORIGINAL);
    char *text = ARENA_NEW(self->arena, char, size);
    sodium_bin2base64(text, size, (const unsigned char *)numbers, bytes.size, sodium_base64_VARIANT_ORIGINAL);
    column = value_with(self->arena, column, "count", value_int((int64_t)rows.count));
    return value_with(self->arena, column, "numbers", value_string(text));
}

/* The rows are maps with the same keys, or lists of the same length. */
static value_t pack_members(packer_t *self, rows_t rows)
{
    value_t parts = *rows.items[0];
    bool is_map = parts.kind == VALUE_MAP;
    size_t size = value_child_count(&parts);
    value_t *items = ARENA_NEW(self->arena, value_t, size);
    rows_t members = rows_new(self->arena, rows.count);
    for (size_t at = 0; at < size; at++) {
        bool is_key = is_map && at % 2 == 0;
        for (size_t i = 0; !is_key && i < rows.count; i++) {
            members.items[i] = &rows.items[i]->items[at];
        }
        items[at] = is_key ? parts.items[at] : pack(self, members);
    }
    parts.items = items;
    return join(self, is_map ? "fields" : "items", rows.count, parts);
}

static bool is_number(const value_t *value)
{
    return value->kind == VALUE_INT || (value->kind == VALUE_REAL && isfinite(value->real));
}

static bool has_members(const value_t *value)
{
    return value->kind == VALUE_MAP || (value->kind == VALUE_LIST && value->count <= LONGEST_TUPLE);
}

static bool have_one_shape(const value_t *a, const value_t *b)
{
    if (!has_members(a) || !has_members(b)) {
        return has_members(a) == has_members(b) && is_number(a) == is_number(b);
    }
    bool are_alike = a->kind == b->kind && a->count == b->count;
    for (size_t i = 0; are_alike && a->kind == VALUE_MAP && i < a->count; i++) {
        are_alike = strcmp(value_key_at(a, i), value_key_at(b, i)) == 0;
    }
    return are_alike;
}

static bool all_are_like_the_first(rows_t rows, bool (*are_alike)(const value_t *, const value_t *))
{
    size_t i = 1;
    while (i < rows.count && are_alike(rows.items[0], rows.items[i])) {
        i++;
    }
    return i == rows.count;
}

/* A column for each shape of row, after one that says from which of those each row comes. */
static value_t pack_groups(packer_t *self, rows_t rows)
{
    rows_t groups[MOST_SHAPES];
    size_t count = 0;
    value_t *choices = ARENA_NEW(self->arena, value_t, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        size_t group = 0;
        while (group < count && !have_one_shape(groups[group].items[0], rows.items[i])) {
            group++;
        }
        if (group == MOST_SHAPES) {
            return pack_values(self, rows);
        }
        if (group == count) {
            groups[count++] = (rows_t){rows_new(self->arena, rows.count - i).items, 0};
        }
        groups[group].items[groups[group].count++] = rows.items[i];
        choices[i] = value_int((int64_t)group);
    }
    value_t *parts = ARENA_NEW(self->arena, value_t, count + 1);
    parts[0] = pack_numbers(self, rows_of(self->arena, choices, rows.count));
    for (size_t group = 0; group < count; group++) {
        parts[group + 1] = pack(self, groups[group]);
    }
    return join(self, "groups", rows.count, value_list(parts, count + 1));
}

static value_t pack(packer_t *self, rows_t rows)
{
    if (rows.count < FEWEST_ROWS) {
        return pack_values(self, rows);
    }
    const value_t *first = rows.items[0];
    if (all_are_like_the_first(rows, value_equal)) {
        return column_of(self, "same", rows.count, *first, *first);
    }
    if (!all_are_like_the_first(rows, have_one_shape)) {
        return pack_groups(self, rows);
    }
    return is_number(first)     ? pack_numbers(self, rows)
           : has_members(first) ? pack_members(self, rows)
                                : pack_values(self, rows);
}

value_t columns_pack(arena_t *arena, const value_t *list, const char *known)
{
    packer_t self = {.arena = arena, .known = known};
    value_t column = pack(&self, rows_of(arena, list->items, list->count));
    buffer_release(&self.encoded);
    return column;
}
