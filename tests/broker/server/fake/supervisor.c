#include "supervisor.h"

#include <muster/bind.h>
#include <signal.h>
#include <stdlib.h>

static double soon(const supervisor_t *self)
{
    return self->network->time->now + timeline_delay(self->network->time);
}

static void start_environment(supervisor_t *self)
{
    link_setup_t *setup = &self->setup;
    setup->epoch++;
    setup->children.items = ARENA_NEW(&self->arena, link_child_t, self->child_count + 1);
    setup->children.items[0] = (link_child_t){.process = ENVIRONMENT_NAME, .token = "", .pid = 1, .running = true};
    for (size_t i = 0; i < self->child_count; i++) {
        setup->children.items[i + 1] = self->children[i].state;
    }
    setup->children.count = self->child_count + 1;
    queue_clear(&self->to_environment);
    queue_put_content(&self->to_environment, soon(self), link_setup_content(setup));
    self->environment_reap_at = HUGE_VAL;
}

void supervisor_open(supervisor_t *self, network_t *network, link_setup_t setup)
{
    *self = (supervisor_t){.network = network, .setup = setup, .last_pid = 1};
    start_environment(self);
}

void supervisor_close(supervisor_t *self)
{
    for (size_t i = 0; i < self->child_count; i++) {
        process_destroy(&self->children[i].process);
    }
    queue_clear(&self->to_environment);
    queue_clear(&self->from_environment);
    buffer_release(&self->notices);
    arena_release(&self->arena);
}

static child_t *find_child(const supervisor_t *self, const char *name)
{
    for (size_t i = 0; i < self->child_count; i++) {
        if (strcmp(self->children[i].state.process, name) == 0) {
            return (child_t *)&self->children[i];
        }
    }
    return NULL;
}

static process_t *if_alive(const child_t *child)
{
    return child && child->process && !child->process->has_ended ? child->process : NULL;
}

process_t *supervisor_process(const supervisor_t *self, const char *name)
{
    return if_alive(find_child(self, name));
}

process_t *supervisor_process_of(const supervisor_t *self, int64_t pid)
{
    for (size_t i = 0; i < self->child_count; i++) {
        if (self->children[i].state.pid == pid) {
            return if_alive(&self->children[i]);
        }
    }
    return NULL;
}

static void report(supervisor_t *self, const link_child_t *state)
{
    queue_put_content(&self->to_environment, soon(self), link_child_content(state));
    if (self->repeats_next) {
        self->repeats_next = false;
        self->network->repeated_frames++;
        queue_put_content(&self->to_environment, soon(self), link_child_content(state));
    }
}

bool supervisor_send_stale(supervisor_t *self)
{
    if (self->last_report.process) {
        report(self, &self->last_report);
    }
    return self->last_report.process != NULL;
}

static void start_child(supervisor_t *self, const link_start_t *order)
{
    child_t *child = find_child(self, order->process);
    if (child && strcmp(child->state.token, order->token) == 0) {
        report(self, &child->state);
        return;
    }
    int64_t restarts = child ? child->state.restarts + !order->quiet : 0;
    if (child) {
        self->last_report = child->state;
        process_destroy(&child->process);
    } else {
        require(self->child_count < SUPERVISOR_MAX_CHILDREN, "too many processes");
        child = &self->children[self->child_count++];
    }
    int64_t pid = ++self->last_pid;
    *child = (child_t){{order->process, order->token, pid, restarts, .running = true},
                       process_new(self->network, order, pid, &self->quirk),
                       HUGE_VAL};
    report(self, &child->state);
}

static void stop_child(supervisor_t *self, const link_stop_t *order)
{
    child_t *child = find_child(self, order->process);
    if (child && order->is_final) {
        self->last_report = child->state;
        process_destroy(&child->process);
        *child = self->children[--self->child_count];
        self->dismissed_count++;
    } else if (child && child->process) {
        child->state.stopped = true;
        process_end(child->process, SIGKILL, 0);
    }
}

static void reap(supervisor_t *self, child_t *child)
{
    child->state.running = false;
    child->state.pid = 0;
    child->state.signal = child->process->signal;
    child->state.status = child->process->status;
    child->reap_at = HUGE_VAL;
    process_destroy(&child->process);
    report(self, &child->state);
}

