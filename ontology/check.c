/* codec_check(): every memory that changes passes here. */
#include "ontology/codec.h"
#include "ontology/decode.h"
#include "ontology/key_set.h"

typedef const unsigned char *position_t;

typedef struct {
    position_t end;
    position_t copied; /* the input up to here is in `spare`, in canonical form */
    buffer_t *spare;
    rejection_t rejection;
} checker_t;

/* Each function takes the position of a value, and gives the position after it, or NULL if it is refused. */
static position_t check_list(checker_t *self, position_t next, size_t count, int depth);
static position_t check_map(checker_t *self, position_t next, size_t count, int depth);

static void append_piece(buffer_t *out, const value_t *piece)
{
    if (piece->kind == VALUE_MAP) {
        codec_begin_map(out, piece->count);
    } else if (piece->kind == VALUE_LIST) {
        codec_begin_list(out, piece->count);
    } else {
        codec_encode(out, piece);
    }
}

static bool is_canonical(const value_t *piece, unsigned tag, size_t size)
{
    switch (piece->kind) {
    case VALUE_INT:
        return size == codec_int_size(piece->integer) && (piece->integer < 0 || tag < TAG_INT8);
    case VALUE_REAL:
        return size == CODEC_REAL_SIZE;
    case VALUE_STRING:
        return size == codec_text_head_size(piece->count) + piece->count;
    case VALUE_BYTES:
        return size == codec_bytes_head_size(piece->count) + piece->count;
    default:
        return size == codec_list_head_size(piece->count);
    }
}

static position_t check_piece(checker_t *self, position_t start, value_t *piece)
{
    cursor_t cursor = {start, self->end};
    if (!cursor_take(&cursor, piece)) {
        cursor_reject(cursor, &self->rejection);
        return NULL;
    }
    if (piece->kind == VALUE_STRING && !text_is_valid((bytes_t){piece->text, piece->count})) {
        reject_invalid_text(&self->rejection);
        return NULL;
    }
    if (!is_canonical(piece, *start, (size_t)(cursor.next - start))) {
        buffer_append(self->spare, self->copied, (size_t)(start - self->copied));
        append_piece(self->spare, piece);
        self->copied = cursor.next;
    }
    return cursor.next;
}

__attribute__((noinline)) static position_t check_any_form(checker_t *self, position_t next, int depth)
{
    value_t piece;
    next = check_piece(self, next, &piece);
    if (next && piece.kind == VALUE_REAL && !isfinite(piece.real)) {
        reject_number(&self->rejection, &piece);
        return NULL;
    }
    if (!next || (piece.kind != VALUE_LIST && piece.kind != VALUE_MAP)) {
        return next;
    }
    if (!rule_may_nest(depth)) {
        reject_depth(&self->rejection);
        return NULL;
    }
    return (piece.kind == VALUE_MAP ? check_map : check_list)(self, next, piece.count, depth + 1);
}

/* The short forms are canonical by nature, and most values have one. */
__attribute__((always_inline)) static inline position_t check_value(checker_t *self, position_t next, int depth)
{
    cursor_t cursor = {next, self->end};
    double real = 0;
    int64_t integer = 0;
    size_t count = 0;
    bytes_t text;
    if (cursor_take_double(&cursor, &real)) {
        if (isfinite(real)) {
            return cursor.next;
        }
    } else if (cursor_take_natural(&cursor, &integer)) {
        if ((size_t)(cursor.next - next) == codec_int_size(integer)) {
            return cursor.next;
        }
    } else if (cursor_take_bool(&cursor, &(bool){false})) {
        return cursor.next;
    } else if (cursor_take_string(&cursor, &text)) {
        if (rule_is_text(text)) {
            return cursor.next;
        }
    } else if (rule_may_nest(depth) && cursor_take_short_head(&cursor, TAG_SHORT_LIST, &count)) {
        return check_list(self, cursor.next, count, depth + 1);
    } else if (rule_may_nest(depth) && cursor_take_short_head(&cursor, TAG_SHORT_MAP, &count)) {
        return check_map(self, cursor.next, count, depth + 1);
    }
    return check_any_form(self, next, depth);
}

static position_t check_list(checker_t *self, position_t next, size_t count, int depth)
{
    for (size_t i = 0; i < count; i++) {
        if (!(next = check_value(self, next, depth))) {
            rejection_under_index(&self->rejection, i);
            break;
        }
    }
    return next;
}

__attribute__((noinline)) static position_t check_any_key(checker_t *self, position_t next, bytes_t *out)
{
    value_t key;
    next = check_piece(self, next, &key);
    if (next && key.kind != VALUE_STRING) {
        reject_key_kind(&self->rejection);
        return NULL;
    }
    *out = next ? (bytes_t){key.text, key.count} : (bytes_t){0};
    return next;
}

static position_t check_map(checker_t *self, position_t next, size_t count, int depth)
{
    key_set_t keys;
    key_set_begin(&keys, count);
    for (; count > 0; count--) {
        cursor_t cursor = {next, self->end};
        bytes_t key;
        if (cursor_take_short_string(&cursor, &key) && rule_is_text(key)) {
            next = cursor.next;
        } else if (!(next = check_any_key(self, next, &key))) {
            break;
        }
        key_set_add(&keys, key);
        if (!(next = check_value(self, next, depth))) {
            value_t step = value_bytes(key);
            rejection_under_key(&self->rejection, &step);
            break;
        }
    }
    return key_set_finish(&keys, next != NULL, &self->rejection) ? next : NULL;
}

bool codec_check(bytes_t encoded, const char *place, buffer_t *spare, bytes_t *canonical, problem_t *problem)
{
    cursor_t cursor = cursor_over(encoded);
    checker_t self;
    self.end = cursor.end;
    self.copied = cursor.next;
    self.spare = spare;
    rejection_begin(&self.rejection, problem);
    buffer_clear(spare);
    if (!decode_may_begin(encoded, &self.rejection) || !(cursor.next = check_value(&self, cursor.next, 0)) ||
        !decode_may_end(&cursor, &self.rejection)) {
        return rejection_finish(&self.rejection, place);
    }
    *canonical = encoded;
    if (spare->size > 0) {
        buffer_append(spare, self.copied, (size_t)(self.end - self.copied));
        *canonical = buffer_bytes(spare);
    }
    return true;
}
