/* The engine: a whole run inside the calling program, with function calls in place of processes and sockets. It gives
 * the digest that `muster run` gives. docs/engine.md has an example.
 *
 * Engines share nothing, so a process may have many. Use each from one thread at a time. The engine never prints, and
 * exits only if memory runs out. A function that can fail returns false or NULL, and puts the cause in `problem`. No
 * pointer may be NULL unless its function says so. */
#pragma once

#include <muster/agent.h>
#include <muster/table.h>
#include <muster/world.h>

typedef struct muster_engine muster_engine_t;

/* Says who plays some agents. */
typedef struct {
    const char *agents;        /* a name, "red-*", "role:NAME", "team:NAME" or "all"; NULL ends a list */
    const muster_role_t *role; /* NULL keeps them silent: they answer every turn with nothing */
    bool is_added_later;       /* allows `agents` to match nobody when the run opens */
} muster_engine_player_t;

/* Any member may be left out. The role tables, `world` and `context` must outlive the engine and its forks. */
typedef struct {
    bool has_seed;
    int64_t seed;
    const char *const *changes; /* each PATH=VALUE, as for `muster run --set`; NULL ends them */

    /* An agent is played by the first entry that matches it, or else by its world's role. If it has a command of its
     * own or is external, it needs an entry. */
    const muster_engine_player_t *players;

    const world_t *world;  /* in place of the scenario's plug-in; it must be built for this very version */
    const char *text;      /* the scenario's YAML, in place of what is in its file, which then need not exist */
    bool trust;            /* as `--trust`: opens somebody else's snapshot even if it names a plug-in or a command */
    bool check_invariants; /* as `--check-invariants`: a tick fails if the world's audit does */

    /* Takes what roles write with muster_log(), and the engine's warnings, for which `agent` is NULL. */
    void (*log)(void *context, const char *agent, const char *text);
    void *context;

    /* As `--threads`: the most that may sense and take turns at once, or 0 for one on each processor. The digest does
     * not depend on it, and `log` and the watcher are called only on the caller's thread. */
    size_t threads;

    const struct muster_language *language; /* for worlds and roles in another language; see <muster/language.h> */

    size_t calls;          /* as `--calls`: the most outside calls that run at once, or 0 for 32 */
    double call_timeout_s; /* as `--call-timeout`, or 0 for an hour */

    /* For resuming a trace: as `--at`, and as `--answer` with its ID=VALUE. */
    bool has_at;
    int64_t at;
    const char *answer;
} muster_engine_options_t;

/* muster_engine_open(scenario, options, problem) starts at tick 0. `scenario` is a shipped one's name, or a path.
 * muster_engine_resume(path, options, problem) goes on from a snapshot or a trace, as `muster run --from` does.
 * `options` may be NULL. */
#define muster_engine_open(...) muster_engine_open_sized(__VA_ARGS__, MUSTER_ENGINE_SIZES)
#define muster_engine_resume(...) muster_engine_resume_sized(__VA_ARGS__, MUSTER_ENGINE_SIZES)
#define MUSTER_ENGINE_SIZES sizeof(muster_engine_options_t), sizeof(world_t), &(const muster_sizes_t)MUSTER_SIZES
MUSTER_API muster_engine_t *muster_engine_open_sized(const char *scenario, const muster_engine_options_t *options,
                                                     problem_t *problem, size_t options_size, size_t world_size,
                                                     const muster_sizes_t *sizes);
MUSTER_API muster_engine_t *muster_engine_resume_sized(const char *path, const muster_engine_options_t *options,
                                                       problem_t *problem, size_t options_size, size_t world_size,
                                                       const muster_sizes_t *sizes);

/* An independent copy of the run as it stands, with the same options, no watcher and no recording. The second goes on
 * with other random numbers, as `muster run --from --seed` does. */
MUSTER_API muster_engine_t *muster_engine_fork(const muster_engine_t *self, problem_t *problem);
MUSTER_API muster_engine_t *muster_engine_fork_with_seed(const muster_engine_t *self, int64_t seed, problem_t *problem);

/* From now on, writes the trace that `muster run --record` would. It overwrites nothing but another trace. If the file
 * cannot be written later on, the run fails. */
MUSTER_API bool muster_engine_record(muster_engine_t *self, const char *path, problem_t *problem);

/* Completes the trace, if there is one. Closing does so too, but cannot tell of a failure. */
MUSTER_API bool muster_engine_end_recording(muster_engine_t *self, problem_t *problem);

/* Writes a snapshot, as `muster snapshot` does. It overwrites nothing but another snapshot. */
MUSTER_API bool muster_engine_save(const muster_engine_t *self, const char *path, problem_t *problem);

/* Frees the engine, if there is one, and clears the pointer. */
MUSTER_API void muster_engine_close(muster_engine_t **self);

/* Runs so many ticks, or fewer if the world finishes. If a role or the audit fails, the run cannot go on: the engine
 * can then still be read and closed. */
MUSTER_API bool muster_engine_step(muster_engine_t *self, int64_t ticks, problem_t *problem);

