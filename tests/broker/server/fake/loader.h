/* Plays talkers inside the fake environment, and now and then gives up an entry in mid-round. */
#pragma once

#include "broker/server/loader.h"
#include "calls.h"
#include "chatter.h"
#include "timeline.h"

/* A zeroed one is ready. It lasts as long as the run, so what it has given up outlasts a crash. */
typedef struct {
    loader_t table;
    muster_engine_t *engine;
    timeline_t *time;
    uint64_t unloaded; /* a bit for each entry */
    int64_t rounds_played;
    fake_calls_t calls; /* which do not outlast one */
} fake_loader_t;

/* For each new environment. */
const loader_t *fake_loader_open(fake_loader_t *self, muster_engine_t *engine, timeline_t *time);
