#include "broker/sniffer/diagram.h"
#include "broker/sniffer/tally.h"
#include "broker/sniffer/transcript.h"
#include "commands.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/cli/tap_client.h"
#include "launch/cli/traces.h"

#include <inttypes.h>
#include <muster/clock.h>
#include <unistd.h>

enum { PRINT_BYTES = 64 << 10 };
static const double unfold_seconds = 1;

typedef struct {
    call_t *call;
    filter_t filter;
    bool counts, draws, breaks, folds;
    words_t routine;
    int64_t wanted;
    int64_t missed;
    transcript_t transcript; /* a diagram is written to its `out` too */
    tally_t tally;
    diagram_t diagram;
} sniffer_t;

static bool read_flags(sniffer_t *self)
{
    call_t *call = self->call;
    self->counts = call_has(call, "stats");
    self->draws = call_has(call, "diagram");
    self->breaks = call_has(call, "break");
    self->transcript = (transcript_t){.json = call_has(call, "json"), .colour = present_has_colour(STDOUT_FILENO)};
    self->folds = !self->transcript.json && !self->counts && !call_has(call, "all") && !call_has(call, "subject") &&
                  !call_has(call, "where");
    if (self->draws && (self->counts || self->transcript.json)) {
        return problem_set(call->problem, "--diagram cannot go with --stats or --json");
    }
    if (self->breaks && (call->operands[0] || call_has(call, "count"))) {
        return problem_set(call->problem,
                           "--break ends at the first match in a live run, so it takes no trace and no --count");
    }
    for (filter_kind_t kind = 0; kind < FILTER_KINDS; kind++) {
        self->filter.patterns[kind].items = call_list(call, filter_flag(kind), &self->filter.patterns[kind].count);
    }
    words_t where;
    where.items = call_all(call, "where", &where.count);
    self->wanted = self->breaks ? 1 : INT64_MAX;
    return filter_set_conditions(&self->filter, call->arena, where, call->problem) &&
           filter_set_ticks(&self->filter, call_has(call, "ticks") ? call_text(call, "ticks") : "0..", call->problem) &&
           call_int(call, "count", 0, INT64_MAX, &self->wanted);
}

static bool begin(sniffer_t *self, listing_t agents, words_t subjects, words_t routine)
{
    self->filter.agents = agents;
    if (!filter_check(&self->filter, subjects, self->call->problem)) {
        return false;
    }
    self->routine = self->folds ? routine : (words_t){0};
    self->transcript.folded_subjects = self->breaks ? (words_t){0} : self->routine;
    transcript_align(&self->transcript, agents, subjects);
    if (self->draws) {
        diagram_begin(&self->transcript.out);
    }
    return true;
}

static void take(sniffer_t *self, const message_t *message, const value_t *whole)
{
    if (self->wanted == 0 || !filter_passes(&self->filter, message) ||
        ((self->draws || self->breaks) && words_contain(self->routine, message->subject))) {
        return;
    }
    if (self->counts) {
        tally_add(&self->tally, message);
    } else if (self->draws) {
        diagram_add(&self->diagram, message, whole, &self->transcript.out);
    }
    self->wanted -= self->counts || self->draws || transcript_add(&self->transcript, message, whole);
}

/* These return an exit status, or GOING_ON. */

static int print(sniffer_t *self)
{
    return present_print(self->call, &self->transcript.out) == EXIT_DONE ? GOING_ON : EXIT_FAILED;
}

static int read_tick(sniffer_t *self, trace_t *trace, arena_t *arena)
{
    const trace_record_t *record = NULL;
    trace_result_t result = trace_next(trace, &record, self->call->problem);
    if (result != TRACE_TICK || record->tick > self->filter.last_tick) {
        return result == TRACE_CORRUPT ? EXIT_BAD_INPUT : EXIT_DONE;
    }
    for (size_t i = 0; i < record->messages.count; i++) {
        message_t message;
        value_t whole;
        arena_reset(arena);
        if (!trace_decode_message(trace, arena, record->messages.items[i], &message, &whole, self->call->problem)) {
            return EXIT_BAD_INPUT;
        }
        take(self, &message, &whole);
    }
    return self->wanted == 0 ? EXIT_DONE : self->transcript.out.size >= PRINT_BYTES ? print(self) : GOING_ON;
}

