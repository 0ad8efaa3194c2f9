/* Greets everybody now and then, and counts those who greet it. */
#include "role.h"

#include <inttypes.h>

static void start(muster_turn_t *turn)
{
    const habits_t *habits = turn->config->own_settings;
    muster_every(turn, "greet", habits->every);
}

static void greet(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_REQUEST, "all", NULL, greeting_content(&(greeting_t){.text = "Hello"}));
}

static void greet_back(muster_turn_t *turn, const muster_message_t *request)
{
    memory_t *memory = turn->memory;
    memory->visitors++;
    greeting_t answer = {.text = arena_format(turn->arena, "Hello, %s. You are visitor %" PRId64 ".", request->sender,
                                              memory->visitors)};
    muster_reply(turn, request, MUSTER_INFORM, greeting_content(&answer));
    muster_report(turn, "greetings", 1, REPORT_MODE_ADD);
}

const muster_role_t role = {
    .own_settings = HABITS_TYPE,
    .memory = MEMORY_TYPE,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_REQUEST, GREETING_TYPE, greet_back}, {0}},
    .timers = (const muster_timer_t[]){{"greet", greet}, {0}},
    .is_thread_safe = true, /* it writes only to its turn and its memory */
};
