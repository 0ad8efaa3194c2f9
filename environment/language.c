#include <muster/language.h>

#include "common/file.h"
#include "common/yaml.h"
#include "ontology/content.h"
#include "ontology/vocabulary.h"

const vocabulary_t *muster_read_vocabulary(arena_t *arena, file_t file, problem_t *problem)
{
    ontology_t known = {0};
    ontology_add(&known, arena, &core_vocabulary);
    return vocabulary_read(arena, file, &known, problem);
}

bool muster_check_content(content_t content, problem_t *problem)
{
    return content_check(content, content.type->name, NULL, problem);
}

bool muster_read_value(arena_t *arena, const char *text, const char *source, value_t *out, problem_t *problem)
{
    return yaml_read_flag(arena, text, arena_string(arena, source), out, problem);
}

const char *muster_prefix(arena_t *arena)
{
    return path_of_install(arena);
}
