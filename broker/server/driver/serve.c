#include "broker/server/driver/serve.h"

#include "broker/link/folder.h"
#include "broker/server/driver/curve.h"
#include "broker/server/driver/intake.h"
#include "broker/server/driver/proc.h"
#include "broker/server/server.h"
#include "common/clock.h"

#include <muster/alloc.h>
#include <muster/bind.h>

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

static const double poll_seconds = 0.005; /* how long a busy run may leave its other sockets unread */
static const double bye_seconds = 1;
static const double node_bye_seconds = 3; /* a node first waits for its agents, and sends their last output */

static const struct {
    const char *file;
    int backlog; /* the frames that may wait for one peer */
    int batch;   /* the frames that are read before the other sockets get their turn */
} channels[CHANNEL_COUNT] = {[CHANNEL_AGENTS] = {FOLDER_AGENTS, 64, 256},
                             [CHANNEL_CONTROL] = {FOLDER_CONTROL, 16, 16},
                             [CHANNEL_TAP] = {FOLDER_TAP, 256, 32}};

typedef struct {
    server_t *server;
    link_t *link;
    const loader_t *loader; /* or NULL */
    void *context;
    void *sockets[CHANNEL_COUNT];
    curve_t curve;
    double poll_at;
    bool has_told_of_cut;
    arena_t arena;
} serve_t;

static send_result_t send_frame(void *context, channel_t channel, const route_t *route, bytes_t frame)
{
    return router_send(((serve_t *)context)->sockets[channel], route, frame);
}

static void tell_supervisor(void *context, content_t content, bool flush)
{
    serve_t *self = context;
    link_send(self->link, content);
    if (flush) {
        link_drain(self->link);
    }
}

static double read_clock(void *context)
{
    (void)context;
    return clock_now();
}

static token_t new_token(void *context)
{
    (void)context;
    return token_new();
}

static bool open_sockets(serve_t *self, const link_setup_t *setup, problem_t *problem)
{
    static const channel_t order[] = {CHANNEL_TAP, CHANNEL_AGENTS, CHANNEL_CONTROL}; /* commands wait for the last */
    self->context = zmq_ctx_new();
    if (!self->context) {
        return problem_set(problem, "cannot start ZeroMQ: %s", zmq_strerror(errno));
    }
    for (const channel_t *channel = order; channel < order + COUNT_OF(order); channel++) {
        const char *endpoint = folder_endpoint(&self->arena, setup->folder_name, channels[*channel].file);
        self->sockets[*channel] = router_open(self->context, endpoint, channels[*channel].backlog, problem);
        if (!self->sockets[*channel]) {
            return false;
        }
    }
    if (setup->listen) {
        if (!curve_open(&self->curve, self->context, self->sockets[CHANNEL_AGENTS], setup, problem)) {
            return false;
        }
        link_send(self->link, link_listening_content(&(link_listening_t){self->curve.endpoint}));
    }
    return true;
}

static void close_sockets(serve_t *self)
{
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        if (self->sockets[i]) {
            zmq_close(self->sockets[i]);
        }
    }
    curve_close(&self->curve);
    while (self->context && zmq_ctx_term(self->context) < 0 && errno == EINTR) {
    }
}

/* Passes the server one frame, and says whether there was one. */
static bool receive(serve_t *self, channel_t channel, bool waits)
{
    delivery_t delivery;
    zmq_msg_t body;
    if (!router_receive(self->sockets[channel], waits, &delivery, &body)) {
        return false;
    }
    delivery.grant = curve_grant(&self->curve, &body);
    if (server_receive(self->server, channel, &delivery)) {
        intake_trust(&body);
    }
    zmq_msg_close(&body);
    return true;
}

static void receive_batch(serve_t *self, channel_t channel)
{
    for (int i = 0; i < channels[channel].batch && receive(self, channel, false); i++) {
    }
}

static void receive_from_supervisor(serve_t *self)
{
    link_pump(self->link);
    arena_reset(&self->arena);
    for (frame_t frame; link_take(self->link, &self->arena, &frame);) {
        if (frame_is(&frame, LINK_CHILD_TYPE)) {
            server_child_changed(self->server, bind_value(&self->arena, LINK_CHILD_TYPE, &frame.fields));
        } else if (frame_is(&frame, LINK_HALT_TYPE)) {
            server_halt(self->server);
        }
    }
    if (self->link->closed) {
        server_fail(self->server, "the supervisor has gone");
    }
}

static void notify(serve_t *self, const char *text)
{
    link_send(self->link, link_notice_content(&(link_notice_t){text}));
}

enum { SUPERVISOR = CHANNEL_COUNT, KEYS, CALLS, POLLED_COUNT };

