/* Text for terminals, and numbers to and from text. */
#pragma once

#include <muster/buffer.h>
#include <muster/export.h>
#include <stdint.h>

/* Appends `text` with control characters, direction overrides and invalid bytes spelt as escapes. */
void text_add_printable(buffer_t *out, bytes_t text) MUSTER_PREFIXED(text_add_printable);

/* Reads the whole of `text` as one decimal integer. */
bool text_to_int(const char *text, int64_t *out) MUSTER_PREFIXED(text_to_int);

/* Appends the shortest decimal that reads back as `number`. */
void text_add_real(buffer_t *out, double number) MUSTER_PREFIXED(text_add_real);
