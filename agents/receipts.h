/* Learns from the environment who is in a group that the agent has asked, and the id of its question. */
#pragma once

#include "agents/inbox.h"

/* Call it straight after the message to `receiver` that begins a gathering. */
void receipts_ask(muster_turn_t *turn, const char *conversation, const char *receiver);

/* Takes all that an inbox has. They come before the rest, since an error about a message precedes its receipt. */
void receipts_take_all(muster_turn_t *turn, const inbox_t *inbox);

/* Whether the library has asked for this one, so that no handler should get it. */
bool receipts_is_own(muster_turn_t *turn, const muster_message_t *message);
