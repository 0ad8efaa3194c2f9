#include <muster/secrets.h>

#include "common/value_checks.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <unistd.h>

enum { SECRET_MIN_BYTES = 8, DEEPEST = 64 /* no deeper value can be stored */ };

typedef struct {
    const char *name;
    bytes_t value;
} secret_t;

typedef struct {
    arena_t *arena;
    secret_t *items; /* the longest first, since one may be a part of another */
    size_t count;
} secrets_t;

static bool is_secret_name(const char *name)
{
    return strcasestr(name, "KEY") || strcasestr(name, "TOKEN") || strcasestr(name, "SECRET") ||
           strcasestr(name, "PASSWORD");
}

static int compare_secrets(const void *a, const void *b)
{
    const secret_t *first = a;
    const secret_t *second = b;
    return first->value.size != second->value.size ? (first->value.size > second->value.size ? -1 : 1)
                                                   : strcmp(first->name, second->name);
}

static secrets_t find_secrets(arena_t *arena)
{
    size_t count = 0;
    while (environ && environ[count]) {
        count++;
    }
    secrets_t self = {arena, ARENA_NEW(arena, secret_t, count + 1)};
    for (size_t i = 0; i < count; i++) {
        const char *equals = strchr(environ[i], '=');
        if (equals && strlen(equals + 1) >= SECRET_MIN_BYTES) {
            const char *name = arena_format(arena, "<%.*s>", (int)(equals - environ[i]), environ[i]);
            self.items[self.count] = (secret_t){name, bytes_of_string(equals + 1)};
            self.count += is_secret_name(name);
        }
    }
    qsort(self.items, self.count, sizeof *self.items, compare_secrets);
    return self;
}

static bytes_t hide_one(arena_t *arena, const secret_t *secret, bytes_t text)
{
    buffer_t out = {0};
    const char *end = text.data + text.size;
    const char *rest = text.data;
    for (const char *found = NULL; (found = memmem(rest, (size_t)(end - rest), secret->value.data, secret->value.size));
         rest = found + secret->value.size) {
        buffer_append(&out, rest, (size_t)(found - rest));
        buffer_add(&out, secret->name);
    }
    if (out.size > 0) {
        buffer_append(&out, rest, (size_t)(end - rest));
        text = (bytes_t){arena_copy(arena, buffer_text(&out), out.size + 1), out.size};
    }
    buffer_release(&out);
    return text;
}

static value_t hide(const secrets_t *self, value_t value, int depth)
{
    if (value.kind == VALUE_STRING || value.kind == VALUE_BYTES) {
        bytes_t text = {value.text, value.count};
        for (size_t i = 0; i < self->count && text.size >= SECRET_MIN_BYTES; i++) {
            text = hide_one(self->arena, &self->items[i], text);
        }
        value.text = text.data;
        value.count = (uint32_t)text.size;
    } else if (value.kind == VALUE_LIST || value.kind == VALUE_MAP) {
        value.count = depth < DEEPEST ? value.count : 0;
        size_t count = value_child_count(&value);
        value_t *items = ARENA_NEW(self->arena, value_t, count);
        for (size_t i = 0; i < count; i++) {
            items[i] = hide(self, value.items[i], depth + 1);
        }
        value.items = items;
    }
    return value;
}

value_t muster_hide_secrets(arena_t *arena, const value_t *value)
{
    secrets_t secrets = find_secrets(arena);
    return hide(&secrets, *value, 0);
}

const char *muster_hide_secrets_in_text(arena_t *arena, const char *text)
{
    value_t whole = value_string(text);
    return muster_hide_secrets(arena, &whole).text;
}
