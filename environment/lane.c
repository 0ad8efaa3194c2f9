#include "environment/lane.h"

#include "agents/turn.h"
#include "broker/core/done.h"
#include "common/random_stem.h"
#include "ontology/codec.h"
#include "ontology/frame.h"
#include "ontology/message_codec.h"

enum { DONE_FRAME_BYTES = 64 }; /* without its messages and its memory */

/* NULL unless the ontology has a concept of that name and layout. */
static const type_t *concept_of(lane_t *self, const type_t *own)
{
    size_t place = (uintptr_t)own / sizeof *own % LANE_KNOWN_TYPES;
    if (self->known[place].own != own) {
        const type_t *concept = ontology_find(&self->drafts.plan->ontology, own->name);
        if (!concept || !type_has_same_layout(own, concept)) {
            return NULL;
        }
        self->known[place].own = own;
        self->known[place].concept = concept;
    }
    return self->known[place].concept;
}

/* A role may change the lists that it is given, so it gets a copy of a content that could be read again: by another
 * receiver, after a kill in this round, or by the process that takes over from a role that wrote to a global. */
static bool needs_copy(const muster_role_t *role, const envelope_t *envelope)
{
    return envelope->holders > 1 || !envelope->perishable || !role->is_thread_safe;
}

static message_t open_mail(lane_t *self, const muster_role_t *role, const envelope_t *envelope)
{
    message_t message = envelope->message;
    if (role->script) { /* which only reads it */
        return message;
    }
    const muster_handler_t *handler = inbox_find_handler(role, &message);
    if (!handler || !message.content.type || concept_of(self, handler->subject) != message.content.type) {
        value_t fields = message_fields(&self->turn_arena, &message);
        message.fields = needs_copy(role, envelope) ? value_clone(&self->turn_arena, &fields) : fields;
        message.content = (content_t){0};
        return message;
    }
    if (needs_copy(role, envelope)) {
        message.content = content_clone(&self->turn_arena, message.content);
    }
    message.content.type = handler->subject;
    return message;
}

/* The way of a process's messages, for one that is ill-typed, is beyond a limit, or has a struct of another layout. */
static void send_encoded(lane_t *self, const message_t *draft)
{
    buffer_clear(&self->encoded);
    message_encode_outgoing(&self->encoded, draft);
    self->frame_size += self->encoded.size;
    cursor_t outbox = cursor_over(buffer_bytes(&self->encoded));
    self->is_unreadable = self->is_unreadable || !drafts_read(&self->drafts, &outbox, 1, self->problem);
}

static void take_draft(void *context, const message_t *draft)
{
    lane_t *self = context;
    if (self->frame_size > FRAME_MAX_BYTES) {
        return;
    }
    if (self->keeps_frame) {
        message_encode_outgoing(&self->outbox, draft);
        self->outbox_count++;
    }
    message_t typed = *draft;
    typed.content.type = draft->content.type ? concept_of(self, draft->content.type) : NULL;
    content_facts_t facts;
    if (typed.content.type && drafts_add(&self->drafts, &typed, &facts)) {
        self->frame_size += message_outgoing_size(draft) + facts.encoded_size;
    } else {
        send_encoded(self, draft);
    }
}

static void keep_line(void *context, const char *agent, const char *text)
{
    lane_t *self = context;
    buffer_append(&self->log, agent, strlen(agent) + 1);
    buffer_append(&self->log, text, strlen(text) + 1);
}

/* Refuses what the broker would refuse of a process. */
static bool check_answer(lane_t *self, problem_t *problem)
{
    if (self->frame_size + self->memory.size > FRAME_MAX_BYTES) {
        return problem_set(problem, "it is too large, since a frame has at most %d bytes", FRAME_MAX_BYTES);
    }
    bytes_t memory = buffer_bytes(&self->memory);
    return !self->is_unreadable &&
           (memory.size == 0 || done_check_memory(self->drafts.plan, &memory, &self->encoded, problem));
}

bool lane_play(lane_t *self, broker_t *broker, size_t index, const muster_role_t *role, const instance_t *instance,
               problem_t *problem)
{
    const broker_agent_t *agent = &broker->agents[index];
    arena_reset(&self->turn_arena);
    self->drafts = (drafts_t){broker->plan, &self->turn_arena, instance->config.name, .pool = self->pool};
    self->frame_size = DONE_FRAME_BYTES;
    self->is_unreadable = false;
    self->problem = problem;
    turn_t turn = {broker->tick,
                   broker->round,
                   random_key_from(agent->stem, broker->tick, broker->round),
                   agent->first,
                   {ARENA_NEW(&self->turn_arena, message_t, agent->inbox_count), agent->inbox_count},
                   buffer_bytes(&agent->memory)};
    for (size_t i = 0; i < agent->inbox_count; i++) {
        turn.inbox.messages[i] = open_mail(self, role, agent->mailbox.items[i]);
    }
    answer_t answer = {take_draft, self, .logger = &(logger_t){keep_line, self}};
    response_t *response = &self->drafts.response;
    if (!turn_play(role, instance, &turn, &self->turn_arena, &answer, &self->memory, problem) ||
        !(check_answer(self, problem) || problem_prefix(problem, "its answer is invalid: "))) {
        envelope_drop_drafts(response->drafts);
        return false;
    }
    if (self->memory.size > 0) {
        response->memory =
            (bytes_t){arena_copy(&self->round_arena, self->memory.data, self->memory.size), self->memory.size};
    }
    response->has_wake = answer.has_wake;
    response->wake = answer.wake;
    broker_accept(broker, index, response);
    return true;
}

bytes_t lane_encode_answer(lane_t *self, const broker_t *broker, size_t index)
{
    const response_t *answer = &broker->agents[index].answer;
    buffer_t *out = &self->encoded;
    buffer_clear(out);
    codec_begin_map(out, 5U + (answer->memory.size > 0) + answer->has_wake);
    codec_string_entry(out, "frame", WIRE_DONE_TYPE->name);
    codec_int_entry(out, "epoch", 0);
    codec_int_entry(out, "tick", broker->tick);
    codec_int_entry(out, "round", broker->round);
    codec_string(out, "outbox");
    codec_begin_list(out, self->outbox_count);
    buffer_append(out, self->outbox.data, self->outbox.size);
    if (answer->memory.size > 0) {
        codec_string(out, "memory");
        buffer_append(out, answer->memory.data, answer->memory.size);
    }
    if (answer->has_wake) {
        codec_int_entry(out, "wake", answer->wake);
    }
    buffer_clear(&self->outbox);
    self->outbox_count = 0;
    return buffer_bytes(out);
}

void lane_flush_log(lane_t *self, const logger_t *logger)
{
    for (size_t used = 0; used < self->log.size;) {
        const char *agent = self->log.data + used;
        const char *text = agent + strlen(agent) + 1;
        used = (size_t)(text - self->log.data) + strlen(text) + 1;
        logger_write(logger, agent, text);
    }
    buffer_clear(&self->log);
}

void lane_release(lane_t *self)
{
    arena_release(&self->turn_arena);
    arena_release(&self->round_arena);
    buffer_release(&self->memory);
    buffer_release(&self->encoded);
    buffer_release(&self->outbox);
    buffer_release(&self->log);
}
