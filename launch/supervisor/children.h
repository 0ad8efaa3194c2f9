/* The processes of one host: it starts them, keeps their output, and reaps them. It takes over SIGCHLD, SIGINT,
 * SIGTERM, SIGHUP and SIGTSTP, so make it before any thread. Ctrl-Z suspends the children together with their host. */
#pragma once

#include "common/token.h"
#include "concepts/link.h"
#include "launch/supervisor/fork_servers.h"
#include "launch/supervisor/watchdog.h"

enum { CHILDREN_LOGS_KEPT = 256 }; /* of the processes of removed agents */

/* The CPU time of one name's processes. budgets.c fills in more of it for those that have limits. */
typedef struct {
    double ended_cpu_s;
    double process_cpu_s; /* of the present one, as last measured */
    double last_reading, high_reading, dropped_cpu_s;
    double charged_cpu_s;
    struct account *account; /* NULL if it has no limits */
    char *breach;            /* the limit for which it was killed, or NULL */
} meter_t;

typedef struct {
    char *process;
    token_t token;
    pid_t pid;
    bool running;
    bool stopped;      /* it was told to end */
    bool unreported;   /* it has ended, and children_next_exit() has not returned it yet */
    double paused_at;  /* when a signal suspended it; 0 if none has */
    double started_at; /* on the clock of files' times */
    bool rebuilt;      /* its program changed after the process before it had started */
    int signal;
    int status;
    int64_t restarts;
    int output;
    size_t slot;
    meter_t meter;
} child_t;

typedef struct {
    child_t **all;
    size_t count;
    size_t capacity;
    size_t unreported_count;
    const char *logs; /* a folder; NULL sends the children's output to this process's stderr */
    int descriptor;   /* readable when there is something for children_serve() */
    int signals;
    int suspensions;
    int interrupts;                      /* how often the user has asked this process to end */
    char *forgotten[CHILDREN_LOGS_KEPT]; /* a ring of the last names whose logs are still there */
    size_t forgotten_count;
    int64_t restarts;                                                      /* of all children, also forgotten ones */
    void (*take_output)(void *context, const char *process, bytes_t text); /* the owner may set it, without `logs` */
    void *context;
    watchdog_t watchdog;
    fork_servers_t fork_servers; /* the owner may open them, for processes that start for the first time */
} children_t;

/* What an agent is told through its environment, besides its name and token. The keys may be NULL. */
typedef struct {
    const char *endpoint;
    const char *server_key;
    const char *public_key;
    const char *secret_key;
} contact_t;

const char *const *contact_variables(arena_t *arena, const contact_t *contact, const link_start_t *order);

bool children_open(children_t *self, const char *logs, problem_t *problem);

/* NULL when none of that name was ever started. */
child_t *children_find(const children_t *self, const char *process);

/* Kills the process of that name if it runs, and starts another. `spawn.output` is filled in here. */
child_t *children_start(children_t *self, const char *process, spawn_t spawn, bool quiet, problem_t *problem);

/* Carries out a `start` order by running `words`. A repeated order changes nothing. */
child_t *children_start_agent(children_t *self, const link_start_t *order, char **words, const contact_t *contact,
                              problem_t *problem);

/* Kills the process of that name, if there is one, with its process group. Its exit is reported like any other. */
void children_stop(const children_t *self, const char *process);

/* The same, but its exit will not be reported as one that was asked for. */
void children_kill(const child_t *child);

/* Carries out a `stop` order. After a final one the child is freed at once, and its exit is not reported. */
void children_obey_stop(children_t *self, const link_stop_t *order);

link_child_t child_report(const child_t *self);

/* Handles pending signals and output. */
void children_serve(children_t *self);

/* Copies into its log all that the child has written so far. */
void children_collect_output(children_t *self, child_t *child);

child_t *children_next_exit(children_t *self);

/* Gives them `grace_seconds` to end by themselves, then ends them, and returns when none is left. */
void children_close(children_t *self, double grace_seconds);
