#include "broker/sniffer/causes.h"
#include "broker/sniffer/transcript.h"
#include "commands.h"
#include "launch/cli/present.h"
#include "launch/cli/traces.h"

#include <inttypes.h>
#include <muster/text.h>
#include <string.h>
#include <unistd.h>

enum { IDS_SHOWN = 12 };

static void explain(buffer_t *out, const cause_t *cause, bool is_root)
{
    const message_t *message = &cause->message;
    buffer_add(out, is_root ? "  " : "  then ");
    text_add_printable(out, bytes_of_string(message->sender));
    if (!cause->has_turn) {
        bool injected = strcmp(message->sender, USER_NAME) == 0;
        buffer_add(out, injected               ? " injected:\n"
                        : message->in_reply_to ? " answered:\n"
                                               : " sent, as the world stood:\n");
        return;
    }
    buffer_format(out, ", in round %" PRId64 " of tick %" PRId64 ", %s", message->round, message->tick,
                  cause->inbox.count ? "read" : "woke");
    for (size_t i = 0; i < cause->inbox.count && i < IDS_SHOWN; i++) {
        buffer_format(out, " #%" PRId64, cause->inbox.items[i].integer);
    }
    if (cause->inbox.count > IDS_SHOWN) {
        buffer_format(out, " and %" PRIu32 " more", cause->inbox.count - IDS_SHOWN);
    }
    buffer_add(out, " and sent:\n");
}

static int show_chain(call_t *call, const trace_facts_t *facts, const causes_t *chain)
{
    const trace_opening_t *opening = facts->opening;
    transcript_t transcript = {.json = call_has(call, "json"), .colour = present_has_colour(STDOUT_FILENO)};
    transcript_align(&transcript, facts->listing, (words_t){opening->subjects.items, opening->subjects.count});
    if (chain->goes_on) {
        present_note("the chain goes further back, beyond --depth or the start of the trace");
    }
    for (size_t i = 0; i < chain->count; i++) {
        const cause_t *cause = &chain->items[i];
        if (!transcript.json) {
            explain(&transcript.out, cause, i == 0);
        }
        value_t whole = cause_describe(cause, call->arena);
        transcript_add(&transcript, &cause->message, &whole);
    }
    int status = present_print(call, &transcript.out);
    transcript_release(&transcript);
    return status;
}

static int why(call_t *call)
{
    const char *word = call->operands[0];
    int64_t id = 0;
    int64_t depth = CAUSES_USUAL_DEPTH;
    if (!text_to_int(word + (word[0] == '#'), &id) || id < 1) {
        return call_fail(call, EXIT_BAD_INPUT,
                         "expected a message's id, as `muster sniff` shows it after \"#\", not \"%s\"", word);
    }
    trace_t *trace = call_int(call, "depth", 1, 10000, &depth) ? open_trace(call, call->operands[1]) : NULL;
    causes_t chain;
    int status = trace && causes_find(trace, call->arena, id, (size_t)depth, &chain, call->problem)
                     ? show_chain(call, trace_facts(trace), &chain)
                     : EXIT_BAD_INPUT;
    trace_destroy(&trace);
    return status;
}

const command_t why_command = {
    .name = "why",
    .operands = "MESSAGE_ID TRACE",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Show the chain of messages that led to one, the earliest first",
    .example = "muster why 4711 run.trace",
    .flags =
        (const flag_t[]){
            {"depth", "N", "Show at most N messages (default 40)"},
            {"json", NULL, "Print a line of JSON for each, with the turn that produced it"},
            {0},
        },
    .run = why,
};
