#include "agents/dealer.h"
#include "broker/core/plan.h"
#include "broker/link/folder.h"
#include "commands.h"
#include "common/clock.h"
#include "concepts/wire.h"
#include "launch/cli/deployment.h"
#include "launch/cli/keys.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/cli/room.h"
#include "launch/supervisor/children.h"

#include <muster/bind.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PROCESSES = 4096 };
static const double offer_seconds = 1;
static const double busy_offer_seconds = 0.2;
static const double grace_seconds = 1;

typedef struct {
    call_t *call;
    contact_t contact;
    link_host_t offer;
    token_t id;
    double timeout;
    dealer_t *dealer;
    children_t children;
    bool joined;
    double heard_at;
    double offer_at;
    double ordered_at; /* on a node, when the last `start` came */
} host_t;

static void make_offer(host_t *self)
{
    arena_t arena = {0};
    link_host_t offer = self->offer;
    offer.children.items = ARENA_NEW(&arena, link_child_t, self->children.count);
    for (size_t i = 0; i < self->children.count; i++) {
        offer.children.items[offer.children.count++] = child_report(self->children.all[i]);
    }
    dealer_say(self->dealer, link_host_content(&offer));
    self->offer_at = clock_now() + offer_seconds;
    arena_release(&arena);
}

static void report(host_t *self, const child_t *child)
{
    link_child_t state = child_report(child);
    dealer_say(self->dealer, link_child_content(&state));
}

static void send_output(void *self, const char *process, bytes_t text)
{
    dealer_say(((host_t *)self)->dealer, link_output_content(&(link_output_t){process, text}));
}

/* A node's processes get the same lines in their logs as the supervisor's. */
static void remark_on(host_t *self, const child_t *child)
{
    buffer_t text = {0};
    if (child->running) {
        buffer_format(&text, "process %d started on %s", child->pid, self->offer.node.name);
    } else {
        buffer_format(&text, "process %d ended with %s %d", child->pid, child->signal ? "signal" : "status",
                      child->signal ? child->signal : child->status);
    }
    dealer_say(self->dealer, link_output_content(&(link_output_t){child->process, buffer_bytes(&text), true}));
    buffer_release(&text);
}

/* These return an exit status, or GOING_ON. */

/* As on the supervisor's own machine, a program that is missing fails that agent alone. */
static int start_for_supervisor(host_t *self, arena_t *arena, const link_start_t *order)
{
    const child_t *known = children_find(&self->children, order->process);
    bool is_repeated = known && strcmp(known->token.text, order->token) == 0;
    char **words = programs_ordered(arena, order->world, order->role, order->command.items, order->command.count);
    child_t *child = children_start_agent(&self->children, order, words, &self->contact, self->call->problem);
    self->ordered_at = clock_now();
    if (child) {
        child->restarts = known ? child->restarts : order->restarts;
        if (!is_repeated) {
            remark_on(self, child);
        }
        report(self, child);
    }
    return child ? GOING_ON : EXIT_FAILED;
}

static int start_agent(host_t *self, arena_t *arena, const frame_t *frame)
{
    call_t *call = self->call;
    link_start_t *order = bind_checked(arena, LINK_START_TYPE, &frame->fields, "start", call->problem);
    if (!order || self->children.count > MAX_PROCESSES) {
        return order ? call_fail(call, EXIT_FAILED, "asked to run more than %d agents", MAX_PROCESSES) : EXIT_FAILED;
    }
    /* The environment drops the orders that do not fit in its queue, and repeats them after each offer. */
    self->offer_at = fmin(self->offer_at, clock_now() + busy_offer_seconds);
    if (self->offer.has_node) {
        return start_for_supervisor(self, arena, order);
    }
    if (call->rest[0]) {
        order->command.items = (const char **)call->rest;
        order->command.count = call->rest_count;
        order->folder = ".";
    } else if (call_has(call, "model")) {
        order->command.items = plan_model_command(arena, call_text(call, "model"), order->role, &order->command.count);
        order->folder = ".";
    } else if (order->command.count > 0 && self->contact.server_key) {
        return call_fail(
            call, EXIT_BAD_INPUT,
            "%s has its own command, and this host runs none that comes over the network; give it after --, "
            "or for a Python model give --model FILE",
            order->agent);
    }
    char **words = programs_agent(arena, order->world, order->role, order->command.items, order->command.count,
                                  order->folder, call->problem);
    if (!words) {
        problem_write_prefix(call->problem, "%s: ", order->agent);
        return EXIT_BAD_INPUT;
    }
    const child_t *child = children_start_agent(&self->children, order, words, &self->contact, call->problem);
    if (child) {
        report(self, child);
    }
    return child ? GOING_ON : EXIT_FAILED;
}

