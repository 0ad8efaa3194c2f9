/* What passes between the world and the referee. The world knows neither how many hits eject nor when time is up. */
#pragma once

#include "environment/gbots.h"

void gbots_handle_ejection(gbots_t *self, world_call_t *call, size_t sender, const message_t *request);
void gbots_handle_result(gbots_t *self, world_call_t *call, size_t sender, const message_t *message);
void gbots_answer_standings(gbots_t *self, world_call_t *call, size_t sender, const message_t *query);

/* Sends the standings to the referee unasked. */
void gbots_inform_referee(gbots_t *self, world_call_t *call);