typedef struct {
    zmq_pollitem_t *items;
    long timeout_ms;
} polling_t;

static void block(void *argument, int calls)
{
    const polling_t *polling = argument;
    polling->items[CALLS] = (zmq_pollitem_t){NULL, calls, ZMQ_POLLIN, 0};
    zmq_poll(polling->items, POLLED_COUNT, polling->timeout_ms);
}

/* Waits for any socket, or for a loaded agent's outside call, until `moment` at the latest. */
static void poll_all(serve_t *self, double moment)
{
    zmq_pollitem_t items[POLLED_COUNT] = {
        [CHANNEL_AGENTS] = {self->sockets[CHANNEL_AGENTS], 0, ZMQ_POLLIN, 0},
        [CHANNEL_CONTROL] = {self->sockets[CHANNEL_CONTROL], 0, ZMQ_POLLIN, 0},
        [CHANNEL_TAP] = {self->sockets[CHANNEL_TAP], 0, ZMQ_POLLIN, 0},
        [SUPERVISOR] = {NULL, self->link->descriptor, ZMQ_POLLIN | (self->link->outgoing.size ? ZMQ_POLLOUT : 0), 0},
        [KEYS] = {self->curve.requests, -1, ZMQ_POLLIN, 0},
    };
    polling_t polling = {items, clock_ms_until(fmin(moment, server_next_timer(self->server)))};
    if (self->loader) {
        self->loader->wait(self->loader->context, block, &polling);
    } else {
        block(&polling, -1);
    }
    if (items[SUPERVISOR].revents) {
        receive_from_supervisor(self);
    }
    for (channel_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (items[channel].revents) {
            receive_batch(self, channel);
        }
    }
    const char *unknown = items[KEYS].revents ? curve_answer(&self->curve) : NULL;
    if (unknown) {
        arena_reset(&self->arena);
        notify(self, arena_format(&self->arena, "refused a connection with the unknown key %s", unknown));
    }
    if (!self->has_told_of_cut && intake_has_cut()) {
        self->has_told_of_cut = true;
        notify(self, "cut off a peer that sent too much without ending its message");
    }
    self->poll_at = clock_now() + poll_seconds;
    server_check_timers(self->server);
}

static void run(serve_t *self)
{
    server_t *server = self->server;
    receive_from_supervisor(self); /* frames may have come together with the setup */
    for (double moment = server_advance(server); !server_is_over(server); moment = server_advance(server)) {
        /* In a busy round the next frame is nearly always an answer, and polling five sockets for it would cost more
         * than the answer itself. */
        bool is_busy = server_awaits_answers(server);
        if (clock_now() >= self->poll_at) {
            poll_all(self, is_busy ? 0 : moment);
        } else if (is_busy ? !receive(self, CHANNEL_AGENTS, true) : moment > 0) {
            poll_all(self, moment);
        }
    }
}

void serve_run(broker_t *broker, const value_t *extra, const link_setup_t *setup, const loader_t *loader, link_t *link)
{
    enum { BYE_PAUSE_MS = 2 };
    /* A busy round frees megabytes that the next one needs again. By default they would go back to the system each
     * time, and return one page fault after another. */
    mallopt(M_MMAP_THRESHOLD, 2 * FRAME_MAX_BYTES);
    mallopt(M_TRIM_THRESHOLD, 8 * FRAME_MAX_BYTES);
    struct rlimit descriptors = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    serve_t self = {.link = link, .loader = loader};
    driver_t driver = {&self,
                       send_frame,
                       tell_supervisor,
                       read_clock,
                       new_token,
                       proc_is_suspended,
                       proc_is_outdated,
                       getpid(),
                       descriptors.rlim_cur,
                       DRIVER_HISTORY_LENGTH,
                       loader,
                       proc_cpu_s};
    self.server = server_new(broker, extra, setup, &driver);
    problem_t problem;
    if (!server_is_over(self.server) && !open_sockets(&self, setup, &problem)) {
        server_fail(self.server, problem.text);
    }
    if (!server_is_over(self.server)) {
        server_start(self.server, setup->listen ? self.curve.endpoint : NULL);
        run(&self);
    }
    server_finish(self.server);
    double end = clock_now() + (setup->nodes > 0 ? node_bye_seconds : bye_seconds);
    while (clock_now() < end && server_say_bye(self.server)) {
        poll(NULL, 0, BYE_PAUSE_MS);
        receive_batch(&self, CHANNEL_AGENTS);
        receive_batch(&self, CHANNEL_TAP);
    }
    if (setup->nodes > 0) {
        link_drain(link);
    }
    close_sockets(&self);
    server_destroy(&self.server);
    arena_release(&self.arena);
}
