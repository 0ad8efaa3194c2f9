/* The tree that YAML, JSON and MessagePack are all read into. A value borrows what it points at, usually from an
 * arena, and is never changed once built: an edit makes a new value that shares the rest. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <muster/export.h>
#include <muster/problem.h>
#include <stdint.h>

typedef enum {
    VALUE_NIL,
    VALUE_BOOL,
    VALUE_INT,
    VALUE_REAL,
    VALUE_STRING,
    VALUE_BYTES,
    VALUE_LIST,
    VALUE_MAP,
} value_kind_t;

/* The file and line that a value was read from. */
typedef struct {
    const char *file;
    int line;            /* 0 when `file` is really a flag of the command line */
    const char *written; /* a scalar as it was typed, so that `007` can be taken as a name */
} origin_t;

typedef struct value {
    value_kind_t kind;
    uint32_t count; /* bytes, items or entries */
    union {
        bool boolean;
        int64_t integer;
        double real;
        const char *text;          /* a string, terminated; or bytes */
        const struct value *items; /* a list's items; or a map's keys, all strings, and values in turn */
    };
    const origin_t *origin; /* NULL unless it was read from YAML */
} value_t;

static inline value_t value_bool(bool boolean)
{
    return (value_t){.kind = VALUE_BOOL, .boolean = boolean};
}

static inline value_t value_int(int64_t integer)
{
    return (value_t){.kind = VALUE_INT, .integer = integer};
}

static inline value_t value_real(double real)
{
    return (value_t){.kind = VALUE_REAL, .real = real};
}

static inline value_t value_string(const char *text)
{
    return (value_t){.kind = VALUE_STRING, .count = (uint32_t)strlen(text), .text = text};
}

static inline value_t value_bytes(bytes_t bytes)
{
    return (value_t){.kind = VALUE_BYTES, .count = (uint32_t)bytes.size, .text = bytes.data};
}

static inline value_t value_list(const value_t *items, size_t count)
{
    return (value_t){.kind = VALUE_LIST, .count = (uint32_t)count, .items = items};
}

static inline value_t value_map(const value_t *keys_and_values, size_t count)
{
    return (value_t){.kind = VALUE_MAP, .count = (uint32_t)count, .items = keys_and_values};
}

static inline const char *value_key_at(const value_t *map, size_t index)
{
    return map->items[2 * index].text;
}

static inline const value_t *value_at(const value_t *map, size_t index)
{
    return &map->items[2 * index + 1];
}

/* NULL when `map` is NULL, is no map or lacks `key`. */
const value_t *value_get(const value_t *map, const char *key) MUSTER_PREFIXED(value_get);
const value_t *value_get_any_case(const value_t *map, const char *key) MUSTER_PREFIXED(value_get_any_case);

/* Follows a dotted path of keys and list indexes as far as it leads, and returns the last value reached. */
const value_t *value_nearest(const value_t *root, const char *path) MUSTER_PREFIXED(value_nearest);

/* These give `fallback` for NULL or another kind. */
const char *value_text_or(const value_t *self, const char *fallback) MUSTER_PREFIXED(value_text_or);
int64_t value_int_or(const value_t *self, int64_t fallback) MUSTER_PREFIXED(value_int_or);
double value_real_or(const value_t *self, double fallback) MUSTER_PREFIXED(value_real_or);

/* `map` with `key` bound to `item`, in its old place or at the end. Nil counts as an empty map. */
value_t value_with(arena_t *arena, value_t map, const char *key, value_t item) MUSTER_PREFIXED(value_with);
value_t value_without(arena_t *arena, value_t map, const char *key) MUSTER_PREFIXED(value_without);

/* A copy that borrows nothing from the original, and has no origins. */
value_t value_clone(arena_t *arena, const value_t *self) MUSTER_PREFIXED(value_clone);

/* Maps are equal only with their keys in the same order. */
bool value_equal(const value_t *a, const value_t *b) MUSTER_PREFIXED(value_equal);

/* Appends one readable, terminal-safe line such as `{goal: flag, at: [1, 0, 2.5]}`. Reals have six digits. */
void value_render(buffer_t *out, const value_t *self) MUSTER_PREFIXED(value_render);

/* Puts "file:line: " before the problem, if `self` has an origin. Returns false. */
bool value_blame(const value_t *self, problem_t *problem) MUSTER_PREFIXED(value_blame);
#define value_reject(self, problem, ...) \
    (problem_write((problem), __VA_ARGS__), value_blame((self), (problem)), problem_failure())
