/* Greets its neighbour and divides. Its settings can make it misbehave in each way that a loaded agent might. */
#include "concepts/colony.h"

#include <muster/agent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static int64_t turns_counted;

static void mix(muster_turn_t *turn, int64_t number)
{
    cell_memory_t *memory = turn->memory;
    memory->sum = (memory->sum * 31 + number + 1) % 1000000007;
}

/* The hash of its name, so that a cache which outlives its agent shows. */
static void *configure(const muster_config_t *config, problem_t *problem)
{
    (void)problem;
    int64_t *cache = malloc(sizeof *cache);
    *cache = (int64_t)config->teammate_count;
    for (const char *letter = config->name; *letter; letter++) {
        *cache = (*cache * 31 + *letter) % 1000000007;
    }
    return cache;
}

/* 20 ms of work, at a priority that lets any other program go first. */
static void yield(void)
{
    setpriority(PRIO_PROCESS, 0, 19);
    for (clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;) {
    }
}

static void misbehave(muster_turn_t *turn, vice_t vice)
{
    switch (vice) {
    case VICE_CRASH:
        signal(SIGSEGV, SIG_DFL); /* or a sanitizer would report it */
        raise(SIGSEGV);
        break;
    case VICE_ABORT:
        abort();
    case VICE_EXIT:
        exit(0);
    case VICE_LOOP:
        puts("looping");
        for (;;) {
            pause();
        }
    case VICE_COUNT:
        mix(turn, ++turns_counted);
        break;
    case VICE_PRINT:
        puts("chatter on stdout");
        break;
    case VICE_MISUSE:
        muster_every(turn, "no such timer", 1);
        break;
    case VICE_YIELD:
        yield();
        break;
    default:
        break;
    }
}

static void feel(muster_turn_t *turn, const muster_message_t *percept)
{
    const colony_settings_t *world = turn->config->settings;
    const cell_settings_t *own = turn->config->own_settings;
    const pulse_t *pulse = as_pulse(percept);
    if (own->vice != VICE_NONE && turn->tick >= own->vice_at && !(own->only_loaded && getenv("MUSTER_AGENT"))) {
        misbehave(turn, own->vice);
    }
    if (own->logs && pulse->age == 1) {
        muster_log(turn, "%s is born", turn->config->name);
    }
    mix(turn, *(const int64_t *)turn->cache + (int64_t)random_below(&turn->random, 1000));
    if (own->talks && pulse->neighbour) {
        hail_t hail = {((const cell_memory_t *)turn->memory)->sum};
        muster_send(turn, MUSTER_INFORM, pulse->neighbour, NULL, hail_content(&hail));
    }
    if (pulse->age == world->divide_at) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, division_content(&(division_t){0}));
    }
}

static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    mix(turn, as_hail(message)->sum);
}

static void mourn(muster_turn_t *turn, const muster_message_t *failure)
{
    mix(turn, failure->id);
}

static const muster_role_t cell = {
    .settings = COLONY_SETTINGS_TYPE,
    .own_settings = CELL_SETTINGS_TYPE,
    .memory = CELL_MEMORY_TYPE,
    .configure = configure,
    .release = free,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, PULSE_TYPE, feel},
                                           {MUSTER_INFORM, HAIL_TYPE, hear},
                                           {MUSTER_FAILURE, REASON_TYPE, mourn},
                                           {0}},
    .is_thread_safe = true,
};

MUSTER_ROLE(cell);
