#include "agents/runtime/dealer.h"
#include "broker/link/folder.h"
#include "broker/sniffer/transcript.h"
#include "commands.h"
#include "common/clock.h"
#include "concepts/control.h"
#include "concepts/wire.h"
#include "launch/cli/deployment.h"
#include "launch/cli/present.h"
#include "ontology/bind.h"

#include <inttypes.h>
#include <unistd.h>

enum { LOOK_MS = 100, GOING_ON = -1 };
static const double unfold_seconds = 1;

typedef struct {
    call_t *call;
    deployment_t deployment;
    dealer_t *dealer;
    filter_t filter;
    transcript_t transcript;
    bool attached;
    int64_t last_id;
    int64_t wanted;
    double unfold_at;
} sniffer_t;

/* These return an exit status, or GOING_ON. */

static int attach(sniffer_t *self, const frame_t *frame)
{
    call_t *call = self->call;
    if (self->attached) {
        return GOING_ON;
    }
    value_t fields = value_clone(call->arena, &frame->fields);
    const control_tapped_t *tapped = bind_value(call->arena, CONTROL_TAPPED_TYPE, &fields);
    if (!filter_check(&self->filter, (words_t){tapped->agents.items, tapped->agents.count},
                      (words_t){tapped->subjects.items, tapped->subjects.count}, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    if (!self->transcript.json && !call_has(call, "all") && !call_has(call, "subject")) {
        self->transcript.folded_subjects = (words_t){tapped->routine.items, tapped->routine.count};
    }
    self->attached = true;
    self->last_id = tapped->messages;
    present_note("sniffing %s from tick %" PRId64, self->deployment.name, tapped->tick);
    return self->wanted > 0 ? GOING_ON : EXIT_DONE;
}

static const value_t *losers_of(const value_t *losses, int64_t id)
{
    for (size_t i = 0; losses && i < losses->count; i++) {
        if (value_int_or(value_get(&losses->items[i], "id"), 0) == id) {
            return value_get(&losses->items[i], "receivers");
        }
    }
    return NULL;
}

static int take_traffic(sniffer_t *self, const frame_t *frame)
{
    const value_t *messages = value_get(&frame->fields, "messages");
    for (size_t i = 0; messages && i < messages->count && self->wanted > 0; i++) {
        message_t message;
        if (!message_read(&messages->items[i], &message, self->call->problem)) {
            return EXIT_FAILED;
        }
        if (message.id <= self->last_id) { /* again, after a recovery */
            continue;
        }
        if (message.id > self->last_id + 1) {
            present_note("missed %" PRId64 " messages before tick %" PRId64 ": the run is faster than this output",
                         message.id - self->last_id - 1, message.tick);
        }
        self->last_id = message.id;
        if (filter_passes(&self->filter, &message)) {
            const value_t *lost = losers_of(value_get(&frame->fields, "losses"), message.id);
            self->wanted -= transcript_add(&self->transcript, &message, &messages->items[i], lost);
        }
    }
    return self->wanted > 0 ? GOING_ON : EXIT_DONE;
}

static int take_frame(sniffer_t *self, const frame_t *frame)
{
    if (frame_is(frame, CONTROL_TRAFFIC_TYPE)) {
        return take_traffic(self, frame);
    }
    if (frame_is(frame, CONTROL_TAPPED_TYPE)) {
        return attach(self, frame);
    }
    if (frame_is(frame, WIRE_REFUSED_TYPE)) {
        return call_fail(self->call, EXIT_FAILED, "%s", value_text_or(value_get(&frame->fields, "reason"), "refused"));
    }
    if (frame_is(frame, WIRE_IDENTIFY_TYPE)) {
        dealer_say(self->dealer, control_tap_content(&(control_tap_t){PROTOCOL_VERSION}));
    }
    return frame_is(frame, WIRE_BYE_TYPE) ? EXIT_DONE : GOING_ON;
}

static int listen_to_tap(sniffer_t *self)
{
    int status = GOING_ON;
    for (bool running = true; status == GOING_ON;) {
        frame_t frame;
        dealer_result_t got = dealer_receive(self->dealer, LOOK_MS, -1, &frame, self->call->problem);
        if (got == DEALER_QUIET) {
            status = running ? GOING_ON : EXIT_DONE;
            running = deployment_is_running(&self->deployment);
        } else {
            status = got == DEALER_FRAME ? take_frame(self, &frame) : EXIT_FAILED;
        }
        if (self->transcript.out.size > 0) {
            self->unfold_at = clock_now() + unfold_seconds;
        } else if (clock_now() >= self->unfold_at || (status != GOING_ON && self->wanted > 0)) {
            self->unfold_at = clock_now() + unfold_seconds;
            transcript_unfold(&self->transcript);
        }
        if (present_print(self->call, &self->transcript.out) != EXIT_DONE) {
            status = EXIT_FAILED;
        }
    }
    return status;
}

static int sniff(call_t *call)
{
    sniffer_t self = {.call = call,
                      .transcript = {.json = call_has(call, "json"), .colour = present_has_colour(STDOUT_FILENO)},
                      .wanted = INT64_MAX,
                      .unfold_at = clock_now() + unfold_seconds};
    for (filter_kind_t kind = 0; kind < FILTER_KINDS; kind++) {
        self.filter.patterns[kind].items = call_list(call, filter_flag(kind), &self.filter.patterns[kind].count);
    }
    int status = call_int(call, "count", 0, INT64_MAX, &self.wanted) ? deployment_find(call, false, &self.deployment)
                                                                     : EXIT_BAD_INPUT;
    if (status != EXIT_DONE) {
        return status;
    }
    self.dealer = dealer_new(folder_endpoint(call->arena, self.deployment.folder, FOLDER_TAP), NULL, call->problem);
    status = self.dealer ? listen_to_tap(&self) : EXIT_FAILED;
    dealer_destroy(&self.dealer);
    transcript_release(&self.transcript);
    return status;
}

const command_t sniff_command = {
    .name = "sniff",
    .operands = "",
    .summary = "Show the messages of a run",
    .details =
        "A filter takes shell patterns, several if they are separated by commas. A message must pass every filter.",
    .example = "muster sniff --agent 'red-*' --performative cfp,propose,accept-proposal",
    .flags =
        (const flag_t[]){
            {"from", "NAMES", "By sender"},
            {"to", "NAMES", "By receiver, as addressed: an agent, a group or environment"},
            {"agent", "NAMES", "By either"},
            {"performative", "NAMES", "By performative"},
            {"subject", "NAMES", "By subject; routine ones are then shown too"},
            {"conversation", "IDS", "By conversation"},
            {"exclude", "NAMES", "Leave out these senders, receivers, performatives and subjects"},
            {"count", "N", "Stop after showing N messages"},
            {"all", NULL, "Show routine percepts and moves instead of counting them"},
            FLAG_NAME,
            {"json", NULL, "Print a line of JSON for every message"},
            {0},
        },
    .run = sniff,
};
