/* Keeps track of whose code the environment is running, in a mapped file of the run's folder. So the next environment
 * knows which entries were in a turn when this one crashed, and leaves them to processes.
 *
 * Nothing can interrupt a loaded agent, and commands wait for it. So a thread ends the environment when one turn has
 * taken too long, with the same effect. A process can then be waited for, killed or timed out. Time in which the
 * environment is suspended, or waits for a processor, is not counted. */
#pragma once

#include "common/parallel.h"
#include "environment/players.h"

#include <pthread.h>
#include <semaphore.h>

enum { TURN_WATCH_MAX_ENTRIES = 8192 };

typedef enum {
    ENTRY_LOADABLE,
    ENTRY_CRASHED,
    ENTRY_STALLED,
    ENTRY_GIVEN_UP, /* as in loader.h, and the user has been told why */
    ENTRY_DECLINED, /* the same */
} entry_state_t;

typedef struct {
    turn_mark_t marks[PARALLEL_MAX_THREADS];
    uint8_t states[TURN_WATCH_MAX_ENTRIES];  /* an entry_state_t for each place in the scenario */
    bool is_calling[TURN_WATCH_MAX_ENTRIES]; /* the entry may have an outside call running */
} turn_watch_file_t;

/* It must not move while it is open. */
typedef struct {
    turn_watch_file_t *file;
    double patience_s;
    pthread_t thread;
    sem_t closing;
} turn_watch_t;

/* `has_crashed` says that the last environment ended by itself. */
bool turn_watch_open(turn_watch_t *self, const char *path, bool has_crashed, double patience_s, problem_t *problem);
void turn_watch_close(turn_watch_t *self);
