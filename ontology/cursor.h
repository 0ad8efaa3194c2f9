/* The one parser of MessagePack. It reads a piece at a time and builds no tree, which msgpack-c does not offer. A piece
 * is a scalar, or the head of a list or a map. */
#pragma once

#include "ontology/rules.h"
#include "ontology/tags.h"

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

#define CURSOR_TAKE __attribute__((always_inline)) static inline bool

/* Each of these takes one common form of a piece, and takes nothing if anything else comes next. */

CURSOR_TAKE cursor_take_tag(cursor_t *self, size_t tag)
{
    if (self->next == self->end || *self->next != tag) {
        return false;
    }
    self->next++;
    return true;
}

CURSOR_TAKE cursor_take_double(cursor_t *self, double *out)
{
    uint64_t bits = 0;
    if (cursor_left(self) <= sizeof bits || *self->next != TAG_DOUBLE) {
        return false;
    }
    memcpy(&bits, self->next + 1, sizeof bits);
    bits = be64toh(bits);
    memcpy(out, &bits, sizeof bits);
    self->next += 1 + sizeof bits;
    return true;
}

/* One that is not negative, and has at most 32 bits. */
CURSOR_TAKE cursor_take_natural(cursor_t *self, int64_t *out)
{
    const unsigned char *at = self->next;
    if (at != self->end && *at < TAG_SHORT_MAP) {
        *out = *self->next++;
        return true;
    }
    uint32_t bits = 0;
    if (cursor_left(self) <= sizeof bits || *at < TAG_UINT8 || *at > TAG_UINT32) {
        return false;
    }
    unsigned size = 1U << (*at - TAG_UINT8);
    memcpy(&bits, at + 1, sizeof bits);
    *out = be32toh(bits) >> (32 - 8 * size);
    self->next += 1 + size;
    return true;
}

CURSOR_TAKE cursor_take_bool(cursor_t *self, bool *out)
{
    if (self->next == self->end || (*self->next | 1) != TAG_TRUE) {
        return false;
    }
    *out = *self->next++ == TAG_TRUE;
    return true;
}

CURSOR_TAKE cursor_take_short_string(cursor_t *self, bytes_t *out)
{
    size_t size = self->next == self->end ? SIZE_MAX : (size_t)*self->next - TAG_SHORT_STRING;
    if (size >= SHORT_STRING_LIMIT || size >= cursor_left(self)) {
        return false;
    }
    *out = (bytes_t){(const char *)self->next + 1, size};
    self->next += 1 + size;
    return true;
}

/* One of up to 255 bytes, with the shortest head. */
CURSOR_TAKE cursor_take_string(cursor_t *self, bytes_t *out)
{
    if (cursor_take_short_string(self, out)) {
        return true;
    }
    size_t size = cursor_left(self) > 2 && self->next[0] == TAG_STRING8 ? self->next[1] : 0;
    if (size < SHORT_STRING_LIMIT || size > cursor_left(self) - 2) {
        return false;
    }
    *out = (bytes_t){(const char *)self->next + 2, size};
    self->next += 2 + size;
    return true;
}

/* The head of a list or a map with few items, by the first of its tags. */
CURSOR_TAKE cursor_take_short_head(cursor_t *self, size_t first_tag, size_t *count)
{
    *count = self->next == self->end ? SIZE_MAX : *self->next - first_tag;
    if (*count >= SHORT_LIST_LIMIT || *count >= cursor_left(self)) {
        return false;
    }
    self->next++;
    return true;
}

/* memcmp(), without the call for up to 16 bytes: two comparisons that overlap cover each size. */
CURSOR_TAKE bytes_are_same(const char *a, const char *b, size_t size)
{
    if (size >= 8) {
        return size > 16 ? memcmp(a, b, size) == 0 : memcmp(a, b, 8) == 0 && memcmp(a + size - 8, b + size - 8, 8) == 0;
    }
    if (size >= 4) {
        return memcmp(a, b, 4) == 0 && memcmp(a + size - 4, b + size - 4, 4) == 0;
    }
    return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

/* Takes `word` if it comes next as a short string. */
CURSOR_TAKE cursor_take_word(cursor_t *self, const char *word, size_t size)
{
    if (cursor_left(self) <= size || size >= SHORT_STRING_LIMIT || *self->next != TAG_SHORT_STRING + size ||
        !bytes_are_same((const char *)self->next + 1, word, size)) {
        return false;
    }
    self->next += 1 + size;
    return true;
}

/* Reads any piece. A string is neither terminated nor checked, and a list or a map has its count but no `items`. If
 * the piece is malformed, it takes nothing. */
bool cursor_take(cursor_t *self, value_t *out);

/* Says why cursor_take() fails here. */
REJECTS cursor_reject(cursor_t self, rejection_t *rejection);

/* Skips one whole value without checking its strings or keys. It stops at a malformed piece. */
bool cursor_skip(cursor_t *self);

/* At least as many items, keys and values as codec_decode() would allocate for these bytes. */
uint64_t cursor_count_values(bytes_t encoded);
