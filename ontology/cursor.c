#include "ontology/cursor.h"

#include "ontology/structs.h"

typedef enum { TAKEN, CUT_SHORT, TOO_MANY_ITEMS, TOO_LARGE, EXTENSION, INVALID_TAG } outcome_t;

/* A big-endian number of 1, 2, 4 or 8 bytes. */
CURSOR_TAKE take_bits(cursor_t *self, size_t size, uint64_t *out)
{
    if (cursor_left(self) < size) {
        return false;
    }
    *out = 0;
    for (size_t i = 0; i < size; i++) {
        *out = *out << 8 | *self->next++;
    }
    return true;
}

/* Each item of a list or map takes a byte at least, so one test bounds every kind of length. */
static inline outcome_t take_sized(cursor_t *self, value_kind_t kind, uint64_t count, value_t *out)
{
    bool is_text = kind == VALUE_STRING || kind == VALUE_BYTES;
    if (count > cursor_left(self)) {
        return is_text ? CUT_SHORT : TOO_MANY_ITEMS;
    }
    *out = (value_t){kind, (uint32_t)count, .text = is_text ? (const char *)self->next : NULL};
    self->next += is_text ? count : 0;
    return TAKEN;
}

static inline outcome_t take_length(cursor_t *self, value_kind_t kind, size_t size, value_t *out)
{
    uint64_t count = 0;
    return take_bits(self, size, &count) ? take_sized(self, kind, count, out) : CUT_SHORT;
}

static inline outcome_t take_number(cursor_t *self, unsigned tag, value_t *out)
{
    size_t size = (size_t)1 << (tag & 3);
    uint64_t bits = 0;
    if (!take_bits(self, size, &bits)) {
        return CUT_SHORT;
    }
    if (tag == TAG_FLOAT) {
        float real = 0;
        memcpy(&real, &(uint32_t){(uint32_t)bits}, sizeof real);
        *out = value_real(real);
        return TAKEN;
    }
    uint64_t sign = tag >= TAG_INT8 ? UINT64_C(1) << ((8U << (tag & 3)) - 1) : 0;
    *out = value_int((int64_t)((bits ^ sign) - sign));
    return sign || bits <= INT64_MAX ? TAKEN : TOO_LARGE;
}

__attribute__((always_inline)) static inline outcome_t take(cursor_t *self, value_t *out)
{
    if (self->next == self->end) {
        return CUT_SHORT;
    }
    unsigned tag = *self->next;
    if (tag == TAG_DOUBLE) {
        *out = value_real(0);
        return cursor_take_double(self, &out->real) ? TAKEN : CUT_SHORT;
    }
    self->next++;
    if (tag >= TAG_SHORT_STRING && tag < TAG_NIL) {
        return take_sized(self, VALUE_STRING, tag - TAG_SHORT_STRING, out);
    }
    if (tag < TAG_SHORT_MAP || tag >= TAG_NEGATIVE) {
        *out = value_int(tag < TAG_SHORT_MAP ? tag : (int64_t)tag - 0x100);
        return TAKEN;
    }
    if (tag < TAG_SHORT_STRING) {
        return take_sized(self, tag < TAG_SHORT_LIST ? VALUE_MAP : VALUE_LIST, tag % SHORT_LIST_LIMIT, out);
    }
    if (tag <= TAG_TRUE) {
        *out = tag == TAG_NIL ? (value_t){0} : value_bool(tag == TAG_TRUE);
        return tag == TAG_UNUSED ? INVALID_TAG : TAKEN;
    }
    if (tag >= TAG_FLOAT && tag <= TAG_INT64) {
        return take_number(self, tag, out);
    }
    if (tag <= TAG_BYTES32) {
        return take_length(self, VALUE_BYTES, (size_t)1 << (tag - TAG_BYTES8), out);
    }
    if (tag >= TAG_LIST16) {
        return take_length(self, tag < TAG_MAP16 ? VALUE_LIST : VALUE_MAP, (size_t)2 << (tag & 1), out);
    }
    return tag >= TAG_STRING8 ? take_length(self, VALUE_STRING, (size_t)1 << (tag - TAG_STRING8), out) : EXTENSION;
}

bool cursor_take(cursor_t *self, value_t *out)
{
    cursor_t rest = *self;
    if (take(&rest, out) != TAKEN) {
        return false;
    }
    self->next = rest.next;
    return true;
}

bool cursor_reject(cursor_t self, rejection_t *rejection)
{
    switch (take(&self, &(value_t){0})) {
    case TOO_MANY_ITEMS:
        return reject_count(rejection);
    case TOO_LARGE:
        return reject_malformed(rejection, "an integer is beyond 63 bits");
    case EXTENSION:
        return reject_malformed(rejection, "extension types are not allowed");
    case INVALID_TAG:
        return reject_malformed(rejection, "an invalid byte");
    default:
        return reject_malformed(rejection, "it is cut short");
    }
}

bool cursor_skip(cursor_t *self)
{
    cursor_t rest = *self;
    value_t piece;
    for (size_t left = 1; left > 0; left += value_child_count(&piece) - 1) {
        self->next = rest.next;
        if (take(&rest, &piece) != TAKEN) {
            return false;
        }
    }
    self->next = rest.next;
    return true;
}

uint64_t cursor_count_values(bytes_t encoded)
{
    uint64_t values = 0;
    value_t piece;
    for (cursor_t self = cursor_over(encoded); cursor_left(&self) > 0; values += value_child_count(&piece)) {
        if (take(&self, &piece) != TAKEN) {
            return encoded.size; /* the decoder's own bound */
        }
    }
    return values;
}
