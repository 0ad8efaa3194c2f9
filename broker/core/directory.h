/* Who offers which service. Agents register and search by messages to the environment. */
#pragma once

#include "broker/core/broker.h"

enum { DIRECTORY_MAX_SERVICES = 64 }; /* for each agent */

/* False for a message that is not about the directory. */
bool directory_handle(broker_t *self, world_call_t *call, size_t sender, const message_t *message);

/* False if the agent offers too many already. */
bool directory_register(broker_t *self, size_t index, const char *service);

void directory_withdraw_all(broker_t *self, size_t index);

/* The names that an agent offers, in the order of their registration. They last until it changes them. */
const char **directory_list(const broker_agent_t *agent, arena_t *arena);
