#include <muster/stage.h>

#include "concepts/core.h"

void world_send(world_call_t *call, performative_t performative, const char *receiver, content_t content)
{
    call->post(call->context, &(message_t){.performative = performative, .receiver = receiver, .content = content});
}

void world_reply(world_call_t *call, const message_t *message, performative_t performative, content_t content)
{
    message_t reply = message_reply(message, performative, content);
    call->post(call->context, &reply);
}

void world_refuse(world_call_t *call, const message_t *message, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reason_t reason = {arena_vformat(call->scratch, format, arguments)};
    va_end(arguments);
    world_reply(call, message, MUSTER_REFUSE, reason_content(&reason));
}

size_t world_spawn(world_call_t *call, const char *entry)
{
    if (!call->spawn) {
        world_fail(call, "sense() cannot spawn");
        return NOBODY;
    }
    return call->spawn(call->context, entry);
}

void world_remove(world_call_t *call, size_t agent)
{
    if (!call->remove) {
        world_fail(call, "sense() cannot remove an agent");
        return;
    }
    call->remove(call->context, agent);
}

void world_fail(world_call_t *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(call->scratch, format, arguments);
    va_end(arguments);
    call->fail(call->context, cause);
}
