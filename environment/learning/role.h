/* Plays the learners of an episode with the actions of its task. It must be the `role` of an episode_t. Its messages
 * are exactly those of a deployed policy, so that both give one digest. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t learner_role;
