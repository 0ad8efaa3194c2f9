#include "broker/server/driver/serve.h"

#include "broker/link/folder.h"
#include "broker/server/control.h"
#include "broker/server/farewell.h"
#include "broker/server/hosts.h"
#include "broker/server/keeper.h"
#include "broker/server/loop.h"
#include "broker/server/recovery.h"
#include "broker/server/views.h"
#include "broker/server/witness.h"

#include <errno.h>
#include <malloc.h>
#include <muster/alloc.h>
#include <stdlib.h>

enum { AGENT_BACKLOG = 64, CONTROL_BACKLOG = 16 };

static void *open_socket(server_t *self, const char *name, int backlog, problem_t *problem)
{
    return router_open(self->context, folder_endpoint(&self->arena, self->setup->folder_name, name), backlog, problem);
}

static bool open_sockets(server_t *self, problem_t *problem)
{
    self->context = zmq_ctx_new();
    if (!self->context) {
        return problem_set(problem, "cannot start ZeroMQ: %s", zmq_strerror(errno));
    }
    self->tap.socket = open_socket(self, FOLDER_TAP, TAP_BACKLOG, problem);
    self->agents = self->tap.socket ? open_socket(self, FOLDER_AGENTS, AGENT_BACKLOG, problem) : NULL;
    self->control = self->agents ? open_socket(self, FOLDER_CONTROL, CONTROL_BACKLOG, problem) : NULL;
    if (!self->control || !self->setup->listen) {
        return self->control != NULL;
    }
    if (!gate_open(&self->gate, self->context, self->agents, self->setup, problem)) {
        return false;
    }
    link_send(self->link, link_listening_content(&(link_listening_t){self->gate.endpoint}));
    return true;
}

static void seat_agents(server_t *self)
{
    for (size_t i = 0; i < self->setup->children.count; i++) {
        const link_child_t *child = &self->setup->children.items[i];
        house_t *house = seats_find_process(&self->seats, self->broker, child->process);
        if (house) {
            keeper_adopt(self, house, child);
        }
    }
    for (size_t i = 0; i < self->seats.house_count; i++) {
        keeper_reconcile(self, self->seats.houses[i]);
    }
}

/* What earlier environments have begun. */
static void take_over(server_t *self)
{
    if (self->mark->mustered || self->trace_place.size > 0) {
        witness_begin(self);
    }
    for (size_t i = 0; i < self->setup->faults.count; i++) {
        broker_add_fault(self->broker, &self->setup->faults.items[i]);
    }
}

static void report_end(server_t *self)
{
    for (size_t i = self->broker->agent_count; i < self->seats.count; i++) {
        /* A twin that is still starting would miss the farewell. */
        link_send(self->link, link_stop_content(&(link_stop_t){self->seats.all[i].house->process}));
    }
    link_finished_t finished = {.error = self->failed ? self->failure.text : NULL};
    if (self->mark) {
        finished.summary = view_summary(self, &self->arena);
    }
    link_send(self->link, link_finished_content(&finished));
    while (self->link->outgoing.size > 0 && !self->link->closed) {
        link_wait(self->link);
    }
}

static void close_all(server_t *self)
{
    if (self->control) {
        control_close(self);
        farewell_bid(self);
        hosts_close(self);
        zmq_close(self->control);
    }
    if (self->agents) {
        zmq_close(self->agents);
    }
    tap_close(&self->tap);
    gate_close(&self->gate);
    while (self->context && zmq_ctx_term(self->context) < 0 && errno == EINTR) {
    }
    recovery_close(self);
    seats_release(&self->seats);
    buffer_release(&self->encoded);
    buffer_release(&self->settled_metrics);
    batch_release(&self->batch);
    arena_release(&self->answer_arena);
    arena_release(&self->frame_arena);
    arena_release(&self->arena);
}

/* A busy round frees megabytes that the next one needs again. By default they would go back to the system each time,
 * and return one page fault after another. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 2 * FRAME_MAX_BYTES);
    mallopt(M_TRIM_THRESHOLD, 8 * FRAME_MAX_BYTES);
}

void serve_run(broker_t *broker, const value_t *extra, const link_setup_t *setup, link_t *link)
{
    keep_freed_memory();
    server_t *self = alloc_zeroed(1, sizeof *self);
    self->broker = broker;
    self->setup = setup;
    self->link = link;
    self->vocabularies_seen = broker->plan->ontology.count;
    self->seats = seats_new(&self->arena, broker, &self->supervisor, setup->verify);
    broker->observer = witness_observer(self);
    self->failed = !recovery_open(self, extra, &self->failure) || !open_sockets(self, &self->failure) ||
                   !witness_open(self, &self->failure);
    if (!self->failed) {
        take_over(self);
        seat_agents(self);
        loop_run(self);
    }
    witness_close(self);
    report_end(self);
    close_all(self);
    broker->observer = (observer_t){0};
    free(self);
}
