#include "ontology/unpack.h"

#include "common/text.h"
#include "common/value_checks.h"
#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/rules.h"
#include "ontology/structs.h"

#include <math.h>
#include <muster/bind.h>

enum { MAX_DEPTH = 16, MAX_FIELDS = 64, MAX_CHECKED_NAMES = 64 };

_Static_assert((int)UNPACK_BUDGET <= (int)RULES_MAX_FILLED, "it must not fill in what conform would refuse to");

typedef struct {
    cursor_t cursor;
    unpacker_t *unpacker;
    bool checks;
    bool is_shallow;
    int depth;
    const unpack_hook_t *hook;
} reader_t;

static bool read_nested(reader_t *self, const type_t *type, const value_t *head, void *out);

static bool is_in_range(const reader_t *self, const type_t *type, double number)
{
    return !self->checks || (number >= type->min && number <= type->max);
}

static bool read_real(const reader_t *self, const value_t *head, double *out)
{
    *out = head->kind == VALUE_REAL ? head->real : head->kind == VALUE_INT ? (double)head->integer : NAN;
    return self->checks ? isfinite(*out) : !isnan(*out);
}

static bool read_text(reader_t *self, const type_t *type, const value_t *head, const char **out)
{
    if (head->kind != VALUE_STRING) {
        return false;
    }
    *out = arena_copy(self->unpacker->arena, head->text, head->count);
    if (!self->checks) {
        return true;
    }
    return type->kind == TYPE_NAME
               ? name_is_valid(*out) && strlen(*out) == head->count
               : is_in_range(self, type, head->count) && text_is_valid((bytes_t){*out, head->count});
}

__attribute__((always_inline)) static inline bool same_bytes(const char *a, const char *b, size_t size, size_t width)
{
    return memcmp(a, b, width) == 0 && memcmp(a + size - width, b + size - width, width) == 0;
}

/* Keys are short, so two overlapping comparisons are faster than a call of memcmp(). */
__attribute__((always_inline)) static inline bool text_is(const value_t *head, const char *text, size_t size)
{
    if (head->count != size) {
        return false;
    }
    if (size >= 4 && size <= 16) {
        return size >= 8 ? same_bytes(head->text, text, size, 8) : same_bytes(head->text, text, size, 4);
    }
    return memcmp(head->text, text, size) == 0;
}

static bool read_enum(const type_t *type, const value_t *head, int *out)
{
    for (size_t i = 0; head->kind == VALUE_STRING && i < type->count; i++) {
        if (text_is(head, type->words[i], strlen(type->words[i]))) {
            *out = (int)i;
            return true;
        }
    }
    return false;
}

static bool read_bytes(reader_t *self, const type_t *type, const value_t *head, bytes_t *out)
{
    if (head->kind != VALUE_BYTES) {
        return false;
    }
    *out = (bytes_t){self->is_shallow ? head->text : arena_copy(self->unpacker->arena, head->text, head->count),
                     head->count};
    return is_in_range(self, type, head->count);
}

static bool read_axis(reader_t *self, double *out)
{
    value_t piece;
    return cursor_take(&self->cursor, &piece) && read_real(self, &piece, out);
}

static bool read_vec2(reader_t *self, const value_t *head, vec2_t *out)
{
    return head->kind == VALUE_LIST && head->count == 2 && read_axis(self, &out->x) && read_axis(self, &out->y);
}

static bool read_vec3(reader_t *self, const value_t *head, vec3_t *out)
{
    return head->kind == VALUE_LIST && head->count == 3 && read_axis(self, &out->x) && read_axis(self, &out->y) &&
           read_axis(self, &out->z);
}

static bool leave_encoded(reader_t *self, const value_t *head, const unsigned char *start, value_t *out)
{
    bool whole = self->is_shallow && cursor_skip_items(&self->cursor, head);
    *out = value_bytes(bytes_between(start, self->cursor.next));
    return whole;
}

