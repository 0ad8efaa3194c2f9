/* Posts what agents and the user send, and passes it to the services or the world if it is for the environment. */
#pragma once

#include "broker/core/drafts.h"

/* Posts an answer's drafts, and drops them. One that is ill-typed or misaddressed earns its sender an error. The user
 * is NOBODY. The world may spawn meanwhile, which moves the broker's `agents`. */
void outbox_post(broker_t *self, size_t sender, const response_t *answer);
