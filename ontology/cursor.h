/* A pull parser for MessagePack, which msgpack-c does not offer: it reads one item at a time and builds no tree. */
#pragma once

#include <endian.h>
#include <muster/value.h>

typedef struct {
    const unsigned char *next;
    const unsigned char *end;
} cursor_t;

static inline cursor_t cursor_over(bytes_t bytes)
{
    return (cursor_t){(const unsigned char *)bytes.data, (const unsigned char *)bytes.data + bytes.size};
}

static inline size_t cursor_left(const cursor_t *self)
{
    return (size_t)(self->end - self->next);
}

static inline bytes_t bytes_between(const void *start, const void *end)
{
    return (bytes_t){start, (size_t)((const char *)end - (const char *)start)};
}

/* Skips `expected` if exactly those bytes come next. */
static inline bool cursor_take_these(cursor_t *self, bytes_t expected)
{
    if (cursor_left(self) < expected.size || memcmp(self->next, expected.data, expected.size) != 0) {
        return false;
    }
    self->next += expected.size;
    return true;
}

/* A big-endian number of 1, 2, 4 or 8 bytes. */
static inline bool cursor_take_bits(cursor_t *self, size_t size, uint64_t *out)
{
    if (cursor_left(self) < size) {
        return false;
    }
    uint64_t bits = 0;
    if (cursor_left(self) >= sizeof bits) {
        memcpy(&bits, self->next, sizeof bits);
        bits = be64toh(bits) >> (64 - 8 * size);
    } else {
        for (size_t i = 0; i < size; i++) {
            bits = bits << 8 | self->next[i];
        }
    }
    *out = bits;
    self->next += size;
    return true;
}

/* Each item of a list or map takes a byte at least, so one test bounds every kind of length. */
static inline bool cursor_take_sized(cursor_t *self, value_kind_t kind, uint64_t count, value_t *out)
{
    if (count > cursor_left(self)) {
        return false;
    }
    out->kind = kind;
    out->count = (uint32_t)count;
    out->text = (const char *)self->next;
    self->next += kind == VALUE_STRING || kind == VALUE_BYTES ? count : 0;
    return true;
}

/* The slow path of cursor_take(), for the less common tags. */
bool cursor_take_rare(cursor_t *self, unsigned tag, value_t *out);

/* Reads a scalar, or the header of a list or map, whose items follow. A string is neither terminated nor checked. False
 * at the end, and for an extension type or an integer beyond 63 bits. */
__attribute__((always_inline)) static inline bool cursor_take(cursor_t *self, value_t *out)
{
    if (self->next == self->end) {
        return false;
    }
    unsigned tag = *self->next++;
    if (tag >= 0xA0 && tag < 0xC0) {
        return cursor_take_sized(self, VALUE_STRING, tag - 0xA0, out);
    }
    if (tag == 0xCB) {
        uint64_t bits = 0;
        bool whole = cursor_take_bits(self, sizeof bits, &bits);
        out->kind = VALUE_REAL;
        memcpy(&out->real, &bits, sizeof bits);
        return whole;
    }
    if (tag < 0x80) {
        out->kind = VALUE_INT;
        out->integer = tag;
        return true;
    }
    return tag < 0xA0 ? cursor_take_sized(self, tag < 0x90 ? VALUE_MAP : VALUE_LIST, tag & 0xF, out)
                      : cursor_take_rare(self, tag, out);
}

/* Skips the items of the list or map whose header has just been read. */
bool cursor_skip_items(cursor_t *self, const value_t *head);

/* At least as many items, keys and values as codec_decode() would allocate for these bytes. */
uint64_t cursor_count_values(bytes_t encoded);

/* Whether these bytes are one map, encoded exactly as codec_encode() would, that codec_decode() and conform_untyped()
 * both accept. It is a fast check, and also returns false for a map that is very deep or has very many keys. */
bool cursor_finds_canonical_map(bytes_t encoded);
