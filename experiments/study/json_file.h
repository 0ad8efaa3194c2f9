/* The JSON files of a study's folder. */
#pragma once

#include <muster/problem.h>
#include <muster/type.h>

/* Reads any version up to the present one. NULL on failure. */
const void *json_file_read(arena_t *arena, const char *path, const type_t *type, problem_t *problem);

bool json_file_write(const char *path, content_t content, problem_t *problem);
