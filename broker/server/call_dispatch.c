#include "broker/server/call_dispatch.h"

#include "ontology/codec.h"
#include "ontology/unpack.h"

#include <inttypes.h>

/* Until the run is where an earlier environment had brought it, the journal has every outcome that it needs. A new one
 * would be posted earlier than the old run could have, and so change what the user has seen. */
static bool is_live(const call_dispatch_t *self)
{
    const changes_t *changes = self->changes;
    if (plan_is_replay(self->broker->plan) || changes->journal->backlog_count > 0 || self->run->state == RUN_FAILED) {
        return false;
    }
    return outside_is_awaited(self->broker) || (!run_is_recovering(self->run) && *self->run->has_begun &&
                                                changes->mark->steps >= changes->mark->file->steps);
}

static void keep(call_dispatch_t *self, int64_t id, bytes_t encoded)
{
    problem_t problem;
    if (!changes_answer_call(self->changes, id, encoded, &problem)) {
        run_fail(self->run, "%s", problem.text);
    }
}

static bool is_loaded(const call_dispatch_t *self, const running_call_t *call)
{
    return call->place && call->place == self->driver->loader;
}

static bool is_sent_to(const running_call_t *call, const session_t *session)
{
    return call->place == session && call->connection == session->hellos;
}

static send_result_t send_settled(const call_dispatch_t *self, const session_t *session, const char *ticket)
{
    return transport_send(self->driver, CHANNEL_AGENTS, &session->route,
                          wire_settled_content(&(wire_settled_t){ticket}));
}

static bool settle(void *context, const running_call_t *call)
{
    const call_dispatch_t *self = context;
    const server_agent_t *agent = sessions_agent(self->sessions, call->agent);
    if (is_loaded(self, call)) {
        self->driver->loader->settle_call(self->driver->loader->context, call->ticket.text);
    } else if (agent && agent->session->state == SESSION_CONNECTED) {
        return send_settled(self, agent->session, call->ticket.text) != SEND_FULL;
    }
    return true;
}

/* Written by hand, since the memory is encoded already. */
static bytes_t write_call(call_dispatch_t *self, const open_call_t *call, size_t place)
{
    buffer_t *out = &self->encoded;
    bytes_t memory = buffer_bytes(&self->broker->agents[call->agent].memory);
    memory = memory.size > 0 ? memory : bytes_of_string(UNPACK_EMPTY_MAP);
    buffer_clear(out);
    codec_begin_map(out, 7);
    codec_string_entry(out, "frame", WIRE_CALL_TYPE->name);
    codec_int_entry(out, "id", call->id);
    codec_string_entry(out, "ticket", call_ticket(call).text);
    codec_int_entry(out, "agent", (int64_t)place);
    codec_string_entry(out, "key", call->key);
    codec_string_entry(out, "function", call->function);
    codec_string(out, "memory");
    buffer_append(out, memory.data, memory.size);
    return buffer_bytes(out);
}

static void start(call_dispatch_t *self, running_call_t *call, const open_call_t *open)
{
    const driver_t *driver = self->driver;
    const server_agent_t *agent = sessions_agent(self->sessions, call->agent);
    const session_t *session = agent ? agent->session : NULL;
    if (!session && placement_is_loaded(self->placement, call->agent)) {
        driver->loader->start_call(driver->loader->context, open);
        call->place = driver->loader;
    } else if (session && session->state == SESSION_CONNECTED && !is_sent_to(call, session) &&
               session->revision >= broker_entry_revision(self->broker, session->entry)) {
        bytes_t frame = write_call(self, open, session->is_shared ? agent->place : 0);
        if (driver->send(driver->context, CHANNEL_AGENTS, &session->route, frame) == SEND_OK) {
            call->place = session;
            call->connection = session->hellos;
        }
    }
}

static bool take_loaded(void *context, int64_t id, bytes_t outcome)
{
    call_dispatch_t *self = context;
    const open_call_t *call = outside_find(self->broker, id);
    if (call && call->outcome.size == 0) {
        keep(self, id, outcome);
    }
    return true;
}

/* A round that waits for an outcome which can never come. */
static void end_if_stuck(call_dispatch_t *self)
{
    if (replayer_is_over(self->changes->tracing->replayer)) {
        run_end(self->run);
    } else {
        run_fail(self->run, "at tick %" PRId64 " the run waits for an outside call that its %s does not have",
                 self->broker->tick, plan_is_replay(self->broker->plan) ? "trace" : "journal");
    }
}

