/* What editors and web pages do to the text of a YAML file. */
#pragma once

#include "common/buffer.h"

/* What pasting has done to the line, which libyaml's own words would not lead a reader to. NULL for nothing. */
const char *yaml_paste_mishap(bytes_t text, size_t line_index);

/* Turns the tabs before each line's first word into spaces. Returns the first line that had one, or 0. */
size_t yaml_expand_indents(bytes_t text, size_t width, buffer_t *out);
