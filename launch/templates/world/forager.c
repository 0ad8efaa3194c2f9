/* Walks towards the berry, a little unsteadily. */
#include "concepts/meadow.h"

#include <muster/agent.h>

static void start(muster_turn_t *turn)
{
    muster_subscribe(turn, SCENT_TYPE, 1);
}

static void follow(muster_turn_t *turn, const muster_message_t *percept)
{
    vec2_t berry = as_scent(percept)->berry;
    walk_t walk = {.by = vec2_step(berry, vec2_left(berry), random_between(&turn->random, -1, 1))};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, walk_content(&walk));
}

static const muster_role_t forager = {
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, SCENT_TYPE, follow}, {0}},
    .is_thread_safe = true, /* it writes only to its turn */
};

MUSTER_ROLE(forager);
