/* The step that FIPA's request, query and contract net share: each agent that was asked may agree, and then ends with
 * its result, a refusal or a failure. */
#pragma once

#include <muster/agent.h>

/* Sends a request, a query or an award, and gathers what comes of it until its `reply_by`. */
void results_await(muster_turn_t *turn, muster_agenda_stage_t stage, const muster_message_t *draft);

/* True if the message ends an agent's part, so that no handler needs it. */
bool results_take(muster_turn_t *turn, const muster_message_t *message);

muster_ending_t results_ending(muster_turn_t *turn, const muster_agenda_call_t *call, const type_t *asked,
                               const type_t *result);
