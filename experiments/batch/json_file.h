/* The JSON files of a folder of results. */
#pragma once

#include <muster/problem.h>
#include <muster/type.h>

/* Reads any version up to `newest`. NULL on failure. */
const void *json_file_read(arena_t *arena, const char *path, const type_t *type, int newest, problem_t *problem);

bool json_file_write(const char *path, content_t content, problem_t *problem);
