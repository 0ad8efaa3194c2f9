#include "ontology/cursor.h"

#include "common/text.h"

#include <math.h>

enum { CANONICAL_MAX_DEPTH = 16, CANONICAL_MAX_KEYS = 64 };

static bool take_length(cursor_t *self, value_kind_t kind, size_t size, value_t *out)
{
    uint64_t count = 0;
    return cursor_take_bits(self, size, &count) && cursor_take_sized(self, kind, count, out);
}

static bool take_integer(cursor_t *self, size_t size, bool is_signed, value_t *out)
{
    uint64_t bits = 0;
    if (!cursor_take_bits(self, size, &bits)) {
        return false;
    }
    uint64_t sign = is_signed ? UINT64_C(1) << (8 * size - 1) : 0;
    *out = value_int((int64_t)((bits ^ sign) - sign));
    return is_signed || bits <= INT64_MAX;
}

static bool take_float(cursor_t *self, value_t *out)
{
    uint64_t bits = 0;
    bool whole = cursor_take_bits(self, sizeof(float), &bits);
    float real = 0;
    memcpy(&real, &(uint32_t){(uint32_t)bits}, sizeof real);
    *out = value_real(real);
    return whole;
}

bool cursor_take_rare(cursor_t *self, unsigned tag, value_t *out)
{
    if (tag >= 0xCC && tag <= 0xD3) {
        return take_integer(self, (size_t)1 << (tag & 3), tag >= 0xD0, out);
    }
    if (tag == 0xC0 || tag == 0xC2 || tag == 0xC3) {
        *out = tag == 0xC0 ? (value_t){0} : value_bool(tag == 0xC3);
        return true;
    }
    if (tag >= 0xE0) {
        *out = value_int((int64_t)tag - 0x100);
        return true;
    }
    if (tag >= 0xC4 && tag <= 0xC6) {
        return take_length(self, VALUE_BYTES, (size_t)1 << (tag - 0xC4), out);
    }
    if (tag >= 0xD9 && tag <= 0xDB) {
        return take_length(self, VALUE_STRING, (size_t)1 << (tag - 0xD9), out);
    }
    if (tag >= 0xDC) {
        return take_length(self, tag < 0xDE ? VALUE_LIST : VALUE_MAP, (size_t)2 << (tag & 1), out);
    }
    return tag == 0xCA && take_float(self, out);
}

static size_t items_of(const value_t *head)
{
    return head->kind == VALUE_MAP ? 2 * (size_t)head->count : head->kind == VALUE_LIST ? head->count : 0;
}

bool cursor_skip_items(cursor_t *self, const value_t *head)
{
    value_t piece;
    for (size_t left = items_of(head); left > 0; left += items_of(&piece) - 1) {
        if (!cursor_take(self, &piece)) {
            return false;
        }
    }
    return true;
}

uint64_t cursor_count_values(bytes_t encoded)
{
    uint64_t values = 0;
    value_t piece;
    for (cursor_t self = cursor_over(encoded); cursor_left(&self) > 0; values += items_of(&piece)) {
        if (!cursor_take(&self, &piece)) {
            return encoded.size; /* the decoder's own bound */
        }
    }
    return values;
}

/* The bytes of a head whose first byte can hold magnitudes below `packed`. */
static size_t head_size(uint64_t magnitude, uint64_t packed, bool has_one_byte_form)
{
    if (magnitude < packed) {
        return 1;
    }
    return magnitude <= UINT8_MAX && has_one_byte_form ? 2
           : magnitude <= UINT16_MAX                   ? 3
           : magnitude <= UINT32_MAX                   ? 5
                                                       : 9;
}

static bool is_canonical_integer(int64_t integer, unsigned tag, size_t size)
{
    if (integer >= 0) {
        return tag < 0xD0 && size == head_size((uint64_t)integer, 128, true);
    }
    return size == head_size(2 * ~(uint64_t)integer, 64, true);
}

static bool take_canonical_piece(cursor_t *self, value_t *out)
{
    const unsigned char *start = self->next;
    if (!cursor_take(self, out)) {
        return false;
    }
    size_t size = (size_t)(self->next - start);
    switch (out->kind) {
    case VALUE_INT:
        return is_canonical_integer(out->integer, *start, size);
    case VALUE_REAL:
        return size == 1 + sizeof(double) && isfinite(out->real);
    case VALUE_STRING:
        return size - out->count == head_size(out->count, 32, true) && text_is_valid((bytes_t){out->text, out->count});
    case VALUE_BYTES:
        return size - out->count == head_size(out->count, 0, true);
    case VALUE_LIST:
    case VALUE_MAP:
        return size == head_size(out->count, 16, false);
    default:
        return true;
    }
}

static bool take_new_key(cursor_t *self, bytes_t *keys, size_t index)
{
    value_t key;
    if (index == CANONICAL_MAX_KEYS || !take_canonical_piece(self, &key) || key.kind != VALUE_STRING) {
        return false;
    }
    keys[index] = (bytes_t){key.text, key.count};
    for (size_t i = 0; i < index; i++) {
        if (keys[i].size == key.count && bytes_equal(keys[i], keys[index])) {
            return false;
        }
    }
    return true;
}

static bool take_canonical_items(cursor_t *self, const value_t *head, int depth)
{
    bytes_t keys[CANONICAL_MAX_KEYS];
    for (size_t i = 0; i < head->count; i++) {
        value_t item;
        if ((head->kind == VALUE_MAP && !take_new_key(self, keys, i)) || !take_canonical_piece(self, &item) ||
            (items_of(&item) > 0 && (depth == CANONICAL_MAX_DEPTH || !take_canonical_items(self, &item, depth + 1)))) {
            return false;
        }
    }
    return true;
}

bool cursor_finds_canonical_map(bytes_t encoded)
{
    cursor_t self = cursor_over(encoded);
    value_t head;
    return take_canonical_piece(&self, &head) && head.kind == VALUE_MAP && take_canonical_items(&self, &head, 0) &&
           cursor_left(&self) == 0;
}