void call_dispatch_advance(call_dispatch_t *self)
{
    if (self->broker->outside.made == 0) {
        return;
    }
    if (!is_live(self)) {
        if (outside_is_awaited(self->broker)) {
            end_if_stuck(self);
        }
        return;
    }
    if (self->driver->loader) {
        self->driver->loader->offer_outcomes(self->driver->loader->context, take_loaded, self);
    }
    call_queue_update(&self->queue, self->broker, driver_now(self->driver), settle, self);
    for (size_t i = 0; i < self->queue.count; i++) {
        running_call_t *call = &self->queue.items[i];
        const open_call_t *open = is_loaded(self, call) ? NULL : call_queue_pending(self->broker, call);
        if (open) {
            self->changes->mark->file->call_steps = self->changes->mark->steps;
            start(self, call, open);
        }
    }
}

bool call_dispatch_take(call_dispatch_t *self, const session_t *session, bytes_t encoded, problem_t *problem)
{
    unpacker_t unpacker;
    arena_reset(&self->arena);
    unpacker_begin(&unpacker, &self->arena, encoded, UNPACK_LENIENT, problem);
    const wire_outcome_t *outcome = unpack_frame(&unpacker, WIRE_OUTCOME_TYPE, "outcome", NULL);
    if (!outcome || outcome->id < 1 || !outcome->ticket[0]) {
        return outcome && problem_set(problem, "outcome: it needs the \"id\" and the \"ticket\" of its call");
    }
    if (session->is_twin || !is_live(self)) {
        return true;
    }
    const open_call_t *call = outside_find(self->broker, outcome->id);
    server_agent_t *agent = call ? sessions_agent(self->sessions, call->agent) : NULL;
    if (agent && (agent->session == session || agent->home == session) && call->outcome.size == 0 &&
        strcmp(call_ticket(call).text, outcome->ticket) == 0) {
        keep(self, call->id, encoded);
        agent->failures = agent->session->failures = (failures_t){0};
    }
    bool is_open = call && call->outcome.size == 0 && strcmp(call_ticket(call).text, outcome->ticket) == 0;
    if (!is_open && outcome->id <= self->broker->messages && !call_queue_has(&self->queue, outcome->id)) {
        send_settled(self, session, outcome->ticket); /* its agent is down or gone, or the last one was lost */
    }
    return true;
}

static void check_confined(call_dispatch_t *self, const server_agent_t *agent, const running_call_t *call, double now)
{
    const entry_budget_t *budget = &agent_entry(agent, self->broker)->budget;
    call_queue_t limits = {.timeout_s = budget->has_wall_s ? budget->wall_s : self->queue.timeout_s};
    problem_t problem;
    if (!self->broker->agents[call->agent].down && !call_queue_check_time(&limits, self->broker, call, now, &problem)) {
        problem_write_prefix(&problem, "kept the run waiting: ");
        blame_entry(self->blame, agent->session, problem.text);
    }
}

void call_dispatch_check(call_dispatch_t *self, double now)
{
    for (size_t i = 0; self->has_marked && i < self->sessions->count; i++) {
        self->sessions->items[i]->owes_outcome = false;
    }
    self->has_marked = false;
    for (size_t i = 0; i < self->queue.count; i++) {
        running_call_t *call = &self->queue.items[i];
        const server_agent_t *agent = sessions_agent(self->sessions, call->agent);
        problem_t problem;
        if (agent && call_queue_pending(self->broker, call)) {
            self->has_marked = agent->session->owes_outcome = true;
        }
        if (agent && session_host(agent->session) == HOST_DEBUGGER) {
            call->since = now;
        }
        if (agent && session_is_confined(agent->session, self->broker)) {
            check_confined(self, agent, call, now);
        } else if (!call_queue_check_time(&self->queue, self->broker, call, now, &problem)) {
            run_fail(self->run, "%s; if it needs longer, raise --call-timeout", problem.text);
        }
    }
}

void call_dispatch_postpone(call_dispatch_t *self, double seconds)
{
    for (size_t i = 0; i < self->queue.count; i++) {
        self->queue.items[i].since += seconds;
    }
}

void call_dispatch_release(call_dispatch_t *self)
{
    call_queue_release(&self->queue);
    buffer_release(&self->encoded);
    arena_release(&self->arena);
}
