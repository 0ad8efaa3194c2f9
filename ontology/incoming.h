/* This has no .c file: it needs the generated wire concepts, and the generator links this folder's library. */
#pragma once

#include "concepts/wire.h"

#include <muster/message.h>

/* Fills in all of a message but its content. It borrows from `mail`. */
static inline bool incoming_open(const wire_incoming_t *mail, message_t *out, problem_t *problem)
{
    *out = (message_t){.id = mail->id,
                       .tick = mail->tick,
                       .round = mail->round,
                       .sender = mail->sender,
                       .receiver = mail->receiver,
                       .conversation = mail->conversation,
                       .in_reply_to = mail->in_reply_to,
                       .subject = mail->subject,
                       .protocol = mail->protocol,
                       .reply_by = mail->reply_by};
    return performative_parse(mail->performative, &out->performative, problem);
}
