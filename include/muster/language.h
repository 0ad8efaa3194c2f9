/* What it takes to write worlds and roles in another language, whose interpreter shares a process with Muster. The
 * Python package is built on it. */
#pragma once

#include <muster/script.h>
#include <muster/world.h>

/* Finds the worlds and the roles that are no shared libraries. What it returns must outlive the engine. */
typedef struct muster_language {
    void *context; /* the first argument of each function */

    /* The world of a model: a scenario's `plugin`, or a file in place of a scenario, whose name ends in ".py". */
    const world_t *(*load_world)(void *context, const char *path, problem_t *problem);

    /* The role that plays an entry whose command would run in `folder`. If it has none, it gives NULL and leaves
     * `problem` empty. */
    const muster_role_t *(*find_role)(void *context, const agent_entry_t *entry, const char *folder, int64_t seed,
                                      problem_t *problem);
} muster_language_t;

/* Lays out the concepts of an ontology file in `arena`, which must also keep the file. It may use the core's. */
MUSTER_API const vocabulary_t *muster_read_vocabulary(arena_t *arena, file_t file, problem_t *problem);

/* The folder that Muster is installed in, which has bin/muster. */
MUSTER_API const char *muster_prefix(arena_t *arena);

/* The environment program's main(), for an interpreter that is to host a model under `muster run`. It is not in
 * libmuster, but in libexec/muster/environment.so. */
MUSTER_API int muster_environment_main(int argc, char **argv, const muster_language_t *language);
