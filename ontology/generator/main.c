/* muster-concepts FOLDER FILE...: writes the C header and source of the last ontology file into FOLDER. The files
 * before it are those whose concepts it uses. */
#include "common/file.h"
#include "common/yaml.h"
#include "emit.h"
#include "ontology/vocabulary.h"

#include <stdio.h>

static bool read_all(arena_t *arena, char **paths, ontology_t *ontology, problem_t *problem)
{
    buffer_t saved = {0};
    const vocabulary_t *vocabulary = NULL;
    for (; *paths; paths++) {
        vocabulary = file_read(*paths, YAML_MAX_BYTES, &saved, problem)
                         ? vocabulary_read(arena, (file_t){*paths, buffer_bytes(&saved)}, ontology, problem)
                         : NULL;
        if (!vocabulary) {
            break;
        }
        ontology_add(ontology, arena, vocabulary);
    }
    buffer_release(&saved);
    return vocabulary != NULL;
}

static bool write_both(arena_t *arena, const char *folder, const char *path, const ontology_t *ontology,
                       problem_t *problem)
{
    emitter_t emitter = {arena, ontology, ontology->vocabularies[ontology->count - 1], {0}, 0};
    if (!check_c_names(&emitter, path, problem)) {
        return false;
    }
    const char *base = path_join(arena, folder, emitter.vocabulary->name);
    emit_header(&emitter);
    bool written = file_replace(arena_format(arena, "%s.h", base), buffer_bytes(&emitter.out), FILE_SCRATCH, problem);
    buffer_clear(&emitter.out);
    emit_source(&emitter);
    written =
        written && file_replace(arena_format(arena, "%s.c", base), buffer_bytes(&emitter.out), FILE_SCRATCH, problem);
    buffer_release(&emitter.out);
    return written;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: muster-concepts FOLDER FILE...\n", stderr);
        return 2;
    }
    arena_t arena = {0};
    ontology_t ontology = {0};
    problem_t problem;
    bool done = read_all(&arena, argv + 2, &ontology, &problem) &&
                write_both(&arena, argv[1], argv[argc - 1], &ontology, &problem);
    if (!done) {
        fprintf(stderr, "%s\n", problem.text);
    }
    arena_release(&arena);
    return done ? 0 : 2;
}
