#include "deployment.h"

#include <muster/alloc.h>
#include <stdlib.h>

deployment_t *deployment_new(const broker_t *broker, link_setup_t setup, timeline_t time)
{
    static const char *const client_names[DEPLOYMENT_CLIENT_COUNT] = {"client-1", "client-2", "client-3"};
    deployment_t *self = alloc_zeroed(1, sizeof *self);
    self->time = time;
    self->time.now = 1;
    self->network.time = &self->time;
    buffer_t saved = {0};
    snapshot_write(broker, NULL, &saved);
    disk_open(&self->disk, &self->time, buffer_bytes(&saved));
    buffer_release(&saved);
    setup.folder = setup.folder_name = self->disk.folder;
    setup.checkpoint = setup.checkpoint ? disk_path(&self->disk, DISK_DURABLE) : NULL;
    setup.speed = setup.speed > 0 ? setup.speed : 1;
    setup.turn_timeout_s = setup.turn_timeout_s > 0 ? setup.turn_timeout_s : 600;
    setup.join_timeout_s = setup.join_timeout_s > 0 ? setup.join_timeout_s : 60;
    supervisor_open(&self->supervisor, &self->network, setup);
    self->environment = (environment_t){&self->disk, &self->supervisor};
    for (size_t i = 0; i < DEPLOYMENT_CLIENT_COUNT; i++) {
        client_open(&self->clients[i], &self->network, client_names[i]);
    }
    return self;
}

void deployment_destroy(deployment_t **self)
{
    deployment_t *deployment = *self;
    for (size_t i = 0; i < DEPLOYMENT_CLIENT_COUNT; i++) {
        client_close(&deployment->clients[i]);
    }
    environment_release(&deployment->environment);
    supervisor_close(&deployment->supervisor);
    network_release(&deployment->network);
    disk_close(&deployment->disk);
    free(deployment);
    *self = NULL;
}

/* Who acts next. With no pointer set, it is the environment. */
typedef struct {
    double due;
    supervisor_t *supervisor;
    process_t *process;
    client_t *client;
} next_t;

static next_t find_next(deployment_t *self)
{
    next_t next = {environment_due(&self->environment)};
    double due = supervisor_due(&self->supervisor);
    next = due < next.due ? (next_t){due, .supervisor = &self->supervisor} : next;
    for (size_t i = 0; i < self->supervisor.child_count && !self->supervisor.finished; i++) {
        process_t *process = self->supervisor.children[i].process;
        due = process ? process_due(process) : HUGE_VAL;
        next = due < next.due ? (next_t){due, .process = process} : next;
    }
    for (size_t i = 0; i < DEPLOYMENT_CLIENT_COUNT; i++) {
        due = client_due(&self->clients[i]);
        next = due < next.due ? (next_t){due, .client = &self->clients[i]} : next;
    }
    return next;
}

bool deployment_step(deployment_t *self)
{
    static const double step_seconds = 1e-6;
    static const double idle_seconds = 0.02;
    next_t next = find_next(self);
    if (next.due == HUGE_VAL) {
        return false;
    }
    self->is_waiting = next.due - self->time.now > idle_seconds;
    self->time.now = fmax(next.due, self->time.now + step_seconds);
    if (next.supervisor) {
        supervisor_step(next.supervisor);
    } else if (next.process) {
        process_step(next.process);
    } else if (next.client) {
        client_step(next.client);
    } else {
        environment_step(&self->environment);
    }
    return true;
}
