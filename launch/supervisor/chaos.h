/* `--chaos`: kills a random process now and then, the environment among them. */
#pragma once

#include "launch/supervisor/children.h"

#include <muster/random.h>

typedef struct {
    double rate; /* kills a second, on average; 0 for none */
    random_t random;
    double due_at; /* HUGE_VAL while no kill is scheduled */
    int64_t kills;
} chaos_t;

void chaos_schedule(chaos_t *self, double now);

/* Kills one if it is time to. */
void chaos_kill_if_due(chaos_t *self, children_t *children, double now);
