#include "broker/core/outside.h"

#include "broker/core/post.h"
#include "common/alloc.h"
#include "ontology/outcome.h"

static bool is_up(const broker_t *self, const open_call_t *call)
{
    return !self->agents[call->agent].down;
}

static void count(broker_t *self, const open_call_t *call)
{
    outside_t *all = &self->outside;
    bool has_outcome = call->outcome.size > 0;
    if (is_up(self, call)) {
        all->waiting_count += call->waits;
        all->awaited_count += call->waits && !has_outcome;
        all->arrived_count += !call->waits && has_outcome;
    }
}

static void count_all(broker_t *self)
{
    outside_t *all = &self->outside;
    all->waiting_count = all->awaited_count = all->arrived_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        count(self, &all->items[i]);
    }
}

static void add(broker_t *self, size_t agent, const saved_call_t *given)
{
    outside_t *all = &self->outside;
    all->items = alloc_reserve(all->items, &all->capacity, all->count + 1, sizeof *all->items);
    open_call_t *call = &all->items[all->count++];
    *call = (open_call_t){.id = given->id,
                          .ticket = (uint64_t)given->ticket,
                          .agent = agent,
                          .key = alloc_string(given->key),
                          .function = alloc_string(given->function),
                          .conversation = given->conversation ? alloc_string(given->conversation) : NULL,
                          .waits = given->waits};
    buffer_append(&call->outcome, given->outcome.data, given->outcome.size);
    self->agents[agent].call_count++;
    count(self, call);
}

void outside_open(broker_t *self, size_t sender, const message_t *message)
{
    const outside_call_t *request = as_outside_call(message);
    if (sender == NOBODY) {
        post_error(self, message, MUSTER_FAILURE, "only an agent can make an outside call");
        return;
    }
    if (self->plan->roster.actors[sender].is_removed) {
        return;
    }
    self->outside.made++;
    if (self->agents[sender].call_count == OUTSIDE_MAX_CALLS) {
        const char *text = arena_format(&self->scratch, "an agent has at most %d calls open", OUTSIDE_MAX_CALLS);
        call_failure_t failure = {request->key, "limit", text};
        message_t reply = message_reply(message, MUSTER_FAILURE, call_failure_content(&failure));
        self->outside.failed++;
        post_from_environment(self, &reply);
        return;
    }
    add(self, sender,
        &(saved_call_t){.id = message->id,
                        .ticket = (int64_t)self->chain,
                        .key = request->key,
                        .function = request->function,
                        .conversation = message->conversation,
                        .waits = request->waits});
}

size_t outside_place(const broker_t *self, int64_t id)
{
    size_t low = 0;
    for (size_t high = self->outside.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->outside.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

open_call_t *outside_find(const broker_t *self, int64_t id)
{
    size_t place = outside_place(self, id);
    return place < self->outside.count && self->outside.items[place].id == id ? &self->outside.items[place] : NULL;
}

bool outside_answer(broker_t *self, int64_t id, bytes_t outcome)
{
    open_call_t *call = outside_find(self, id);
    if (!call || call->outcome.size > 0 || outcome.size == 0) {
        return false;
    }
    buffer_assign(&call->outcome, outcome);
    if (is_up(self, call)) {
        self->outside.awaited_count -= call->waits;
        self->outside.arrived_count += !call->waits;
    }
    return true;
}

bool outside_needs_hold(const broker_t *self)
{
    return self->outside.waiting_count > 0;
}

static void post_outcome(broker_t *self, const open_call_t *call, arena_t *arena)
{
    arena_reset(arena);
    message_t message = outcome_message(arena, call->key, buffer_bytes(&call->outcome));
    message.receiver = broker_name(self, call->agent);
    message.conversation = call->conversation;
    message.in_reply_to = call->id;
    self->outside.failed += message.performative == MUSTER_FAILURE;
    post_from_environment(self, &message);
}

static void close_call(broker_t *self, open_call_t *call)
{
    self->agents[call->agent].call_count--;
    open_call_release(call);
}

void outside_post(broker_t *self, bool waits)
{
    outside_t *all = &self->outside;
    if ((waits ? all->waiting_count : all->arrived_count) == 0) {
        return;
    }
    arena_t arena = {0};
    size_t kept = 0;
    for (open_call_t *call = all->items; call < all->items + all->count; call++) {
        if (call->waits == waits && call->outcome.size > 0 && is_up(self, call)) {
            post_outcome(self, call, &arena);
            close_call(self, call);
        } else {
            all->items[kept++] = *call;
        }
    }
    all->count = kept;
    count_all(self);
    arena_release(&arena);
}

void outside_follow_presence(broker_t *self, size_t agent)
{
    if (self->agents[agent].call_count > 0) {
        self->outside.revision++;
        count_all(self);
    }
}

void outside_drop(broker_t *self, size_t agent)
{
    outside_t *all = &self->outside;
    if (self->agents[agent].call_count == 0) {
        return;
    }
    size_t kept = 0;
    for (open_call_t *call = all->items; call < all->items + all->count; call++) {
        if (call->agent == agent) {
            close_call(self, call);
        } else {
            all->items[kept++] = *call;
        }
    }
    all->count = kept;
    all->revision++;
    count_all(self);
}

void outside_save(const broker_t *self, arena_t *arena, saved_state_t *out)
{
    const outside_t *all = &self->outside;
    out->has_calls = all->made > 0;
    out->calls = (saved_calls_t){all->made, all->failed, {ARENA_NEW(arena, saved_call_t, all->count), all->count}};
    for (size_t i = 0; i < all->count; i++) {
        const open_call_t *call = &all->items[i];
        out->calls.open.items[i] = (saved_call_t){.id = call->id,
                                                  .ticket = (int64_t)call->ticket,
                                                  .agent = broker_name(self, call->agent),
                                                  .key = call->key,
                                                  .function = call->function,
                                                  .conversation = call->conversation,
                                                  .waits = call->waits,
                                                  .outcome = buffer_bytes(&call->outcome)};
    }
}

bool outside_load(broker_t *self, const saved_state_t *saved, problem_t *problem)
{
    const saved_calls_t *calls = &saved->calls;
    self->outside.made = calls->made;
    self->outside.failed = calls->failed;
    for (size_t i = 0; i < calls->open.count; i++) {
        const saved_call_t *call = &calls->open.items[i];
        size_t agent = NOBODY;
        if (!roster_find(&self->plan->roster, call->agent, &agent, problem)) {
            return problem_prefix(problem, "an open call: ");
        }
        if (call->id > self->messages || (i > 0 && call->id <= call[-1].id) ||
            self->agents[agent].call_count == OUTSIDE_MAX_CALLS) {
            return problem_set(problem, "the snapshot is corrupt: %s cannot have these calls open", call->agent);
        }
        add(self, agent, call);
    }
    return true;
}
