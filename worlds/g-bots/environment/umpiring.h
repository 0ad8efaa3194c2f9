/* What passes between the world and the referee. The world knows neither how many hits eject nor when time is up. */
#pragma once

#include "environment/episode.h"

void episode_take_ejection(episode_t *self, world_call_t *call, size_t sender, const message_t *request);
void episode_take_result(episode_t *self, world_call_t *call, size_t sender, const message_t *message);
void episode_tell_standings(episode_t *self, world_call_t *call, size_t sender, const message_t *query);

/* Sends the standings to the referee unasked. */
void episode_brief_referee(const episode_t *self, world_call_t *call);