static int sniff_trace(sniffer_t *self)
{
    trace_t *trace = open_trace(self->call, self->call->operands[0]);
    if (!trace) {
        return EXIT_BAD_INPUT;
    }
    const trace_opening_t *opening = trace_facts(trace)->opening;
    words_t routine = {opening->routine.items, opening->routine.count};
    int status =
        begin(self, trace_facts(trace)->listing, (words_t){opening->subjects.items, opening->subjects.count}, routine)
            ? GOING_ON
            : EXIT_BAD_INPUT;
    arena_t arena = {0};
    for (trace_seek(trace, self->filter.first_tick); status == GOING_ON;) {
        status = read_tick(self, trace, &arena);
    }
    if (self->wanted > 0) {
        transcript_unfold(&self->transcript);
    }
    arena_release(&arena);
    trace_destroy(&trace);
    return status;
}

static int take_event(sniffer_t *self, const tap_event_t *event, const char *name)
{
    const control_tapped_t *run = event->run;
    switch (event->kind) {
    case TAP_ATTACHED:
        if (!begin(self, event->agents, (words_t){run->subjects.items, run->subjects.count},
                   (words_t){run->routine.items, run->routine.count})) {
            return EXIT_BAD_INPUT;
        }
        present_note("sniffing %s from tick %" PRId64, name, event->tick);
        break;
    case TAP_MESSAGE:
        self->filter.agents = event->agents;
        take(self, &event->message, &event->whole);
        break;
    case TAP_MISSED:
        self->missed += event->count;
        present_note("missed %" PRId64 " messages (%" PRId64
                     " in all): the run is faster than this output, and a --record would have them",
                     event->count, self->missed);
        break;
    case TAP_BREAKPOINT:
        print(self);
        present_note("message #%" PRId64 "%s paused the run at tick %" PRId64 "; `muster resume` goes on", event->count,
                     self->wanted > 0 ? ", which came too fast to be shown," : "", event->tick);
        return EXIT_DONE;
    case TAP_ENDED:
        return self->breaks && self->wanted > 0 ? call_fail(self->call, EXIT_FAILED, "the run ended without a match")
                                                : EXIT_DONE;
    case TAP_FAILED:
        return EXIT_FAILED;
    case TAP_QUIET:
        break;
    }
    if (run && self->wanted > 0 && event->tick > self->filter.last_tick) {
        return self->breaks ? call_fail(self->call, EXIT_FAILED, "nothing matched in those ticks") : EXIT_DONE;
    }
    return run && self->wanted == 0 && !self->breaks ? EXIT_DONE : GOING_ON;
}

static control_breakpoint_t breakpoint_for(const sniffer_t *self)
{
    control_breakpoint_t breakpoint = {
        .first_tick = self->filter.first_tick, .last_tick = self->filter.last_tick, .skips_routine = self->folds};
    breakpoint.where.items = call_all(self->call, "where", &breakpoint.where.count);
    breakpoint.patterns.count = FILTER_KINDS;
    breakpoint.patterns.items = arena_array(self->call->arena, FILTER_KINDS, sizeof *breakpoint.patterns.items);
    for (size_t i = 0; i < FILTER_KINDS; i++) {
        breakpoint.patterns.items[i].items = self->filter.patterns[i].items;
        breakpoint.patterns.items[i].count = self->filter.patterns[i].count;
    }
    return breakpoint;
}