/* `head` has been taken from `start`. */
__attribute__((always_inline)) static inline bool read_part(reader_t *self, const type_t *type, const value_t *head,
                                                            const unsigned char *start, void *out)
{
    switch (type->kind) {
    case TYPE_REAL:
        return read_real(self, head, out) && is_in_range(self, type, *(double *)out);
    case TYPE_INT:
        *(int64_t *)out = head->kind == VALUE_INT ? head->integer : 0;
        return head->kind == VALUE_INT && is_in_range(self, type, (double)head->integer);
    case TYPE_BOOL:
        *(bool *)out = head->kind == VALUE_BOOL && head->boolean;
        return head->kind == VALUE_BOOL;
    case TYPE_STRING:
    case TYPE_NAME:
        return read_text(self, type, head, out);
    case TYPE_ANY:
        return leave_encoded(self, head, start, out);
    default:
        return read_nested(self, type, head, out);
    }
}

/* Most senders keep the order of the definition, so `next` is tried first. Gives `type->count` for none. */
__attribute__((always_inline)) static inline size_t find_field(const type_t *type, const value_t *key, size_t next)
{
    if (next < type->count && text_is(key, type->fields[next].key.text, type->fields[next].key.count)) {
        return next;
    }
    size_t index = 0;
    while (index < type->count && !text_is(key, type->fields[index].key.text, type->fields[index].key.count)) {
        index++;
    }
    return index;
}

static bool fill_absent(reader_t *self, const type_t *type, uint64_t given, char *out)
{
    uint64_t absent = ~given & (type->count == MAX_FIELDS ? UINT64_MAX : (UINT64_C(1) << type->count) - 1);
    for (; absent; absent &= absent - 1) {
        const field_t *field = &type->fields[__builtin_ctzll(absent)];
        bool is_left_out = field->optional && !field->fallback;
        if (self->checks &&
            !((field->fallback || field->optional) &&
              value_fits(field->fallback ? field->fallback : &field->key, TYPE_MAX_DEPTH, &self->unpacker->budget))) {
            return false;
        }
        if (!is_left_out) {
            bind_field(self->unpacker->arena, field, NULL, out);
        }
    }
    return true;
}

__attribute__((always_inline)) static inline bool read_field(reader_t *self, const field_t *field, const value_t *head,
                                                             const unsigned char *start, char *record)
{
    const unpack_hook_t *hook = self->hook;
    if (hook && self->depth == 1 && field->offset == hook->offset) {
        return head->kind == VALUE_LIST && hook->read(hook->context, record, head->count, &self->cursor);
    }
    return read_part(self, field->type, head, start, record + field->offset);
}

static bool read_fields(reader_t *self, const type_t *type, size_t count, char *out)
{
    uint64_t seen = 0;
    uint64_t given = 0;
    for (size_t next = 0; count > 0; count--) {
        value_t key;
        value_t head;
        if (!cursor_take(&self->cursor, &key) || key.kind != VALUE_STRING) {
            return false;
        }
        size_t index = find_field(type, &key, next);
        const unsigned char *start = self->cursor.next;
        if (!cursor_take(&self->cursor, &head)) {
            return false;
        }
        if (index == type->count) {
            if (self->checks || !cursor_skip_items(&self->cursor, &head)) {
                return false;
            }
            continue;
        }
        const field_t *field = &type->fields[index];
        uint64_t bit = UINT64_C(1) << index;
        if ((seen & bit) || (head.kind != VALUE_NIL && !read_field(self, field, &head, start, out))) {
            return false;
        }
        if (head.kind != VALUE_NIL) {
            field_mark_present(field, out);
            given |= bit;
        }
        seen |= bit;
        next = index + 1;
    }
    return fill_absent(self, type, given, out);
}

static bool read_new_name(reader_t *self, const char **names, size_t index)
{
    static const type_t key_type = {.kind = TYPE_NAME};
    value_t key;
    if (!cursor_take(&self->cursor, &key) || !read_text(self, &key_type, &key, &names[index])) {
        return false;
    }
    for (size_t i = 0; self->checks && i < index; i++) {
        if (index >= MAX_CHECKED_NAMES || strcmp(names[i], names[index]) == 0) {
            return false;
        }
    }
    return true;
}

static bool read_collection(reader_t *self, const type_t *type, size_t count, void *out)
{
    arena_t *arena = self->unpacker->arena;
    self->unpacker->budget -= (long)(count * (type->item->size / sizeof(double) + 1));
    if (self->unpacker->budget < 0 || !is_in_range(self, type, (double)count)) {
        return false;
    }
    collection_t all = {arena_array(arena, count, type->item->size), count,
                        type->kind == TYPE_MAP ? ARENA_NEW(arena, const char *, count) : NULL};
    collection_store(type, all, out);
    for (size_t i = 0; i < count; i++) {
        if (all.names && !read_new_name(self, all.names, i)) {
            return false;
        }
        const unsigned char *start = self->cursor.next;
        value_t head;
        if (!cursor_take(&self->cursor, &head) ||
            !read_part(self, type->item, &head, start, all.items + i * type->item->size)) {
            return false;
        }
    }
    return true;
}

