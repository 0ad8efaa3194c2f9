#include "agents/turn.h"

#include "agents/gathering.h"
#include "agents/outside.h"
#include "agents/receipts.h"
#include "agents/results.h"
#include "ontology/codec.h"
#include "ontology/unpack.h"

#include <muster/bind.h>
#include <muster/script.h>
#include <string.h>

static void handle_otherwise(muster_turn_t *turn, const message_t *message)
{
    const char *performative = performative_name(message->performative);
    if (message->performative == MUSTER_REQUEST && strcmp(message->subject, PING_TYPE->name) == 0) {
        muster_reply(turn, message, MUSTER_INFORM, ping_content(bind_value(turn->arena, PING_TYPE, &message->fields)));
    } else if (performative_asks(message->performative)) {
        reason_t reason = {
            arena_format(turn->arena, "%s takes no %s of \"%s\"", turn->config->name, performative, message->subject)};
        muster_reply(turn, message, MUSTER_NOT_UNDERSTOOD, reason_content(&reason));
    } else if (performative_is_error(message->performative)) {
        muster_log(turn, "%s from %s: %s", performative, message->sender,
                   value_text_or(value_get(&message->fields, "text"), message->subject));
    }
}

static void handle(muster_turn_t *turn, message_t *message)
{
    const muster_handler_t *handler = inbox_find_handler(turn->role, message);
    if (!handler) {
        handle_otherwise(turn, message);
        return;
    }
    if (message->content.type != handler->subject) {
        message->content = (content_t){handler->subject, bind_value(turn->arena, handler->subject, &message->fields)};
    }
    handler->handle(turn, message);
}

/* Takes what answers the agent's own questions. True if no handler needs the message. */
static bool take_answer(muster_turn_t *turn, const message_t *message)
{
    if (!message->conversation) {
        return message->in_reply_to != 0 && receipts_is_own(turn, message);
    }
    requests_notice(turn, message);
    return results_take(turn, message);
}

/* The role may open or abandon conversations here. One that it opens waits for another turn, so this ends. */
static void conclude(muster_turn_t *turn)
{
    size_t count = 0;
    const muster_agenda_call_t *closed =
        turn->answer->agenda->calls.count > 0 ? gathering_take_closed(turn, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const muster_agenda_call_t *call = &closed[i];
        bool is_request = call->has_stage && call->stage == MUSTER_AGENDA_STAGE_ASKED;
        (is_request ? requests_conclude : contracts_conclude)(turn, call);
    }
}

static void run_role(muster_turn_t *turn, bool is_first, const inbox_t *inbox)
{
    agenda_begin(turn);
    bool has_agenda = turn->answer->agenda != NULL;
    if (has_agenda && turn->answer->agenda->calls.count > 0) {
        receipts_take_all(turn, inbox);
    }
    if (is_first && turn->role->start) {
        turn->role->start(turn);
    }
    for (size_t i = 0; i < inbox->count; i++) {
        message_t *message = &inbox->messages[i];
        if (turn->role->functions && outside_take(turn, message)) {
            continue;
        }
        if (!(has_agenda && take_answer(turn, message)) && !contracts_take(turn, message) &&
            !topics_take(turn, message)) {
            handle(turn, message);
        }
    }
    if (has_agenda) {
        requests_expire(turn, handle);
        timers_ring(turn);
        conclude(turn);
    }
    if (turn->role->act) {
        turn->role->act(turn);
    }
    if (has_agenda) {
        requests_count_sent(turn);
        agenda_end(turn);
    }
}

static bool run_guarded(muster_turn_t *turn, bool is_first, const inbox_t *inbox, problem_t *problem)
{
    jmp_buf on_misuse;
    if (turn->answer->logger) {
        if (setjmp(on_misuse)) {
            turn->answer->on_misuse = NULL;
            return problem_set(problem, "%s", turn->answer->misuse);
        }
        turn->answer->on_misuse = &on_misuse;
    }
    run_role(turn, is_first, inbox);
    turn->answer->on_misuse = NULL;
    return true;
}

static bool play_script(const muster_script_t *script, void *agent, const turn_t *given, arena_t *arena,
                        answer_t *answer, buffer_t *memory, problem_t *problem)
{
    muster_script_turn_t turn = {given->tick,           given->round,       given->key,         given->is_first,
                                 given->inbox.messages, given->inbox.count, value_map(NULL, 0), arena,
                                 answer->send,          answer->context};
    if (given->memory.size > 1 && !codec_decode(arena, given->memory, &turn.memory, problem)) {
        return problem_prefix(problem, "memory: ");
    }
    if (!script->play(agent, &turn, problem)) {
        return false;
    }
    if (turn.has_new_memory) {
        codec_encode(memory, &turn.memory);
    }
    answer->has_wake = turn.has_wake;
    answer->wake = turn.wake;
    return true;
}

static bool play_table(const muster_role_t *role, const instance_t *instance, const turn_t *given, arena_t *arena,
                       answer_t *answer, buffer_t *memory, problem_t *problem)
{
    muster_turn_t turn = {.tick = given->tick,
                          .round = given->round,
                          .config = &instance->config,
                          .cache = instance->cache,
                          .random = {.key = given->key},
                          .arena = arena,
                          .role = role,
                          .answer = answer};
    if (role->memory && !(turn.memory = unpack_content(arena, role->memory, given->memory, problem))) {
        return problem_prefix(problem, "memory: ");
    }
    if (!run_guarded(&turn, given->is_first, &given->inbox, problem)) {
        return false;
    }
    if (role->memory) {
        codec_encode_content(memory, (content_t){role->memory, turn.memory});
    }
    return true;
}

bool turn_play(const muster_role_t *role, const instance_t *instance, const turn_t *given, arena_t *arena,
               answer_t *answer, buffer_t *memory, problem_t *problem)
{
    turn_t turn = *given;
    turn.memory = turn.memory.size > 0 ? turn.memory : (bytes_t){UNPACK_EMPTY_MAP, 1};
    buffer_clear(memory);
    bool is_played = role->script ? play_script(role->script, instance->cache, &turn, arena, answer, memory, problem)
                                  : play_table(role, instance, &turn, arena, answer, memory, problem);
    if (memory->size > 0 && bytes_equal(buffer_bytes(memory), turn.memory)) {
        buffer_clear(memory);
    }
    return is_played;
}
