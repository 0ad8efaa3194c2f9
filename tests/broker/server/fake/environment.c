#include "environment.h"

#include "broker/link/folder.h"
#include "broker/server/checkpoint_file.h"
#include "ontology/unpack.h"

#include <inttypes.h>
#include <muster/file.h>
#include <stdio.h>
#include <stdlib.h>

enum { HISTORY_LENGTH = 1024 };

static network_t *network_of(const environment_t *self)
{
    return self->supervisor->network;
}

const broker_t *environment_broker(const environment_t *self)
{
    return self->engine ? self->engine->broker : NULL;
}

static send_result_t send_frame(void *context, channel_t channel, const route_t *route, bytes_t frame)
{
    (void)channel;
    environment_t *self = context;
    disk_pass(CRASH_IN_SEND);
    return self->disk->has_crashed ? SEND_OK : network_send(network_of(self), route, frame);
}

static void tell_supervisor(void *context, content_t content, bool flush)
{
    environment_t *self = context;
    disk_pass(CRASH_IN_SEND);
    if (!self->disk->has_crashed) {
        supervisor_tell(self->supervisor, content, flush);
    }
}

static double read_clock(void *context)
{
    return network_of(context)->time->now;
}

static token_t new_token(void *context)
{
    token_t token = {{0}};
    snprintf(token.text, sizeof token.text, "token-%" PRId64, ++((environment_t *)context)->token_count);
    return token;
}

static bool is_suspended(void *context, int64_t pid)
{
    const process_t *process = supervisor_process_of(((environment_t *)context)->supervisor, pid);
    return process && process->stopped_until > read_clock(context);
}

static bool is_outdated(void *context, const plan_t *plan, const agent_entry_t *entry, int64_t pid)
{
    (void)context, (void)plan, (void)entry, (void)pid;
    return false;
}

static void start(environment_t *self, const link_setup_t *setup)
{
    buffer_t saved = {0};
    problem_t problem;
    const saved_snapshot_t *snapshot = checkpoint_file_load(&self->arena, disk_path(self->disk, FOLDER_CHECKPOINT),
                                                            setup->checkpoint, NULL, &saved, &problem);
    self->engine = snapshot ? chatter_resume(&self->arena, snapshot, &problem) : NULL;
    require(self->engine, problem.text);
    buffer_release(&saved);
    driver_t driver = {.context = self,
                       .send = send_frame,
                       .tell_supervisor = tell_supervisor,
                       .now = read_clock,
                       .new_token = new_token,
                       .is_suspended = is_suspended,
                       .is_outdated = is_outdated,
                       .pid = 1,
                       .descriptor_limit = 1024,
                       .history_length = HISTORY_LENGTH};
    driver.loader = setup->in_process ? fake_loader_open(&self->loader, self->engine, network_of(self)->time) : NULL;
    self->server = server_new(self->engine->broker, snapshot->has_server ? &snapshot->server : NULL, setup, &driver);
    network_of(self)->is_listening = true;
    server_start(self->server, NULL);
}

static void end(environment_t *self)
{
    if (self->server) {
        server_destroy(&self->server);
    }
    muster_engine_close(&self->engine);
    arena_release(&self->arena);
    self->stopped_until = 0;
    network_of(self)->is_listening = false;
}

bool environment_kill(environment_t *self)
{
    supervisor_t *supervisor = self->supervisor;
    if (!self->server) {
        return false;
    }
    self->crashes_in_recovery += supervisor->setup.epoch > 1 && supervisor->ready_epoch < supervisor->setup.epoch;
    end(self);
    network_crash(network_of(self));
    supervisor_lose_environment(supervisor);
    return true;
}

void environment_release(environment_t *self)
{
    end(self);
    buffer_release(&self->last_snapshot);
}

double environment_due(const environment_t *self)
{
    double link_due = queue_due(&self->supervisor->to_environment);
    if (!self->server) {
        const packet_t *first = self->supervisor->to_environment.first;
        return first && unpack_is_frame(LINK_SETUP_TYPE, first->frame) ? link_due : HUGE_VAL;
    }
    double frame_due = fmin(link_due, queue_due(&network_of(self)->to_server));
    return fmax(fmin(frame_due, fmin(self->advance_at, server_next_timer(self->server))), self->stopped_until);
}

static void serve_link(environment_t *self)
{
    for (packet_t *packet; (packet = queue_take(&self->supervisor->to_environment, read_clock(self)));) {
        timeline_log_frame(network_of(self)->time, "supervisor", "environment", packet->frame);
        frame_t frame = parse_frame(&self->arena, packet->frame);
        free(packet);
        if (frame_is(&frame, LINK_SETUP_TYPE)) {
            start(self, bind_value(&self->arena, LINK_SETUP_TYPE, &frame.fields));
        } else {
            server_child_changed(self->server, bind_value(&self->arena, LINK_CHILD_TYPE, &frame.fields));
        }
    }
}

static void serve_sockets(environment_t *self)
{
    channel_t channel = CHANNEL_AGENTS;
    delivery_t delivery;
    for (packet_t *packet = NULL; network_receive(network_of(self), &channel, &delivery, &packet);) {
        server_receive(self->server, channel, &delivery);
        free(packet);
    }
}

static void finish(environment_t *self)
{
    const broker_t *broker = self->engine->broker;
    if (!self->disk->has_crashed && broker->phase == BROKER_RESTING) {
        buffer_clear(&self->last_snapshot);
        snapshot_write(broker, NULL, &self->last_snapshot);
    }
    server_finish(self->server);
    server_say_bye(self->server);
}

void environment_step(environment_t *self)
{
    timeline_t *time = network_of(self)->time;
    disk_watch(self->disk);
    serve_link(self);
    serve_sockets(self);
    if (server_next_timer(self->server) <= time->now || timeline_chance(time, 0.2)) {
        server_check_timers(self->server);
    }
    if (!server_is_over(self->server)) {
        self->advance_at = server_advance(self->server);
    }
    bool is_over = server_is_over(self->server);
    if (is_over) {
        finish(self);
    }
    if (self->disk->has_crashed) {
        self->crashes_at[self->disk->crash_site]++;
        environment_kill(self);
    } else if (is_over) {
        end(self);
    } else if (timeline_chance(time, 0.2)) { /* it is busy for a moment, so that several frames wait for it */
        self->stopped_until = time->now + timeline_delay(time);
    }
    disk_unwatch(self->disk);
}
