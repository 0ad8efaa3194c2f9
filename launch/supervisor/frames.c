/* Acts on the environment's frames, which broker/link/link.yaml defines: its orders, its news and its summary. */
#include "common/clock.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/supervisor/logs.h"
#include "launch/supervisor/sandboxes.h"
#include "launch/supervisor/supervisor_parts.h"

#include <fcntl.h>
#include <inttypes.h>
#include <muster/bind.h>
#include <muster/file.h>
#include <poll.h>
#include <unistd.h>

static const double last_output_seconds = 4;

void supervisor_report_child(supervisor_t *self, const child_t *child)
{
    arena_t arena = {0};
    link_child_t state = child_report(child);
    budgets_explain(&self->children, child, &arena, &state);
    link_send(&self->link, link_child_content(&state));
    arena_release(&arena);
}

static void start_agent(supervisor_t *self, arena_t *arena, const link_start_t *order)
{
    if (!supervisor_can_start(self, order->process)) {
        return;
    }
    /* A program that is missing now, in mid-rebuild say, is a failure of that agent and not of the run. */
    char **words = programs_ordered(arena, order->world, order->role, order->command.items, order->command.count);
    words = order->has_sandbox ? sandboxes_wrap(arena, self->supervision, order, words) : words;
    child_t *child = children_start_agent(&self->children, order, words, &self->contact, self->problem);
    if (child) {
        budgets_add(&self->budgets, child, order);
        supervisor_report_child(self, child);
    } else {
        supervisor_fail(self);
    }
}

static void become_ready(supervisor_t *self, int64_t tick)
{
    self->is_recovering = false;
    if (tick > self->tick) {
        self->tick = tick;
        self->crashes = self->outside_kills = 0;
    }
    if (!self->was_ready) {
        self->was_ready = true;
        fork_servers_close(&self->children.fork_servers);
        chaos_schedule(&self->chaos, clock_now());
        if (self->supervision->greeting) {
            present_note("%s", self->supervision->greeting);
        }
    }
    if (self->ready_pipe < 0) {
        return;
    }
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        dup2(nothing, descriptor);
    }
    close(nothing);
    file_write_all(self->ready_pipe,
                   bytes_of_string(arena_format(self->arena, "%s\n", self->setup.listen ? self->setup.listen : "")));
    close(self->ready_pipe);
    self->ready_pipe = -1;
}

static void finish(supervisor_t *self, const value_t *fields)
{
    value_t kept = value_clone(self->arena, fields);
    link_finished_t *finished = bind_value(self->arena, LINK_FINISHED_TYPE, &kept);
    self->summary = finished->summary.digest[0] ? &finished->summary : NULL;
    self->over = true;
    if (finished->error) {
        supervisor_tell(self, "",
                        self->supervision->prepared->is_model ? ENVIRONMENT_NAME : NULL); /* for its traceback */
        problem_write(self->problem, "%s", finished->error);
        supervisor_fail(self);
    }
}

static void keep_output(supervisor_t *self, arena_t *arena, const frame_t *frame)
{
    const link_output_t *output = bind_value(arena, LINK_OUTPUT_TYPE, &frame->fields);
    const char *logs = self->supervision->deployment.logs;
    if (output->is_remark) {
        logs_remark(logs, output->process, "%.*s", (int)output->text.size, output->text.data);
    } else {
        logs_append(logs, output->process, output->text);
    }
}

static void take_frame(supervisor_t *self, arena_t *arena, const frame_t *frame)
{
    if (frame_is(frame, LINK_START_TYPE)) {
        start_agent(self, arena, bind_value(arena, LINK_START_TYPE, &frame->fields));
    } else if (frame_is(frame, LINK_STOP_TYPE)) {
        children_obey_stop(&self->children, bind_value(arena, LINK_STOP_TYPE, &frame->fields));
    } else if (frame_is(frame, LINK_UNLOADED_TYPE)) {
        self->crashes = 0;
        supervisor_tell(self, ((const link_unloaded_t *)bind_value(arena, LINK_UNLOADED_TYPE, &frame->fields))->text,
                        NULL);
    } else if (frame_is(frame, LINK_GROWN_TYPE)) {
        const link_grown_t *grown = bind_value(arena, LINK_GROWN_TYPE, &frame->fields);
        growth_note(&self->growth, grown->population, clock_now());
    } else if (frame_is(frame, LINK_NOTICE_TYPE)) {
        const link_notice_t *notice = bind_value(arena, LINK_NOTICE_TYPE, &frame->fields);
        supervisor_tell(self, notice->text, notice->process);
    } else if (frame_is(frame, FAULT_TYPE)) {
        const fault_t *fault = bind_value(arena, FAULT_TYPE, &frame->fields);
        if (faults_add(&self->faults, fault) && self->faults.count <= FAULTS_SHOWN) {
            supervisor_tell(self, arena_format(arena, "fault at tick %" PRId64 ": %s", fault->tick, fault->text), NULL);
        }
    } else if (frame_is(frame, LINK_REPLACED_TYPE)) {
        self->unplanned_restarts++;
    } else if (frame_is(frame, LINK_PROGRESS_TYPE)) {
        display_draw(&self->display, bind_value(arena, LINK_PROGRESS_TYPE, &frame->fields));
    } else if (frame_is(frame, LINK_SAMPLE_TYPE)) {
        const link_sample_t *sample = bind_value(arena, LINK_SAMPLE_TYPE, &frame->fields);
        if (!series_add(self->supervision->series, sample->tick, &sample->metrics, self->problem)) {
            supervisor_fail(self);
        }
    } else if (frame_is(frame, LINK_LISTENING_TYPE) && self->setup.listen == self->supervision->setup.listen) {
        /* The port may have been a wildcard. A successor must take the very same one. */
        const link_listening_t *listening = bind_value(arena, LINK_LISTENING_TYPE, &frame->fields);
        self->setup.listen = arena_string(self->arena, listening->endpoint);
        supervisor_tell(self, arena_format(arena, "listening on %s", self->setup.listen), NULL);
        if (!nodes_start(&self->nodes, &self->children, self->setup.listen, self->problem)) {
            supervisor_fail(self);
        }
    } else if (frame_is(frame, LINK_OUTPUT_TYPE)) {
        keep_output(self, arena, frame);
    } else if (frame_is(frame, LINK_READY_TYPE)) {
        become_ready(self, ((const link_ready_t *)bind_value(arena, LINK_READY_TYPE, &frame->fields))->tick);
    } else if (frame_is(frame, LINK_FINISHED_TYPE)) {
        finish(self, &frame->fields);
    }
}

void supervisor_serve_link(supervisor_t *self)
{
    arena_t arena = {0};
    frame_t frame;
    link_pump(&self->link);
    while (!self->over && link_take(&self->link, &arena, &frame)) {
        take_frame(self, &arena, &frame);
        if (!self->over) {
            supervisor_check_memory(self, clock_now()); /* a burst of orders may take long to carry out */
        }
    }
    arena_release(&arena);
}

void supervisor_keep_last_output(supervisor_t *self)
{
    arena_t arena = {0};
    for (double end = clock_now() + last_output_seconds;; link_pump(&self->link)) {
        for (frame_t frame; link_take(&self->link, &arena, &frame); arena_reset(&arena)) {
            if (frame_is(&frame, LINK_OUTPUT_TYPE)) {
                keep_output(self, &arena, &frame);
            }
        }
        if (self->link.closed || clock_now() > end) {
            break;
        }
        poll(&(struct pollfd){self->link.descriptor, POLLIN, 0}, 1, clock_ms_until(end));
    }
    arena_release(&arena);
}
