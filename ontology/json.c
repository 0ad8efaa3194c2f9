#include "ontology/json.h"

#include "common/value_checks.h"

#include <jansson.h>
#include <math.h>
#include <muster/text.h>
#include <string.h>

static value_t value_of(arena_t *arena, json_t *json)
{
    switch (json_typeof(json)) {
    case JSON_OBJECT: {
        value_t *items = ARENA_NEW(arena, value_t, 2 * json_object_size(json));
        value_t *next = items;
        for (void *entry = json_object_iter(json); entry; entry = json_object_iter_next(json, entry)) {
            *next++ = value_string(arena_string(arena, json_object_iter_key(entry)));
            *next++ = value_of(arena, json_object_iter_value(entry));
        }
        return value_map(items, json_object_size(json));
    }
    case JSON_ARRAY: {
        value_t *items = ARENA_NEW(arena, value_t, json_array_size(json));
        for (size_t i = 0; i < json_array_size(json); i++) {
            items[i] = value_of(arena, json_array_get(json, i));
        }
        return value_list(items, json_array_size(json));
    }
    case JSON_STRING:
        return value_string(arena_string(arena, json_string_value(json)));
    case JSON_INTEGER:
        return value_int(json_integer_value(json));
    case JSON_REAL:
        return value_real(json_real_value(json));
    case JSON_NULL:
        return (value_t){0};
    default:
        return value_bool(json_is_true(json));
    }
}

bool json_read(arena_t *arena, const char *text, value_t *out, problem_t *problem)
{
    json_error_t error;
    json_t *json = json_loads(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (!json) {
        bool has_zero = json_error_code(&error) == json_error_null_character; /* Jansson names one of its flags */
        return problem_set(problem, "not JSON: %s, at line %d, column %d",
                           has_zero ? "a text has a zero byte" : error.text, error.line, error.column);
    }
    *out = value_of(arena, json);
    json_decref(json);
    return true;
}

static int append(const char *data, size_t size, void *out)
{
    buffer_append(out, data, size);
    return 0;
}

static void write_string(buffer_t *out, const value_t *value)
{
    json_t *json = json_stringn(value->text, value->count);
    if (!json) { /* a path, say, that is not UTF-8 */
        buffer_t escaped = {0};
        text_add_printable(&escaped, (bytes_t){value->text, value->count});
        json = json_string(buffer_text(&escaped));
        buffer_release(&escaped);
    }
    json_dump_callback(json, append, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(json);
}

/* Jansson prints 0.1 as 0.10000000000000001, so reals, and with them the brackets, are written here. */
static void write_real(buffer_t *out, double real)
{
    if (!isfinite(real)) {
        buffer_add(out, "null");
        return;
    }
    size_t start = out->size;
    text_add_real(out, real);
    buffer_add(out, strpbrk(buffer_text(out) + start, ".e") ? "" : ".0");
}

void json_write(buffer_t *out, const value_t *value)
{
    bool is_map = value->kind == VALUE_MAP;
    switch (value->kind) {
    case VALUE_REAL:
        write_real(out, value->real);
        break;
    case VALUE_STRING:
        write_string(out, value);
        break;
    case VALUE_BYTES:
        buffer_add(out, "\"");
        for (size_t i = 0; i < value->count; i++) {
            buffer_format(out, "%02x", (unsigned char)value->text[i]);
        }
        buffer_add(out, "\"");
        break;
    case VALUE_LIST:
    case VALUE_MAP:
        buffer_add(out, is_map ? "{" : "[");
        for (size_t i = 0; i < value_child_count(value); i++) {
            buffer_add(out, i == 0 ? "" : is_map && i % 2 ? ": " : ", ");
            json_write(out, &value->items[i]);
        }
        buffer_add(out, is_map ? "}" : "]");
        break;
    default:
        value_render(out, value);
    }
}
