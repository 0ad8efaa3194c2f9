#include <muster/language.h>

#include "common/file.h"
#include "ontology/vocabulary.h"

const vocabulary_t *muster_read_vocabulary(arena_t *arena, file_t file, problem_t *problem)
{
    ontology_t known = {0};
    ontology_add(&known, arena, &core_vocabulary);
    return vocabulary_read(arena, file, &known, problem);
}

const char *muster_prefix(arena_t *arena)
{
    return path_of_install(arena);
}
