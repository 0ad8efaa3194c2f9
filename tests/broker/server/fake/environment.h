/* The environment's process: the real server and broker core, with a driver made of the other fakes. */
#pragma once

#include "broker/server/server.h"
#include "chatter.h"
#include "disk.h"
#include "loader.h"
#include "supervisor.h"

typedef struct {
    disk_t *disk;
    supervisor_t *supervisor;
    int64_t token_count;

    server_t *server; /* NULL while there is no process */
    muster_engine_t *engine;
    arena_t arena;
    double advance_at;
    double stopped_until; /* by a signal */

    int64_t crashes_at[CRASH_SITE_COUNT];
    int64_t crashes_in_recovery;
    buffer_t last_snapshot; /* of a run that has ended between two ticks */
    fake_loader_t loader;   /* used if the setup says `in_process` */
} environment_t;

/* NULL while there is no process. */
const broker_t *environment_broker(const environment_t *self);

double environment_due(const environment_t *self);
void environment_step(environment_t *self);

/* Kills it between two calls of the server. False if there was no process. */
bool environment_kill(environment_t *self);

void environment_release(environment_t *self);