static int take_frame(host_t *self, arena_t *arena, const frame_t *frame)
{
    self->heard_at = clock_now();
    if (frame_is(frame, LINK_START_TYPE)) {
        return start_agent(self, arena, frame);
    }
    if (frame_is(frame, WIRE_REFUSED_TYPE)) {
        return call_fail(self->call, EXIT_FAILED, "the environment refused: %s",
                         value_text_or(value_get(&frame->fields, "reason"), ""));
    }
    if (frame_is(frame, WIRE_IDENTIFY_TYPE)) {
        make_offer(self);
    } else if (frame_is(frame, LINK_STOP_TYPE)) {
        children_obey_stop(&self->children, bind_value(arena, LINK_STOP_TYPE, &frame->fields));
    } else if (frame_is(frame, LINK_NOTICE_TYPE)) {
        present_note("%s", value_text_or(value_get(&frame->fields, "text"), ""));
    } else if (frame_is(frame, LINK_HOSTING_TYPE) && !self->joined) {
        self->joined = true;
        buffer_t names = {0};
        present_names(&names, "joined with ", value_get(&frame->fields, "agents"));
        present_note("%.*s", names.size ? (int)names.size - 1 : 0, buffer_text(&names));
        buffer_release(&names);
    }
    return frame_is(frame, WIRE_BYE_TYPE) ? EXIT_DONE : GOING_ON;
}

static int serve_once(host_t *self, arena_t *arena)
{
    frame_t frame;
    dealer_result_t got =
        dealer_receive(self->dealer, clock_ms_until(fmin(self->offer_at, self->heard_at + self->timeout)),
                       self->children.descriptor, &frame, self->call->problem);
    int status = got == DEALER_FRAME ? take_frame(self, arena, &frame) : got == DEALER_FAILED ? EXIT_FAILED : GOING_ON;
    if (status != GOING_ON) {
        return status;
    }
    double before = clock_now();
    children_serve(&self->children);
    self->heard_at += clock_now() - before; /* time suspended by Ctrl-Z is not the environment's silence */
    for (const child_t *child = NULL; (child = children_next_exit(&self->children));) {
        if (self->offer.has_node) {
            remark_on(self, child);
        }
        report(self, child);
    }
    if (clock_now() >= self->offer_at) {
        make_offer(self);
    }
    if (self->children.fork_servers.is_open && self->joined && clock_now() - self->ordered_at > offer_seconds) {
        fork_servers_close(&self->children.fork_servers); /* its first agents have all been started */
    }
    if (self->children.interrupts > 0) {
        return EXIT_DONE;
    }
    if (clock_now() - self->heard_at < self->timeout) {
        return GOING_ON;
    }
    return call_fail(self->call, EXIT_FAILED, "no answer from %s for %g s%s", self->contact.endpoint, self->timeout,
                     self->joined || !self->contact.server_key ? "" : "; check the address and --server-key");
}

static int find_local(host_t *self)
{
    enum { POLL_MS = 20 };
    call_t *call = self->call;
    if (call_has(call, "key") || call_has(call, "server-key")) {
        return call_fail(call, EXIT_BAD_INPUT, "--key and --server-key go with a tcp:// address");
    }
    deployment_t deployment;
    const char *name = call_text(call, "name");
    int status = name ? deployment_locate(call, name, &deployment) : deployment_find(call, false, &deployment);
    for (double end = clock_now() + self->timeout; !name && status == EXIT_FAILED && clock_now() < end;) {
        poll(NULL, 0, POLL_MS);
        status = deployment_find(call, false, &deployment);
    }
    self->contact.endpoint =
        status == EXIT_DONE ? folder_endpoint(call->arena, deployment.folder, FOLDER_AGENTS) : NULL;
    return status;
}

