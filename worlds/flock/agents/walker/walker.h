/* The walker: it follows its bearing and avoids whoever it sees. It has no memory, so each percept alone decides. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t walker_role;
