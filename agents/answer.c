#include "agents/answer.h"

#include "agents/tables.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <muster/text.h>
#include <muster/ticks.h>
#include <stdio.h>

static void add_message(muster_turn_t *turn, message_t *draft)
{
    answer_t *answer = turn->answer;
    draft->receiver = draft->receiver ? draft->receiver : "";
    answer->send(answer->context, draft);
    if (answer->agenda && draft->conversation) {
        spoken_t *spoken = ARENA_NEW(turn->arena, spoken_t, 1);
        *spoken = (spoken_t){arena_string(turn->arena, draft->conversation), answer->spoken};
        answer->spoken = spoken;
    }
}

void answer_add_message(muster_turn_t *turn, message_t draft)
{
    add_message(turn, &draft);
}

void muster_send_message(muster_turn_t *turn, const muster_message_t *draft)
{
    answer_add_message(turn, tables_read_message(turn->role->message_size, draft, 0));
}

void muster_send(muster_turn_t *turn, performative_t performative, const char *receiver, const char *conversation,
                 content_t content)
{
    message_t draft = {.performative = performative, .receiver = receiver, .conversation = conversation};
    draft.content = content;
    add_message(turn, &draft);
}

void muster_reply(muster_turn_t *turn, const muster_message_t *message, performative_t performative, content_t content)
{
    message_t widened;
    if (turn->role->message_size > 0) {
        widened = tables_read_message(turn->role->message_size, message, 0);
        message = &widened;
    }
    message_t draft = message_reply(message, performative, content);
    add_message(turn, &draft);
}

void muster_refuse(muster_turn_t *turn, const muster_message_t *message, const char *reason)
{
    muster_reply(turn, message, MUSTER_REFUSE, reason_content(&(reason_t){reason}));
}

void muster_subscribe(muster_turn_t *turn, const type_t *topic, int64_t every)
{
    subscription_t subscription = {topic->name, every};
    muster_send(turn, MUSTER_SUBSCRIBE, ENVIRONMENT_NAME, NULL, subscription_content(&subscription));
}

void muster_unsubscribe(muster_turn_t *turn, const type_t *topic)
{
    muster_send(turn, MUSTER_CANCEL, ENVIRONMENT_NAME, NULL, subscription_content(&(subscription_t){topic->name, 1}));
}

void muster_offer_service(muster_turn_t *turn, const char *service)
{
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, service_content(&(service_t){service}));
}

void muster_withdraw_service(muster_turn_t *turn, const char *service)
{
    muster_send(turn, MUSTER_CANCEL, ENVIRONMENT_NAME, NULL, service_content(&(service_t){service}));
}

void muster_find_service(muster_turn_t *turn, const char *service)
{
    providers_t *search = bind_value(turn->arena, PROVIDERS_TYPE, NULL);
    search->service = service;
    muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, providers_content(search));
}

void muster_report(muster_turn_t *turn, const char *name, double value, report_mode_t mode)
{
    muster_send(turn, MUSTER_INFORM, ENVIRONMENT_NAME, NULL, report_content(&(report_t){name, value, mode}));
}

void muster_wake_at(muster_turn_t *turn, int64_t tick)
{
    turn->answer->has_wake = true;
    turn->answer->wake = tick < MUSTER_NEVER ? 0 : tick;
}

int64_t muster_ticks(const muster_config_t *config, double seconds)
{
    return ticks_nearest(seconds, config->tick_rate);
}

void muster_log(const muster_turn_t *turn, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(turn->arena, format, arguments);
    va_end(arguments);
    buffer_t line = {0};
    text_add_printable(&line, bytes_of_string(text));
    if (turn->answer->logger) {
        logger_write(turn->answer->logger, turn->config->name, buffer_text(&line));
    } else {
        const char *owner = turn->answer->is_shared ? arena_format(turn->arena, "[%s] ", turn->config->name) : "";
        fprintf(stderr, "%stick %" PRId64 ": %s\n", owner, turn->tick, buffer_text(&line));
    }
    buffer_release(&line);
}
