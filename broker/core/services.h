/* What the environment does for an agent in every world: subscriptions, reports and pings. */
#pragma once

#include "broker/core/broker.h"

/* Takes a message to the environment, and passes it on to the world unless it is one of the above. */
void services_handle(broker_t *self, size_t sender, const message_t *message);

/* Replaces the agent's subscription of the same topic. */
void services_subscribe(broker_agent_t *agent, broker_subscription_t subscription);

/* The report of that name, which starts at 0. NULL when there are too many. */
reported_t *services_report(broker_t *self, const char *name);
