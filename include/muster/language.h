/* What it takes to write worlds and roles in another language, whose interpreter shares a process with Muster. The
 * Python package is built on it. */
#pragma once

#include <muster/agent.h>
#include <muster/world.h>

/* One whole turn of a scripted role. All that it points at lasts for the turn. */
typedef struct {
    int64_t tick;
    int64_t round;
    uint64_t key; /* of its random numbers */
    bool is_first;
    const message_t *inbox; /* read each content with message_fields() */
    size_t inbox_count;
    value_t memory; /* a map */
    arena_t *arena;

    /* Copies a draft, which has either a `content`, or a `subject` and `fields`. */
    void (*send)(void *context, const message_t *draft);
    void *context;

    /* The role sets these, and may replace `memory`. */
    bool has_new_memory;
    bool has_wake;
    int64_t wake;
} muster_script_turn_t;

/* The `script` of a role's table, whose other members are then left out. The library still speaks the protocol, and
 * keeps the memory. A function that fails may leave `problem` empty, if it has reported the cause itself. */
typedef struct muster_script {
    /* Takes the concepts as `muster ontology --json` lists them: before the first welcome, and when they may have
     * changed. */
    bool (*learn)(const muster_role_t *role, const value_t *concepts, problem_t *problem);

    /* What the agents of one welcome share, and what each of them has for itself. NULL is failure. */
    void *(*open_group)(const muster_role_t *role, const wire_welcome_t *welcome, problem_t *problem);
    void *(*open_agent)(void *group, const char *name, problem_t *problem);
    void (*close)(void *group_or_agent);

    bool (*play)(void *agent, muster_script_turn_t *turn, problem_t *problem);
} muster_script_t;

/* Finds the worlds and the roles that are no shared libraries. What it returns must outlive the engine. */
typedef struct muster_language {
    void *context; /* the first argument of each function */

    /* The world of a model: a scenario's `plugin`, or a file in place of a scenario, whose name ends in ".py". */
    const world_t *(*load_world)(void *context, const char *path, problem_t *problem);

    /* The role that plays an entry whose command would run in `folder`. If it has none, it gives NULL and leaves
     * `problem` empty. */
    const muster_role_t *(*find_role)(void *context, const agent_entry_t *entry, const char *folder,
                                      problem_t *problem);
} muster_language_t;

/* Lays out the concepts of an ontology file in `arena`, which must also keep the file. It may use the core's. */
MUSTER_API const vocabulary_t *muster_read_vocabulary(arena_t *arena, file_t file, problem_t *problem);

/* Whether a struct keeps every rule of its type, as a message must. */
MUSTER_API bool muster_check_content(content_t content, problem_t *problem);

/* Reads one value from YAML or JSON. Its origins name `source`. */
MUSTER_API bool muster_read_value(arena_t *arena, const char *text, const char *source, value_t *out,
                                  problem_t *problem);

/* The folder that Muster is installed in, which has bin/muster. */
MUSTER_API const char *muster_prefix(arena_t *arena);
