/* Tells an agent what it cannot know of a message that it has just sent: its id, and who should answer it. */
#pragma once

#include "broker/core/broker.h"

enum { RECEIPT_MAX_AGENTS = 65536 };

/* Answers a `query-ref mail-receipt`. `sent` is the posted message before it in the same outbox, or NULL. */
void receipt_send(broker_t *self, size_t sender, const message_t *query, const message_t *sent);