static int sniff_live(sniffer_t *self)
{
    deployment_t deployment;
    int status = deployment_find(self->call, false, &deployment);
    if (status != EXIT_DONE) {
        return status;
    }
    int interrupts = self->counts ? interrupt_watch() : -1; /* the counts are printed at the end */
    tap_client_t *tap = tap_client_open(self->call, &deployment);
    control_breakpoint_t breakpoint = breakpoint_for(self);
    if (tap && self->breaks) {
        tap_client_set_breakpoint(tap, &breakpoint);
    }
    double unfold_at = clock_now() + unfold_seconds;
    for (status = tap ? GOING_ON : EXIT_FAILED; status == GOING_ON;) {
        tap_event_t event = tap_client_next(tap, interrupts);
        status = take_event(self, &event, deployment.name);
        if (event.kind == TAP_ATTACHED) {
            tap_client_skip_contents(tap, self->routine); /* they are only counted */
        }
        if (status != GOING_ON || tap_client_has_more(tap)) {
            continue;
        }
        if (self->transcript.out.size == 0 && clock_now() >= unfold_at) {
            transcript_unfold(&self->transcript);
        }
        unfold_at = self->transcript.out.size > 0 ? clock_now() + unfold_seconds : unfold_at;
        status = interrupt_has_come(interrupts) ? EXIT_DONE : print(self);
    }
    if (self->wanted > 0) {
        transcript_unfold(&self->transcript);
    }
    tap_client_destroy(&tap);
    return status;
}

static void show_counts(buffer_t *out, const value_t *stats)
{
    static const char *const tables[][2] = {
        {"agents", "agent"}, {"subjects", "subject"}, {"performatives", "performative"}};
    arena_t arena = {0};
    buffer_format(out, "%" PRId64 " messages\n", value_get(stats, "messages")->integer);
    for (size_t i = 0; i < 3; i++) {
        const value_t *table = value_get(stats, tables[i][0]);
        value_t *rows = ARENA_NEW(&arena, value_t, table->count);
        for (size_t j = 0; j < table->count; j++) {
            value_t counts =
                i == 0 ? *value_at(table, j) : value_with(&arena, (value_t){0}, "messages", *value_at(table, j));
            rows[j] = value_with(&arena, counts, tables[i][1], table->items[2 * j]);
        }
        value_t list = value_list(rows, table->count);
        buffer_add(out, "\n");
        present_table(out, &list, (const char *[]){tables[i][1], i ? "messages" : "sent", i ? NULL : "received", NULL});
    }
    arena_release(&arena);
}

static int sniff(call_t *call)
{
    sniffer_t self = {.call = call};
    int status = !read_flags(&self) ? EXIT_BAD_INPUT : call->operands[0] ? sniff_trace(&self) : sniff_live(&self);
    if (print(&self) == EXIT_FAILED) {
        status = EXIT_FAILED;
    } else if (status == EXIT_DONE && self.counts) {
        value_t stats =
            value_with(call->arena, tally_value(&self.tally, call->arena), "missed", value_int(self.missed));
        status = present_result(call, &stats, show_counts);
    }
    tally_release(&self.tally);
    diagram_release(&self.diagram);
    transcript_release(&self.transcript);
    return status;
}

const command_t sniff_command = {
    .name = "sniff",
    .operands = "[TRACE]",
    .max_operands = 1,
    .summary = "Show the messages of a run, live or recorded",
    .details = "NAMES are shell patterns, several if they are separated by commas. A message must pass every filter.",
    .example = "muster sniff --agent 'red-*' --performative cfp,propose,accept-proposal",
    .flags =
        (const flag_t[]){
            {"from", "NAMES", "By sender: its name, role:NAME or team:NAME"},
            {"to", "NAMES", "By receiver, as addressed: an agent, a group or environment"},
            {"agent", "NAMES", "By either; a role or a team also stands for its agents"},
            {"performative", "NAMES", "By performative"},
            {"subject", "NAMES", "By subject; routine ones are then shown too"},
            {"conversation", "IDS", "By conversation"},
            {"protocol", "NAMES", "By protocol, such as fipa-contract-net"},
            {"exclude", "NAMES", "Leave out these senders, receivers, performatives and subjects"},
            {"where", "TEST", "By content, as in distance<20 or goal.name=red-*. May be repeated"},
            {"ticks", "A..B", "By tick, both included; either may be left out"},
            {"count", "N", "Stop after N messages"},
            {"all", NULL, "Show routine percepts and moves instead of counting them"},
            {"stats", NULL, "Count by agent, subject and performative, until the end or Ctrl-C"},
            {"diagram", NULL, "Print a Mermaid sequence diagram"},
            {"break", NULL, "Pause the run at the end of the tick of the first match"},
            FLAG_NAME,
            {"json", NULL, "Print a line of JSON for every message"},
            {0},
        },
    .run = sniff,
};