static void keep_notice(supervisor_t *self, const link_notice_t *notice)
{
    buffer_add(&self->notices, notice->text);
    if (notice->process) {
        buffer_format(&self->notices, " [log of %s]", notice->process);
    }
    buffer_add(&self->notices, "\n");
}

static void keep_fault(supervisor_t *self, const fault_t *fault)
{
    link_setup_t *setup = &self->setup;
    setup->faults.items = arena_extend(&self->arena, setup->faults.items, setup->faults.count, sizeof *fault);
    setup->faults.items[setup->faults.count++] = *fault;
}

static void finish(supervisor_t *self, link_finished_t *finished)
{
    finished->summary.unplanned_restarts = self->unplanned_restarts;
    finished->summary.restarts += self->setup.epoch - 1;
    for (size_t i = 0; i < self->child_count; i++) {
        finished->summary.restarts += self->children[i].state.restarts;
    }
    self->finished = finished;
}

static void take_frame(supervisor_t *self, packet_t *packet)
{
    arena_t *arena = &self->arena;
    timeline_log_frame(self->network->time, "environment", "supervisor", packet->frame);
    frame_t frame = parse_frame(arena, packet->frame);
    free(packet);
    self->flushed_count -= self->flushed_count > 0;
    if (frame_is(&frame, LINK_START_TYPE)) {
        start_child(self, bind_value(arena, LINK_START_TYPE, &frame.fields));
    } else if (frame_is(&frame, LINK_STOP_TYPE)) {
        stop_child(self, bind_value(arena, LINK_STOP_TYPE, &frame.fields));
    } else if (frame_is(&frame, LINK_NOTICE_TYPE)) {
        keep_notice(self, bind_value(arena, LINK_NOTICE_TYPE, &frame.fields));
    } else if (frame_is(&frame, FAULT_TYPE)) {
        keep_fault(self, bind_value(arena, FAULT_TYPE, &frame.fields));
    } else if (frame_is(&frame, LINK_REPLACED_TYPE)) {
        self->unplanned_restarts++;
    } else if (frame_is(&frame, LINK_READY_TYPE)) {
        self->ready_epoch = self->setup.epoch;
    } else if (frame_is(&frame, LINK_FINISHED_TYPE)) {
        finish(self, bind_value(arena, LINK_FINISHED_TYPE, &frame.fields));
    }
}

double supervisor_due(supervisor_t *self)
{
    double due = fmin(queue_due(&self->from_environment), self->environment_reap_at);
    for (child_t *child = self->children; child < self->children + self->child_count; child++) {
        if (child->process && child->process->has_ended && child->reap_at == HUGE_VAL) {
            child->reap_at = soon(self);
        }
        due = child->reap_at < due ? child->reap_at : due;
    }
    return self->finished ? HUGE_VAL : due;
}

void supervisor_step(supervisor_t *self)
{
    double now = self->network->time->now;
    bool has_lost_environment = self->environment_reap_at <= now;
    while (self->from_environment.first && (has_lost_environment || queue_due(&self->from_environment) <= now)) {
        take_frame(self, queue_take(&self->from_environment, HUGE_VAL));
    }
    for (size_t i = 0; i < self->child_count; i++) {
        if (self->children[i].reap_at <= now) {
            reap(self, &self->children[i]);
        }
    }
    if (has_lost_environment && !self->finished) {
        self->unplanned_restarts++;
        start_environment(self);
    }
}

void supervisor_tell(supervisor_t *self, content_t content, bool flush)
{
    queue_put_content(&self->from_environment, soon(self), content);
    self->flushed_count = flush ? self->from_environment.count : self->flushed_count;
}

void supervisor_lose_environment(supervisor_t *self)
{
    size_t unflushed = self->from_environment.count - self->flushed_count;
    queue_cut(&self->from_environment, 0,
              self->flushed_count + random_below(&self->network->time->random, unflushed + 1));
    queue_clear(&self->to_environment);
    self->environment_reap_at = soon(self);
}

int64_t supervisor_count_notices(supervisor_t *self, const char *part)
{
    int64_t count = 0;
    for (const char *rest = buffer_text(&self->notices); (rest = strstr(rest, part)); rest++) {
        count++;
    }
    return count;
}
