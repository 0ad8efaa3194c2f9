#include "agents/dealer.h"
#include "broker/link/folder.h"
#include "commands.h"
#include "concepts/wire.h"
#include "launch/cli/deployment.h"
#include "launch/cli/programs.h"
#include "launch/supervisor/children.h"

#include <errno.h>
#include <muster/bind.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { POLL_MS = 20 };

typedef struct {
    call_t *call;
    deployment_t deployment;
    contact_t contact;
    dealer_t *dealer;
    token_t id;
    link_child_t child; /* its pid is 0 until it has started */
} debugger_t;

/* These return an exit status, or GOING_ON. */

static int start(debugger_t *self, const frame_t *frame)
{
    call_t *call = self->call;
    value_t fields = value_clone(call->arena, &frame->fields);
    const link_start_t *order = bind_value(call->arena, LINK_START_TYPE, &fields);
    char **own = programs_agent(call->arena, order->world, order->role, order->command.items, order->command.count,
                                order->folder, call->problem);
    if (!own) {
        return EXIT_FAILED;
    }
    size_t count = call->rest_count;
    char **words = ARENA_NEW(call->arena, char *, count + order->command.count + 2);
    memcpy(words, call->rest, count * sizeof *words);
    memcpy(words + count, own, (order->command.count + 1) * sizeof *words);
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for the debugger */
    pid_t pid = spawn_process((spawn_t){.words = words,
                                        .variables = contact_variables(call->arena, &self->contact, order),
                                        .folder = order->command.count ? order->folder : NULL,
                                        .in_foreground = true});
    self->child = (link_child_t){.process = order->process, .token = order->token, .pid = pid, .running = true};
    return pid > 0 ? GOING_ON : call_fail(call, EXIT_FAILED, "cannot start %s: %s", words[0], strerror(errno));
}

static int take_frame(debugger_t *self, const frame_t *frame)
{
    call_t *call = self->call;
    bool started = self->child.pid > 0;
    if (frame_is(frame, WIRE_IDENTIFY_TYPE)) {
        link_host_t offer = {PROTOCOL_VERSION, self->id.text, {call->operands, 1}, true, {&self->child, started}};
        dealer_say(self->dealer, link_host_content(&offer));
    } else if (frame_is(frame, LINK_START_TYPE) && !started) {
        return start(self, frame);
    } else if (frame_is(frame, LINK_HOSTING_TYPE) && !started) {
        return call_fail(call, EXIT_FAILED, "%s is down; bring it up with `muster restart` first", call->operands[0]);
    } else if (frame_is(frame, WIRE_REFUSED_TYPE) && !started) {
        return call_fail(call, EXIT_BAD_INPUT, "%s", value_text_or(value_get(&frame->fields, "reason"), "refused"));
    }
    return GOING_ON;
}

static int serve_once(debugger_t *self)
{
    frame_t frame;
    dealer_result_t got = dealer_receive(self->dealer, POLL_MS, -1, &frame, self->call->problem);
    if (got != DEALER_QUIET) {
        return got == DEALER_FRAME ? take_frame(self, &frame) : EXIT_FAILED;
    }
    int status = 0;
    if (self->child.pid > 0) {
        bool ended = waitpid((pid_t)self->child.pid, &status, WNOHANG) > 0;
        return !ended ? GOING_ON : status == 0 ? EXIT_DONE : EXIT_FAILED;
    }
    return deployment_is_running(&self->deployment) ? GOING_ON
                                                    : call_fail(self->call, EXIT_FAILED, "the run has ended");
}

static int debug(call_t *call)
{
    debugger_t self = {.call = call, .id = token_new()};
    if (!name_is_valid(call->operands[0])) {
        return call_fail(call, EXIT_BAD_INPUT, "no agent is called \"%s\"", call->operands[0]);
    }
    if (call->rest[0] && !programs_locate(call->arena, call->rest[0], ".", call->problem)) {
        return EXIT_BAD_INPUT;
    }
    int status = deployment_find(call, false, &self.deployment);
    if (status != EXIT_DONE) {
        return status;
    }
    self.contact.endpoint = folder_endpoint(call->arena, self.deployment.folder, FOLDER_AGENTS);
    self.dealer = dealer_new(self.contact.endpoint, NULL, call->problem);
    for (status = self.dealer ? GOING_ON : EXIT_FAILED; status == GOING_ON;) {
        status = serve_once(&self);
    }
    if (self.dealer) {
        dealer_say(self.dealer, link_leave_content(&(link_leave_t){0}));
    }
    dealer_destroy(&self.dealer);
    return status;
}

const command_t debug_command = {
    .name = "debug",
    .operands = "AGENT [-- DEBUGGER...]",
    .min_operands = 1,
    .max_operands = 1,
    .takes_rest = true,
    .summary = "Run one agent of a run in this terminal, with no deadline",
    .details = "The agent's own command is added to DEBUGGER. When that exits, the supervisor takes the agent back.",
    .example = "muster debug scout -- gdb --args",
    .flags = (const flag_t[]){FLAG_NAME, {0}},
    .run = debug,
};
