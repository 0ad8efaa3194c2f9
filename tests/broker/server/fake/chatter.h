/* The world "chatter" and its role "talker". Any message that is lost, repeated or late changes their digest. */
#pragma once

#include "concepts/chatter.h"
#include "environment/engine.h"

#include <muster/agent.h>

extern const muster_role_t talker_role;

/* A run at tick 0, from the YAML that follows a scenario's `version` and `world`. `arena` must outlive it. */
muster_engine_t *chatter_open(arena_t *arena, const char *scenario);

/* NULL, with the cause, if the snapshot is corrupt. */
muster_engine_t *chatter_resume(arena_t *arena, const saved_snapshot_t *snapshot, problem_t *problem);