static bool read_deeper(reader_t *self, const type_t *type, const value_t *head, void *out)
{
    if (head->kind != (type->kind == TYPE_LIST ? VALUE_LIST : VALUE_MAP) || self->depth == MAX_DEPTH) {
        return false;
    }
    self->depth++;
    bool read = type->kind == TYPE_RECORD ? type->count <= MAX_FIELDS && read_fields(self, type, head->count, out)
                                          : read_collection(self, type, head->count, out);
    self->depth--;
    return read;
}

static bool read_nested(reader_t *self, const type_t *type, const value_t *head, void *out)
{
    switch (type->kind) {
    case TYPE_RECORD:
    case TYPE_LIST:
    case TYPE_MAP:
        return read_deeper(self, type, head, out);
    case TYPE_VEC2:
        return read_vec2(self, head, out);
    case TYPE_VEC3:
        return read_vec3(self, head, out);
    case TYPE_ENUM:
        return read_enum(type, head, out);
    case TYPE_BYTES:
        return read_bytes(self, type, head, out);
    default:
        return false;
    }
}

static bool take_word(cursor_t *cursor, const char *word)
{
    value_t piece;
    return cursor_take(cursor, &piece) && piece.kind == VALUE_STRING && text_is(&piece, word, strlen(word));
}

static bool take_name(cursor_t *cursor, const type_t *type, value_t *head)
{
    return head->kind == VALUE_MAP && head->count-- > 0 && take_word(cursor, "frame") && take_word(cursor, type->name);
}

bool unpack_is_frame(const type_t *type, bytes_t encoded)
{
    cursor_t cursor = cursor_over(encoded);
    value_t head;
    return cursor_take(&cursor, &head) && take_name(&cursor, type, &head);
}

static void *read_new(reader_t *self, const type_t *type, const value_t *head)
{
    void *out = type->size > 0 ? arena_array(self->unpacker->arena, 1, type->size) : NULL;
    return out && read_nested(self, type, head, out) ? out : NULL;
}

static void *read_next(unpacker_t *unpacker, const type_t *type, cursor_t *cursor, bool is_shallow)
{
    reader_t self = {*cursor, unpacker, unpacker->checks, is_shallow};
    value_t head;
    void *out = cursor_take(&self.cursor, &head) ? read_new(&self, type, &head) : NULL;
    cursor->next = self.cursor.next;
    return out;
}

void *unpack_next_content(unpacker_t *self, const type_t *type, cursor_t *cursor)
{
    return read_next(self, type, cursor, false);
}

void *unpack_next_shallow(unpacker_t *self, const type_t *type, cursor_t *cursor)
{
    return read_next(self, type, cursor, true);
}

void *unpack_content(unpacker_t *self, const type_t *type, bytes_t encoded)
{
    cursor_t cursor = cursor_over(encoded);
    void *out = unpack_next_content(self, type, &cursor);
    return cursor_left(&cursor) == 0 ? out : NULL;
}

void *unpack_frame_with_hook(unpacker_t *self, const type_t *type, bytes_t encoded, const unpack_hook_t *hook)
{
    reader_t reader = {cursor_over(encoded), self, self->checks, true, 0, hook};
    value_t head;
    bool is_named = cursor_take(&reader.cursor, &head) && take_name(&reader.cursor, type, &head);
    void *out = is_named ? read_new(&reader, type, &head) : NULL;
    return cursor_left(&reader.cursor) == 0 ? out : NULL;
}

void *unpack_frame(unpacker_t *self, const type_t *type, bytes_t encoded)
{
    return unpack_frame_with_hook(self, type, encoded, NULL);
}

void *unpack_or_bind(arena_t *arena, const type_t *type, bytes_t encoded, problem_t *problem)
{
    unpacker_t self = unpacker_trusting(arena);
    void *unpacked = unpack_content(&self, type, encoded);
    value_t value;
    return unpacked ? unpacked : codec_decode(arena, encoded, &value, problem) ? bind_value(arena, type, &value) : NULL;
}
