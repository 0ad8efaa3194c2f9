/* Checks, hashes and copies a content as a struct, so that a message within one process is never encoded. */
#pragma once

#include <muster/type.h>

/* What one walk over a content finds. None of it but `copy_size` depends on addresses, padding or the processor. */
typedef struct {
    uint64_t hash;       /* differs whenever the encoded content would */
    size_t encoded_size; /* exactly what codec_encode_content() appends */
    size_t value_count;  /* its items and its fields, also the absent ones, and one more for each 64 bytes of text */
    size_t copy_size;    /* the room that content_copy() needs */
} content_facts_t;

content_facts_t content_measure(content_t content);

/* The same, and the validator: false unless the content keeps every rule of its type. An error names the field,
 * starting from `place`, in the words that the encoded content would earn. The message around it counts as one
 * level of nesting. `out` may be NULL. */
bool content_check(content_t content, const char *place, content_facts_t *out, problem_t *problem);

/* The validator for a part of a snapshot or a trace, which unlike a message may have any number of absent fields. */
bool content_check_stored(content_t content, const char *place, problem_t *problem);

/* Copies the struct, and all that it points at, into `room`, which is aligned to 8 bytes. The copy begins there. It is
 * what a reader of the encoded content would get: a NULL string becomes "", and an absent field is zero. */
void content_copy(content_t content, void *room);

/* The same, into an arena. */
content_t content_clone(arena_t *arena, content_t content);

/* Whether a struct of one type can be read as one of the other, and means the same. Ranges and defaults may differ. */
bool type_has_same_layout(const type_t *self, const type_t *other);
