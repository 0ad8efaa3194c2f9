#include "agents/receipts.h"

#include "agents/answer.h"
#include "agents/gathering.h"

#include <string.h>

/* A tag is this, the conversation, a space and the receiver. */
static const char tag_prefix[] = "agenda ";

/* A quarter of the default limit on a memory. A group whose names do not fit stays awaited as a group. */
enum { AWAITED_MAX_BYTES = 256 * 1024 };

void receipts_ask(muster_turn_t *turn, const char *conversation, const char *receiver)
{
    mail_receipt_t query = {.tag = arena_format(turn->arena, "%s%s %s", tag_prefix, conversation, receiver)};
    muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, mail_receipt_content(&query));
}

static const mail_receipt_t *read_own(muster_turn_t *turn, const muster_message_t *message)
{
    if (message->performative != MUSTER_INFORM || message->in_reply_to == 0 ||
        strcmp(message->subject, MAIL_RECEIPT_TYPE->name) != 0 || !message_is_from_environment(message)) {
        return NULL;
    }
    value_t fields = message_fields(turn->arena, message);
    const mail_receipt_t *receipt = bind_value(turn->arena, MAIL_RECEIPT_TYPE, &fields);
    return strncmp(receipt->tag, tag_prefix, strlen(tag_prefix)) == 0 ? receipt : NULL;
}

bool receipts_is_own(muster_turn_t *turn, const muster_message_t *message)
{
    return read_own(turn, message) != NULL;
}

static size_t measure(const char *const *names, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += strlen(names[i]) + 2;
    }
    return size;
}

static size_t measure_awaited(const muster_agenda_t *agenda)
{
    size_t size = 0;
    for (size_t i = 0; i < agenda->calls.count; i++) {
        size += measure(agenda->calls.items[i].awaited.items, agenda->calls.items[i].awaited.count);
    }
    return size;
}

static void replace_group(muster_turn_t *turn, muster_agenda_call_t *call, const char *group,
                          const mail_receipt_t *receipt)
{
    size_t place = 0;
    while (place < call->awaited.count && strcmp(call->awaited.items[place], group) != 0) {
        place++;
    }
    if (place == call->awaited.count) {
        return;
    }
    AGENDA_REMOVE(call->awaited, place);
    const char **names = ARENA_NEW(turn->arena, const char *, call->awaited.count + receipt->agents.count);
    for (size_t i = 0; i < call->awaited.count + receipt->agents.count; i++) {
        names[i] = i < call->awaited.count ? call->awaited.items[i] : receipt->agents.items[i - call->awaited.count];
    }
    call->awaited.items = names;
    call->awaited.count += receipt->agents.count;
}

void receipts_take_all(muster_turn_t *turn, const inbox_t *inbox)
{
    const muster_agenda_t *agenda = agenda_of(turn);
    size_t used = 0; /* measured for the first group */
    for (size_t i = 0; i < inbox->count; i++) {
        const mail_receipt_t *receipt = read_own(turn, &inbox->messages[i]);
        char *receiver = receipt ? arena_string(turn->arena, receipt->tag + strlen(tag_prefix)) : NULL;
        muster_agenda_call_t *call = gathering_of(turn, strsep(&receiver, " "));
        if (!call || !receiver) {
            continue;
        }
        call->has_message = call->has_stage;
        call->message = receipt->id;
        if (agenda_is_group(receiver)) {
            used = used > 0 ? used : measure_awaited(agenda);
            size_t size = measure(receipt->agents.items, receipt->agents.count);
            if (size == 0 || used + size <= AWAITED_MAX_BYTES) {
                replace_group(turn, call, receiver, receipt);
                used += size;
            }
        }
    }
    if (used > 0) {
        memset(&turn->answer->index->calls, 0, sizeof turn->answer->index->calls);
    }
}
