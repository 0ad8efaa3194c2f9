/* Text-level fixes around libyaml, for what editors, web pages and JSON writers put into files. */
#pragma once

#include <muster/buffer.h>

/* A clearer error than libyaml's for a common copy-and-paste mistake at that line, or NULL. */
const char *yaml_paste_error(bytes_t text, size_t line_index);

/* Turns the tabs before each line's first word into spaces. Returns the first line that had one, or 0. */
size_t yaml_expand_indents(bytes_t text, size_t width, buffer_t *out);

/* JSON spells a character beyond U+FFFF as two escapes, as in "\ud83d\ude00", and libyaml refuses both. This hides each
 * behind `\0`, the escape of a character that no text may hold. */
void yaml_hide_surrogates(bytes_t text, buffer_t *out);

/* Undoes that in a scalar that libyaml has read, in place, and returns its new size. Within double quotes a pair
 * becomes its character, and half of one leaves a zero. Elsewhere a backslash means nothing, and all is as written. */
size_t yaml_restore_surrogates(char *scalar, size_t size, bool is_double_quoted);
