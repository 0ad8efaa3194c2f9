#include "support/parlour.h"

#include <stdio.h>

#define QUERY "{performative: query-ref, receiver: environment, subject: mail-receipt, content: {tag: mine}}"

typedef struct {
    char receipt[128]; /* the last, as "TAG ID: NAME NAME" */
    int64_t note_id;
} seen_t;

static void watch(void *context, const message_t *message, const value_t *notes)
{
    (void)notes;
    seen_t *seen = context;
    const mail_receipt_t *receipt = as_mail_receipt(message);
    if (receipt && message->performative == MUSTER_INFORM) {
        const char *id = receipt->id == 0 ? "none" : receipt->id == seen->note_id ? "note" : "other";
        int used = snprintf(seen->receipt, sizeof seen->receipt, "%s %s:", receipt->tag, id);
        for (size_t i = 0; i < receipt->agents.count; i++) {
            used +=
                snprintf(seen->receipt + used, sizeof seen->receipt - (size_t)used, " %s", receipt->agents.items[i]);
        }
    } else if (as_note(message) && strcmp(message->sender, "ann") == 0) {
        seen->note_id = message->id;
    }
}

static const struct {
    const char *event, *outbox, *receipt;
} cases[] = {
    {NULL, "[" NOTE_TO("bob") ", " QUERY "]", "mine note: bob"},
    {NULL, "[" NOTE_TO("all") ", " QUERY "]", "mine note: bob cy"},
    {NULL, "[" NOTE_TO("team:red") ", " QUERY "]", "mine note: bob"},
    {NULL, "[" NOTE_TO("ann") ", " QUERY "]", "mine note: ann"},
    {NULL, "[" NOTE_TO("user") ", " QUERY "]", "mine note: user"},
    {NULL, "[" NOTE_TO("cy") ", " NOTE_TO("bob") ", " QUERY "]", "mine note: bob"},
    {"{kill: bob}", "[" NOTE_TO("role:guest") ", " QUERY "]", "mine note: cy"},
    {"{kill: bob}", "[" NOTE_TO("bob") ", " QUERY "]", "mine note: bob"}, /* it finds the mail when it is restarted */
    {NULL, "[" NOTE_TO("nobody") ", " QUERY "]", "mine note:"},
    {NULL, "[" NOTE_TO("role:nobody") ", " QUERY "]", "mine note:"},
    {NULL, "[" QUERY "]", "mine none:"},
    {NULL, "[" NOTE_TO("bob") ", {performative: cfp, subject: ping, receiver: bob}, " QUERY "]", "mine none:"},
    {NULL, "[" NOTE_TO("all") ", " QUERY ", " QUERY "]", "mine other: environment"},
};

START_TEST(a_receipt_names_the_message_before_it_and_who_should_answer)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
        seen_t seen = {0};
        muster_engine_watch(run->engine, watch, &seen);
        if (cases[i].event) {
            rehearsal_apply(run, cases[i].event);
        }
        rehearsal_say(run, "ann", cases[i].outbox);
        ck_assert_msg(strcmp(seen.receipt, cases[i].receipt) == 0, "%s earns \"%s\"", cases[i].outbox, seen.receipt);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_receipt_names_those_whom_the_radio_does_not_reach)
{
    rehearsal_t *run = parlour_settled("radio: {loss: 1}\n" PARLOUR_TRIO);
    seen_t seen = {0};
    muster_engine_watch(run->engine, watch, &seen);
    rehearsal_say(run, "ann", "[" NOTE_TO("all") ", " QUERY "]");
    ck_assert_str_eq(seen.receipt, "mine note: bob cy");
    ck_assert_int_eq(parlour_guest(run, "bob")->notes, 0);
    rehearsal_destroy(&run);
}
END_TEST

static uint64_t digest_after(const char *keys)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    rehearsal_say(run, "ann",
                  arena_format(&run->arena, "[{performative: inform, subject: ping, receiver: user, %s}]", keys));
    rehearsal_run(run, 1);
    uint64_t digest = muster_engine_digest(run->engine);
    rehearsal_destroy(&run);
    return digest;
}

START_TEST(every_header_counts_in_the_digest)
{
    const char *keys[] = {"content: {}",
                          "conversation: a",
                          "protocol: a",
                          "protocol: b",
                          "reply_by: 1",
                          "reply_by: 2",
                          "in_reply_to: 1",
                          "conversation: a, protocol: b",
                          "conversation: b, protocol: a"};
    uint64_t digests[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        digests[i] = digest_after(keys[i]);
        for (size_t j = 0; j < i; j++) {
            ck_assert_msg(digests[i] != digests[j], "{%s} and {%s} have one digest", keys[i], keys[j]);
        }
    }
}
END_TEST

UNIT_TESTS(a_receipt_names_the_message_before_it_and_who_should_answer,
           a_receipt_names_those_whom_the_radio_does_not_reach, every_header_counts_in_the_digest)
