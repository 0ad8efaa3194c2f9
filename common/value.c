#include <muster/value.h>

#include "common/alloc.h"
#include "common/text.h"
#include "common/value_checks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const value_t *value_get(const value_t *map, const char *key)
{
    for (size_t i = 0; map && map->kind == VALUE_MAP && i < map->count; i++) {
        if (strcmp(value_key_at(map, i), key) == 0) {
            return value_at(map, i);
        }
    }
    return NULL;
}

/* Of several inexact matches it takes the first in strcmp() order, so the map's own order does not matter. */
const value_t *value_get_any_case(const value_t *map, const char *key)
{
    const value_t *exact = value_get(map, key);
    const value_t *least = NULL;
    for (size_t i = 0; !exact && map && map->kind == VALUE_MAP && i < map->count; i++) {
        const value_t *other = &map->items[2 * i];
        if (strcasecmp(other->text, key) == 0 && (!least || strcmp(other->text, least->text) < 0)) {
            least = other;
        }
    }
    return least ? least + 1 : exact;
}

const value_t *value_nearest(const value_t *root, const char *path)
{
    char *steps = alloc_string(path);
    char *rest = steps;
    for (const char *step = strsep(&rest, "."); step; step = strsep(&rest, ".")) {
        int64_t index = 0;
        bool indexes = root->kind == VALUE_LIST && text_to_int(step, &index) && index >= 0 && index < root->count;
        const value_t *next = indexes ? &root->items[index] : value_get_any_case(root, step);
        if (!next || (root->origin && !next->origin)) {
            break;
        }
        root = next;
    }
    free(steps);
    return root;
}

const char *value_text_or(const value_t *self, const char *fallback)
{
    return self && self->kind == VALUE_STRING ? self->text : fallback;
}

int64_t value_int_or(const value_t *self, int64_t fallback)
{
    return self && self->kind == VALUE_INT ? self->integer : fallback;
}

double value_real_or(const value_t *self, double fallback)
{
    if (self && self->kind == VALUE_INT) {
        return (double)self->integer;
    }
    return self && self->kind == VALUE_REAL ? self->real : fallback;
}

static value_t edit(arena_t *arena, value_t map, const char *key, const value_t *item)
{
    size_t old_count = map.kind == VALUE_MAP ? map.count : 0;
    value_t *items = ARENA_NEW(arena, value_t, 2 * (old_count + 1));
    value_t *next = items;
    for (size_t i = 0; i < old_count; i++) {
        bool matches = strcmp(value_key_at(&map, i), key) == 0;
        if (!matches || item) {
            *next++ = map.items[2 * i];
            *next++ = matches ? *item : *value_at(&map, i);
        }
    }
    if (item && !value_get(&map, key)) {
        *next = value_string(key);
        next++->origin = item->origin;
        *next++ = *item;
    }
    value_t edited = value_map(items, (size_t)(next - items) / 2);
    edited.origin = map.origin;
    return edited;
}

value_t value_with(arena_t *arena, value_t map, const char *key, value_t item)
{
    return edit(arena, map, key, &item);
}

value_t value_without(arena_t *arena, value_t map, const char *key)
{
    return edit(arena, map, key, NULL);
}

value_t value_clone(arena_t *arena, const value_t *self)
{
    value_t clone = *self;
    clone.origin = NULL;
    if (self->kind == VALUE_STRING || self->kind == VALUE_BYTES) {
        clone.text = arena_copy(arena, self->text, self->count);
    } else if (self->kind == VALUE_LIST || self->kind == VALUE_MAP) {
        value_t *items = ARENA_NEW(arena, value_t, value_child_count(self));
        for (size_t i = 0; i < value_child_count(self); i++) {
            items[i] = value_clone(arena, &self->items[i]);
        }
        clone.items = items;
    }
    return clone;
}

bool value_equal(const value_t *a, const value_t *b)
{
    if (a->kind != b->kind || a->count != b->count) {
        return false;
    }
    switch (a->kind) {
    case VALUE_BOOL:
        return a->boolean == b->boolean;
    case VALUE_INT:
    case VALUE_REAL: /* bit for bit, as the digest sees it */
        return a->integer == b->integer;
    case VALUE_STRING:
    case VALUE_BYTES:
        return bytes_equal((bytes_t){a->text, a->count}, (bytes_t){b->text, b->count});
    default:
        for (size_t i = 0; i < value_child_count(a); i++) {
            if (!value_equal(&a->items[i], &b->items[i])) {
                return false;
            }
        }
        return true;
    }
}

static bool reads_as_word(const char *text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    double number = 0;
    return text[0] && text[strspn(text, letters)] == '\0' && !text_to_real(text, &number) &&
           !text_to_hexadecimal(text, &(int64_t){0}) && strcmp(text, "true") != 0 && strcmp(text, "false") != 0 &&
           strcmp(text, "null") != 0;
}

static void render_string(buffer_t *out, const char *text)
{
    if (reads_as_word(text)) {
        buffer_add(out, text);
        return;
    }
    buffer_add(out, "\"");
    while (*text) {
        size_t plain = strcspn(text, "\"\\");
        text_add_printable(out, (bytes_t){text, plain});
        text += plain;
        if (*text) {
            buffer_format(out, "\\%c", *text++);
        }
    }
    buffer_add(out, "\"");
}

void value_render(buffer_t *out, const value_t *self)
{
    switch (self->kind) {
    case VALUE_NIL:
        buffer_add(out, "null");
        break;
    case VALUE_BOOL:
        buffer_add(out, self->boolean ? "true" : "false");
        break;
    case VALUE_INT:
        buffer_format(out, "%" PRId64, self->integer);
        break;
    case VALUE_REAL:
        buffer_format(out, "%g", self->real);
        break;
    case VALUE_STRING:
        render_string(out, self->text);
        break;
    case VALUE_BYTES:
        buffer_format(out, "<%" PRIu32 " bytes>", self->count);
        break;
    case VALUE_LIST:
    case VALUE_MAP:
        buffer_add(out, self->kind == VALUE_MAP ? "{" : "[");
        for (size_t i = 0; i < value_child_count(self); i++) {
            buffer_add(out, i == 0 ? "" : self->kind == VALUE_MAP && i % 2 ? ": " : ", ");
            value_render(out, &self->items[i]);
        }
        buffer_add(out, self->kind == VALUE_MAP ? "}" : "]");
        break;
    }
}

bool value_blame(const value_t *self, problem_t *problem)
{
    if (!self || !self->origin) {
        return false;
    }
    if (self->origin->line == 0) {
        return problem_prefix(problem, "%s: ", self->origin->file);
    }
    return problem_prefix(problem, "%s:%d: ", self->origin->file, self->origin->line);
}
