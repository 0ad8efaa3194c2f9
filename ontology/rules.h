/* The rules of a type, each with the text of its error. Values (conform.h), MessagePack (unpack.h) and structs
 * (content.h) are all checked by these, so that one mistake earns the same words in whichever form it arrives. */
#pragma once

#include "common/text.h"
#include "common/value_checks.h"

#include <muster/type.h>

enum {
    ENCODING_MAX_DEPTH = 32,   /* of lists and maps within one another, in any MessagePack */
    RULES_MAX_FILLED = 250000, /* absent fields and their defaults' parts, or a list of `{}` could fill the memory */
    RULES_BYTES_PER_FILL = 64, /* of text or of a struct that count as one more of those */
};

/* The first broken rule of a check. Its path is gathered as the check unwinds, so a check that passes pays nothing. */
typedef struct {
    problem_t *problem;
    bool is_malformed; /* the encoding is at fault, whatever the type; such an error has no path */
    size_t step_count;
    struct {
        bytes_t key; /* with NULL data for a list's item */
        size_t index;
    } steps[ENCODING_MAX_DEPTH + 1];
} rejection_t;

static inline void rejection_begin(rejection_t *self, problem_t *problem)
{
    self->problem = problem;
    self->is_malformed = false;
    self->step_count = 0;
}

/* Every function that is declared with this returns false. */
#define REJECTS __attribute__((cold)) bool

/* These add the step that led to the mistake, from the innermost outwards. */
REJECTS rejection_under_key(rejection_t *self, const value_t *key);
REJECTS rejection_under_index(rejection_t *self, size_t index);

/* Puts the path before the problem's text, starting from `place`, which may be "". */
REJECTS rejection_finish(rejection_t *self, const char *place);

REJECTS reject_malformed(rejection_t *self, const char *cause);
REJECTS reject_trailing_bytes(rejection_t *self);
REJECTS reject_count(rejection_t *self);
REJECTS reject_encoding_depth(rejection_t *self);
REJECTS reject_invalid_text(rejection_t *self);
REJECTS reject_key_kind(rejection_t *self);
REJECTS reject_repeated_key(rejection_t *self, bytes_t key);

/* `found` is not of the type's kind, or is no name, no word of the enum or no finite number. Its text need not be
 * terminated, and of a list or map only the kind is read. */
REJECTS reject_kind(rejection_t *self, const type_t *type, const value_t *found);
REJECTS reject_as_not(rejection_t *self, const char *expected, const value_t *found);
REJECTS reject_number(rejection_t *self, const value_t *found);
REJECTS reject_name(rejection_t *self, const value_t *found);
REJECTS reject_range(rejection_t *self, const type_t *type, double number);
REJECTS reject_depth(rejection_t *self);
REJECTS reject_unknown_key(rejection_t *self, const type_t *record, const value_t *key);
REJECTS reject_repeated_field(rejection_t *self, const field_t *field);
REJECTS reject_missing(rejection_t *self, const field_t *field);
REJECTS reject_too_many_defaults(rejection_t *self);

/* Takes four bytes from each place. Some byte of the result has its top bit set unless all eight are from 1 to 127. */
static inline uint64_t rule_flag_bytes(const char *bytes, const char *other_half)
{
    uint32_t halves[2];
    memcpy(&halves[0], bytes, sizeof *halves);
    memcpy(&halves[1], other_half, sizeof *halves);
    uint64_t word = (uint64_t)halves[1] << 32 | halves[0];
    return word | (word - 0x0101010101010101U);
}

/* text_is_valid(), without the call for ASCII. */
__attribute__((always_inline)) static inline bool rule_is_text(bytes_t text)
{
    const char *end = text.data + text.size;
    uint64_t flags = 0;
    if (text.size >= 8) {
        flags = rule_flag_bytes(end - 8, end - 4);
        for (const char *at = text.data; end - at > 8; at += 8) {
            flags |= rule_flag_bytes(at, at + 4);
        }
    } else if (text.size >= 4) {
        flags = rule_flag_bytes(text.data, end - 4);
    } else if (text.size > 0) {
        flags = text.data[0] > 0 && text.data[text.size / 2] > 0 && end[-1] > 0 ? 0 : UINT64_MAX;
    }
    return (flags & 0x8080808080808080U) == 0 || text_is_valid(text);
}

/* For a number, or for the length of a string, bytes, a list or a map. */
static inline bool rule_in_range(const type_t *type, double number)
{
    return number >= type->min && number <= type->max;
}

/* Not every language can tell 1 from 1.0, or a string from bytes. Gives `found` in the kind that the type wants. */
static inline value_t rule_read_as(const type_t *type, value_t found)
{
    if (type->kind == TYPE_INT && value_is_whole_real(&found)) {
        return value_int((int64_t)found.real);
    }
    found.kind = type->kind == TYPE_BYTES && found.kind == VALUE_STRING ? VALUE_BYTES : found.kind;
    return found;
}

/* Whether a value that a program sent is a file. */
static inline bool rule_is_file(const value_t *value)
{
    const value_t *content = value_get(value, "content");
    return value_text_or(value_get(value, "path"), NULL) && content && content->kind == VALUE_BYTES;
}

/* Whether a value with no type may have a list or a map `depth` levels below the root of its content. */
static inline bool rule_may_nest(int depth)
{
    return depth < TYPE_MAX_DEPTH;
}

/* The part of rule_may_be_absent() for a field that has a default. */
bool rule_charge_default(rejection_t *self, const field_t *field, long *budget);

/* Whether `field` may be left out. What takes its place is charged to `budget`, which starts at RULES_MAX_FILLED. */
static inline bool rule_may_be_absent(rejection_t *self, const field_t *field, long *budget)
{
    *budget -= (long)(field->type->size / RULES_BYTES_PER_FILL);
    if (field->fallback) {
        return rule_charge_default(self, field, budget);
    }
    return --*budget < 0 ? reject_too_many_defaults(self) : field->optional || reject_missing(self, field);
}
