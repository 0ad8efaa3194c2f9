/* msgpack-c's parser is a template over the tree that it builds. This instance builds values, so nothing is copied
 * twice and every count is checked before room is reserved for it. */
#include "common/text.h"
#include "ontology/codec.h"

#include "common/value_checks.h"

#include <msgpack.h>
#include <msgpack/unpack_define.h>

typedef struct {
    arena_t *arena;
    size_t values_left; /* each takes at least one byte, so the input's size bounds them all */
    const char *cause;
} reader_t;

static int fail(reader_t *reader, const char *cause)
{
    reader->cause = cause;
    return MSGPACK_UNPACK_PARSE_ERROR;
}

static value_t on_root(reader_t *reader)
{
    (void)reader;
    return (value_t){0};
}

static int put(value_t *out, value_t value)
{
    *out = value;
    return 0;
}

static int on_uint64(reader_t *reader, uint64_t number, value_t *out)
{
    return number > INT64_MAX ? fail(reader, "an integer is beyond 63 bits") : put(out, value_int((int64_t)number));
}

static int open_collection(reader_t *reader, value_kind_t kind, size_t values, value_t *out)
{
    if (values > reader->values_left) {
        return fail(reader, "a list or map announces more items than follow");
    }
    reader->values_left -= values;
    return put(out, (value_t){.kind = kind, .items = ARENA_NEW(reader->arena, value_t, values)});
}

static int on_array_item(reader_t *reader, value_t *list, value_t item)
{
    (void)reader;
    return put((value_t *)&list->items[list->count++], item);
}

static int on_map_item(reader_t *reader, value_t *map, value_t key, value_t item)
{
    if (key.kind != VALUE_STRING) {
        return fail(reader, "a map's key is not a string");
    }
    value_t *entry = (value_t *)&map->items[2 * (size_t)map->count++];
    entry[0] = key;
    entry[1] = item;
    return 0;
}

static int read_bytes(reader_t *reader, value_kind_t kind, const char *data, unsigned size, value_t *out)
{
    if (kind == VALUE_STRING && !text_is_valid((bytes_t){data, size})) {
        return fail(reader, "a string is not UTF-8, or holds a zero byte");
    }
    return put(out, (value_t){.kind = kind, .count = size, .text = arena_copy(reader->arena, data, size)});
}

#define on_uint8(reader, number, out) put(out, value_int(number))
#define on_uint16 on_uint8
#define on_uint32 on_uint8
#define on_int8 on_uint8
#define on_int16 on_uint8
#define on_int32 on_uint8
#define on_int64 on_uint8
#define on_double(reader, number, out) put(out, value_real(number))
#define on_float on_double
#define on_nil(reader, out) put(out, (value_t){0})
#define on_true(reader, out) put(out, value_bool(true))
#define on_false(reader, out) put(out, value_bool(false))
#define on_array(reader, count, out) open_collection(reader, VALUE_LIST, count, out)
#define on_map(reader, count, out) open_collection(reader, VALUE_MAP, 2 * (size_t)(count), out)
#define on_str(reader, base, data, size, out) read_bytes(reader, VALUE_STRING, data, size, out)
#define on_bin(reader, base, data, size, out) read_bytes(reader, VALUE_BYTES, data, size, out)
#define on_ext(reader, base, data, size, out) fail(reader, "extension types are not allowed")

#define msgpack_unpack_struct(name) struct parser##name
#define msgpack_unpack_func(result, name) static inline result parser##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object value_t
#define msgpack_unpack_user reader_t
#include <msgpack/unpack_template.h>

static const value_t *find_repeated_key(const value_t *value)
{
    bool is_map = value->kind == VALUE_MAP;
    const value_t *repeated = is_map ? value_repeated_key(value) : NULL;
    for (size_t i = 0; !repeated && (is_map || value->kind == VALUE_LIST) && i < value->count; i++) {
        repeated = find_repeated_key(is_map ? value_at(value, i) : &value->items[i]);
    }
    return repeated;
}

bool codec_decode(arena_t *arena, bytes_t encoded, value_t *out, problem_t *problem)
{
    if (encoded.size == 0) {
        return problem_set(problem, "not MessagePack: it is empty");
    }
    struct parser_context parser;
    parser_init(&parser);
    parser.user = (reader_t){arena, encoded.size, NULL};
    size_t used = 0;
    int status = parser_execute(&parser, encoded.data, encoded.size, &used);
    if (status == MSGPACK_UNPACK_NOMEM_ERROR) {
        return problem_set(problem, "nested more than %d deep", MSGPACK_EMBED_STACK_SIZE);
    }
    if (status < 0) {
        return problem_set(problem, "not MessagePack: %s", parser.user.cause ? parser.user.cause : "an invalid byte");
    }
    if (status == 0 || used < encoded.size) {
        return problem_set(problem, "not MessagePack: %s", status ? "bytes follow the value" : "it is cut short");
    }
    *out = parser_data(&parser);
    const value_t *repeated = find_repeated_key(out);
    return !repeated || problem_set(problem, "the key \"%.80s\" is given twice", repeated->text);
}
