/* Checks what a fork asks of its trace, and plans the replay that leads up to it. */
#pragma once

#include "environment/open.h"

/* `past` is the request for that replay, and `tick` where it ends. */
bool fork_plan_replay(arena_t *arena, const open_request_t *request, open_request_t *past, int64_t *tick,
                      problem_t *problem);

/* Notes in `following` what only that replay, or only the fork, needs. `broker` is about to begin it. */
bool fork_note(arena_t *arena, const open_request_t *request, const broker_t *broker, saved_following_t *following,
               problem_t *problem);
