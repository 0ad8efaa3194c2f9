/* Quotes words for a shell. */
#pragma once

#include <muster/buffer.h>

void shell_add_word(buffer_t *out, const char *word);

/* Appends each after a space. NULL ends them. */
void shell_add_words(buffer_t *out, const char *const *words);
