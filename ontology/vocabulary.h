/* Reads an ontology file; docs/ontology.md describes the format. */
#pragma once

#include "ontology/ontology.h"

enum {
    VOCABULARY_VERSION = 1,
    VOCABULARY_MAX_TYPES = 1000,
    VOCABULARY_MAX_FIELDS = 200,  /* of one concept; also the words of one enum */
    VOCABULARY_MAX_VALUES = 5000, /* in one concept, with its parts and their defaults spelt out */
};

/* The file may use the types of `known`, and may not define them again. The result lives in `arena`, and lists a
 * concept after those that it uses. Each type is laid out as its generated struct would be. */
const vocabulary_t *vocabulary_read(arena_t *arena, file_t file, const ontology_t *known, problem_t *problem);
