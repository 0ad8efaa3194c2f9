/* Mail from a sandboxed entry waits in a share of the mailbox that is its alone. It takes no room from other mail, so
 * a flood loses only the flooder's. The entry's agents have one share, or the answers to them all could fill an outbox.
 */
#pragma once

#include "broker/core/broker.h"

enum { SHARE_MAX_MESSAGES = 1024, SHARE_MAX_BYTES = 512 << 10 };

/* Whether the message fits: in its sender's share, or else in the mailbox without the shares. */
bool shares_have_room(const plan_t *plan, mailbox_t *mailbox, const envelope_t *envelope);