/* The next five act between ticks, and return once agents have dealt with any messages that follow. Bad input changes
 * nothing.
 *
 * Applies an event, written as in a scenario but without its tick: "{kill: ann}", "{add: {bob: {role: scout}}}". */
MUSTER_API bool muster_engine_apply(muster_engine_t *self, const char *event, problem_t *problem);

/* The same for an event that is a value already. */
MUSTER_API bool muster_engine_apply_value(muster_engine_t *self, const value_t *event, problem_t *problem);

/* Changes a live setting: "radio.loss=0.3". */
MUSTER_API bool muster_engine_set(muster_engine_t *self, const char *change, problem_t *problem);

/* Sends a message from the user. A watcher sees the replies. */
MUSTER_API bool muster_engine_send(muster_engine_t *self, performative_t performative, const char *receiver,
                                   content_t content, problem_t *problem);

/* Speaks for an agent, usually a silent one. `outbox` is a YAML list of messages, as in the protocol's `done` frame. As
 * in a turn, a message that is ill-typed earns the agent a `not-understood`. */
MUSTER_API bool muster_engine_send_as(muster_engine_t *self, const char *agent, const char *outbox, problem_t *problem);

/* Sees every message once, in the order of the ids; read its content with message_fields(). `notes` is a map that is
 * empty unless it has `lost`, `undelivered` or `rejected`, as in `muster sniff --json`. Both last only for the call.
 * A watcher may read the engine, and is refused if it tries to change or save it. */
typedef void muster_engine_watcher_t(void *context, const message_t *message, const value_t *notes);

/* Replaces the watcher. NULL removes it. */
MUSTER_API void muster_engine_watch(muster_engine_t *self, muster_engine_watcher_t *watcher, void *context);

/* Is asked twenty times a second while the engine waits for outside calls. If it returns true, the function that was
 * waiting fails, and the engine is interrupted: it can be read, closed, or stepped on from there, and the calls go on
 * running. NULL removes it. */
typedef bool muster_engine_interrupter_t(void *context);
MUSTER_API void muster_engine_set_interrupter(muster_engine_t *self, muster_engine_interrupter_t *interrupter,
                                              void *context);
MUSTER_API bool muster_engine_is_interrupted(const muster_engine_t *self);

/* To make a run with outside calls again: have the first engine keep their outcomes from its start, and the second
 * follow those. That one calls nothing, and must be given the same steps and events. The bytes last until the engine
 * next changes, and are only for this process. */
MUSTER_API void muster_engine_keep_outcomes(muster_engine_t *self);
MUSTER_API bytes_t muster_engine_outcomes(const muster_engine_t *self);
MUSTER_API void muster_engine_follow_outcomes(muster_engine_t *self, bytes_t outcomes);

/* As `calls` in the summary. */
typedef struct {
    int64_t made, failed, open;
} muster_engine_calls_t;
MUSTER_API muster_engine_calls_t muster_engine_calls(const muster_engine_t *self);

/* While it is set, each turn starts from a new configure(), as it does after a crash. If that changes the digest, a
 * role keeps state in its cache. */
MUSTER_API void muster_engine_set_forgetful(muster_engine_t *self, bool is_forgetful);

/* The number of ticks that are complete, and the digest at the end of the last. */
MUSTER_API int64_t muster_engine_tick(const muster_engine_t *self);
MUSTER_API uint64_t muster_engine_digest(const muster_engine_t *self);

/* The tick at which the trace ends that the run was resumed from, or -1 if there is none. */
MUSTER_API int64_t muster_engine_recorded_end(const muster_engine_t *self);

MUSTER_API int64_t muster_engine_message_count(const muster_engine_t *self);
MUSTER_API bool muster_engine_is_finished(const muster_engine_t *self);

/* These return copies in `arena`. The first two are as in the summary of `muster run --json`. The last two are what the
 * viewer would draw: the list of entities, and what stays the same throughout the run. */
MUSTER_API value_t muster_engine_metrics(const muster_engine_t *self, arena_t *arena);
MUSTER_API value_t muster_engine_faults(const muster_engine_t *self, arena_t *arena);
MUSTER_API value_t muster_engine_entities(const muster_engine_t *self, arena_t *arena);
MUSTER_API value_t muster_engine_scenery(const muster_engine_t *self, arena_t *arena);

/* Adds the run as it stands to a table of agents or of metrics. */
MUSTER_API bool muster_engine_add_rows(const muster_engine_t *self, muster_table_t *table, problem_t *problem);

/* A copy in `arena` of an agent's memory: a map, or nil if it has never had one. NULL if there is no such agent. */
MUSTER_API const value_t *muster_engine_memory(const muster_engine_t *self, const char *agent, arena_t *arena,
                                               problem_t *problem);

/* The agents. It is valid until the engine next steps or changes. */
MUSTER_API const cast_t *muster_engine_roster(const muster_engine_t *self);

/* What the world's create() returned, for that world's own tests. */
MUSTER_API void *muster_engine_world(const muster_engine_t *self);
