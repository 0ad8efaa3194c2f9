/* A role in another language, whose interpreter shares a process with Muster. */
#pragma once

#include <muster/agent.h>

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
    void (*close_group)(void *group);
    void *(*open_agent)(void *group, const char *name, problem_t *problem);
    void (*close_agent)(void *agent);

    bool (*play)(void *agent, muster_script_turn_t *turn, problem_t *problem);

    /* In an agent's own process, before answers leave it. A failure keeps them back. */
    bool (*check)(const muster_role_t *role, problem_t *problem);

    /* Outside calls; a role that makes none leaves these out. open_call() runs on the thread that plays turns, with the
     * agent's committed memory, which lasts only as long as it does. NULL fails the call with that text. */
    void *(*open_call)(void *agent, const value_t *memory, const char *key, problem_t *problem);

    /* Runs on a worker thread, while turns may be played, and may outlast its agent. It sets `value`, or returns false
     * and sets `type` and `text`. All three may point into `arena`. */
    bool (*run_call)(void *call, arena_t *arena, value_t *value, const char **type, const char **text);

    /* On any thread, whether or not the call has run. */
    void (*close_call)(void *call);

    /* Runs `block`, in which the thread that plays turns waits for calls. An interpreter lets go of its lock here. */
    void (*wait)(void (*block)(void *), void *context);
} muster_script_t;
