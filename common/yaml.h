/* The one strict YAML reader. Every value keeps its file and line. Repeated keys, keys that are not scalars, unknown
 * tags and second documents are errors; anchors, aliases, `<<` merges and the tags of YAML's core schema work. Only
 * true and false are booleans.
 *
 * The tag `!include PATH` stands for the value in another file. The path starts from the folder of the file that names
 * it, or from the working directory in a flag. */
#pragma once

#include <muster/value.h>

enum {
    YAML_MAX_BYTES = 4 << 20,
    YAML_MAX_DEPTH = 20,
    YAML_MAX_VALUES = 500000,       /* with aliases expanded */
    YAML_MAX_TEXT_BYTES = 16 << 20, /* likewise */
    YAML_MAX_INCLUDES = 64,         /* different files */
};

/* Reads a file's bytes as they were saved (see text_decode), indented with spaces or tabs. They may have come from
 * anywhere, so they cannot include a file. */
bool yaml_read(arena_t *arena, bytes_t saved, const char *file, value_t *out, problem_t *problem);

bool yaml_read_file(arena_t *arena, const char *path, value_t *out, problem_t *problem);

/* Reads a value given on the command line. Errors name `flag` where they would name a file and line. */
bool yaml_read_flag(arena_t *arena, const char *text, const char *flag, value_t *out, problem_t *problem);
