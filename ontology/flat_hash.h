/* Hashes a stream of numbers and strings in a fixed amount of memory. Each becomes little-endian words of 64 bits, and
 * whenever the buffer is full, its XXH3 takes its place. */
#pragma once

#include <endian.h>
#include <muster/buffer.h>
#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FLAT_WORDS = 256,
    FLAT_COPIED_BYTES = 128, /* anything longer is hashed where it lies */
    FLAT_PIECE_WORDS = 1024,
};

typedef struct {
    uint64_t *next;
    uint64_t words[FLAT_WORDS];
} flat_hash_t;

static inline void flat_begin(flat_hash_t *self)
{
    self->next = self->words;
}

static inline uint64_t flat_finish(const flat_hash_t *self)
{
    return XXH3_64bits(self->words, (size_t)(self->next - self->words) * sizeof(uint64_t));
}

__attribute__((noinline)) static void flat_fold(flat_hash_t *self)
{
    self->words[0] = htole64(flat_finish(self));
    self->next = self->words + 1;
}

static inline uint64_t *flat_extend(flat_hash_t *self, size_t count)
{
    if (self->next > self->words + FLAT_WORDS - count) {
        flat_fold(self);
    }
    self->next += count;
    return self->next - count;
}

static inline void flat_add(flat_hash_t *self, uint64_t word)
{
    *flat_extend(self, 1) = htole64(word);
}

static inline void flat_add_real(flat_hash_t *self, double real)
{
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    flat_add(self, bits);
}

static inline void flat_add_bytes(flat_hash_t *self, bytes_t bytes)
{
    if (bytes.size > FLAT_COPIED_BYTES) {
        flat_add(self, bytes.size);
        flat_add(self, XXH3_64bits(bytes.data, bytes.size));
        return;
    }
    size_t last = bytes.size / sizeof(uint64_t); /* counting a byte for the length */
    uint64_t *room = flat_extend(self, last + 1);
    room[last] = 0;
    *(unsigned char *)room = (unsigned char)bytes.size;
    /* In steps, since GCC would turn one memcpy() of a bounded size into a slow string instruction. */
    size_t copied = 0;
    for (; bytes.size - copied > 16; copied += 16) {
        memcpy((char *)room + 1 + copied, bytes.data + copied, 16);
    }
    bytes_copy_short((char *)room + 1 + copied, bytes.size ? bytes.data + copied : "", bytes.size - copied);
}

/* An array of int64_t or double, or of both. */
static inline void flat_add_numbers(flat_hash_t *self, const char *numbers, size_t count)
{
    for (size_t left = count; left > 0;) {
        size_t piece = left < FLAT_PIECE_WORDS ? left : FLAT_PIECE_WORDS;
        const void *words = numbers + (count - left) * sizeof(uint64_t);
#if __BYTE_ORDER != __LITTLE_ENDIAN
        uint64_t swapped[FLAT_PIECE_WORDS];
        memcpy(swapped, words, piece * sizeof(uint64_t));
        for (size_t i = 0; i < piece; i++) {
            swapped[i] = htole64(swapped[i]);
        }
        words = swapped;
#endif
        flat_add(self, XXH3_64bits(words, piece * sizeof(uint64_t)));
        left -= piece;
    }
}