static int find_remote(host_t *self)
{
    call_t *call = self->call;
    if (!call_has(call, "key") || !call_has(call, "server-key")) {
        return call_fail(call, EXIT_BAD_INPUT, "tcp:// needs --key and --server-key; see `muster keygen --help`");
    }
    key_file_t own;
    key_file_t server;
    if (!keys_read_secret(call->arena, call_text(call, "key"), &own, call->problem) ||
        !keys_read(call->arena, call_text(call, "server-key"), &server, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    self->contact = (contact_t){call->operands[0], server.public, own.public, own.secret};
    return EXIT_DONE;
}

/* The keys come from the run that has started this process, so its commands are the user's own. */
static int find_as_node(host_t *self, bool has_address)
{
    call_t *call = self->call;
    if (!has_address || call->operand_count > 1 || call->rest[0] || call_has(call, "key") ||
        call_has(call, "server-key")) {
        return call_fail(call, EXIT_BAD_INPUT, "--node takes a tcp:// address, and no agents, keys or command");
    }
    key_file_t own;
    key_file_t server;
    if (!call_int(call, "node", 0, INT32_MAX, &self->offer.node.number) ||
        !keys_read_handed(call->arena, STDIN_FILENO, &server, &own, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    const char *name = getenv("SLURMD_NODENAME");
    self->offer.has_node = true;
    self->offer.node.name = name ? name : "";
    self->contact = (contact_t){call->operands[0], server.public, own.public, own.secret};
    room_reserve_descriptors(MAX_PROCESSES, &(problem_t){{0}}); /* as many as it can: each process has a pipe */
    return EXIT_DONE;
}

static int join(call_t *call)
{
    const char *model = call_text(call, "model");
    if (model && (call->rest[0] || call_has(call, "node"))) {
        return call_fail(call, EXIT_BAD_INPUT, "--model goes with neither a command nor --node");
    }
    if (model && (!plan_is_model_file(model) || access(model, R_OK) != 0)) {
        return call_fail(call, EXIT_BAD_INPUT, "--model needs a model's .py file, and %s is none that can be read",
                         model);
    }
    size_t remote = call->operands[0] && strncmp(call->operands[0], "tcp://", 6) == 0;
    host_t self = {.call = call, .id = token_new(), .timeout = 60};
    self.offer = (link_host_t){.protocol = PROTOCOL_VERSION,
                               .id = self.id.text,
                               .agents = {call->operands + remote, call->operand_count - remote}};
    int status = !call_real(call, "timeout", 0.01, 1e7, &self.timeout) ? EXIT_BAD_INPUT
                 : call_has(call, "node")                              ? find_as_node(&self, remote)
                 : remote                                              ? find_remote(&self)
                                                                       : find_local(&self);
    if (status != EXIT_DONE || !children_open(&self.children, NULL, call->problem)) {
        return status == EXIT_DONE ? EXIT_FAILED : status;
    }
    if (self.offer.has_node) {
        self.children.take_output = send_output;
        self.children.context = &self;
        fork_servers_open(&self.children.fork_servers);
    }
    dealer_keys_t keys = {self.contact.server_key, self.contact.public_key, self.contact.secret_key};
    self.dealer = dealer_new(self.contact.endpoint, &keys, call->problem);
    self.heard_at = clock_now();
    arena_t arena = {0};
    for (status = self.dealer ? GOING_ON : EXIT_BAD_INPUT; status == GOING_ON; arena_reset(&arena)) {
        status = serve_once(&self, &arena);
    }
    children_close(&self.children, status == EXIT_DONE && self.children.interrupts == 0 ? grace_seconds : 0);
    if (self.dealer) { /* done last, or an agent that outlived its host would rejoin as if started by hand */
        dealer_say(self.dealer, link_leave_content(&(link_leave_t){0}));
    }
    dealer_destroy(&self.dealer);
    arena_release(&arena);
    return status;
}

const command_t join_command = {
    .name = "join",
    .operands = "[tcp://HOST:PORT] [AGENT...] [-- COMMAND...]",
    .max_operands = 4097,
    .takes_rest = true,
    .summary = "Run a scenario's external agents, here or on another host",
    .details =
        "AGENT may be a shell pattern. With none, it takes every free external agent that its key allows. It runs\n"
        "each role's own program, or COMMAND, and restarts it as the supervisor would. It may start first.",
    .example = "muster join tcp://192.0.2.7:7450 'blue-*' --key lab.key_secret --server-key server.key",
    .flags =
        (const flag_t[]){
            {"key", "FILE", "This host's secret key"},
            {"server-key", "FILE", "The environment's public key"},
            {"model", "FILE", "This host's copy of the Python model that has the agents' roles"},
            {"timeout", "SECONDS", "Give up when the environment has been silent this long (default 60)"},
            {"name", "NAME", "The local deployment, when there is no address"},
            {"node", "N", "Only for `muster run --slurm`, which starts such a join on each node"},
            {0},
        },
    .run = join,
};
