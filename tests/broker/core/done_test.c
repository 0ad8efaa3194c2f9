#include "broker/core/done.h"
#include "broker/core/outbox.h"
#include "concepts/core.h"
#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/frame.h"
#include "ontology/vocabulary.h"
#include "support/full_size.h"
#include "support/garble.h"
#include "support/parlour.h"

#include <muster/alloc.h>
#include <muster/bind.h>

#define MOSTLY_FIRST(random, choices) (choices)[random_below(random, 5) ? 0 : random_below(random, COUNT_OF(choices))]

static bool has_text_keys(const value_t *value)
{
    for (size_t i = 0; value->kind == VALUE_MAP && i < value->count; i++) {
        if (value->items[2 * i].kind != VALUE_STRING) {
            return false;
        }
    }
    return value->kind == VALUE_MAP;
}

static value_t some_message(random_t *random, arena_t *arena)
{
    static const char *const performatives[] = {"inform", "request", "INFORM", "cfp", "shout"};
    static const char *const receivers[] = {"environment", "bob", "team:red", "nobody"};
    static const char *const subjects[] = {"note", "count", "guest-memory", "unheard-of"};
    value_t message = garble_value(random, arena, WIRE_OUTGOING_TYPE);
    if (message.kind == VALUE_MAP && !has_text_keys(&message)) {
        return message;
    }
    message = value_with(arena, message, "performative", value_string(MOSTLY_FIRST(random, performatives)));
    message = value_with(arena, message, "receiver", value_string(MOSTLY_FIRST(random, receivers)));
    message = value_with(arena, message, "subject", value_string(MOSTLY_FIRST(random, subjects)));
    return value_with(arena, message, "content", garble_value(random, arena, NOTE_TYPE));
}

static value_t some_done(random_t *random, arena_t *arena)
{
    const type_t memory = {.kind = TYPE_MAP, .item = &(type_t){.kind = TYPE_ANY}};
    value_t *outbox = ARENA_NEW(arena, value_t, 3);
    for (size_t i = 0; i < 3; i++) {
        bool is_burst = i > 0 && has_text_keys(&outbox[i - 1]) && random_below(random, 2);
        outbox[i] = is_burst ? value_with(arena, outbox[i - 1], "content", garble_value(random, arena, NOTE_TYPE))
                             : some_message(random, arena);
    }
    const char *const keys[] = {"frame", "epoch", "tick", "round", "outbox", "wake", "memory"};
    const value_t values[] = {value_string("done"),
                              value_int(1),
                              value_real(2),
                              value_int(3),
                              value_list(outbox, random_below(random, 4)),
                              value_int((int64_t)random_below(random, 12) - 2),
                              random_below(random, 2) ? garble_value(random, arena, &memory) : (value_t){0}};
    value_t done = {0};
    for (size_t i = 0, first = random_below(random, COUNT_OF(keys)); i < COUNT_OF(keys); i++) {
        done = value_with(arena, done, keys[(first + i) % COUNT_OF(keys)], values[(first + i) % COUNT_OF(keys)]);
    }
    return done;
}

/* The reference takes the way through values. Says whether the draft is what `item` should become. */
static bool is_draft_of(const plan_t *plan, arena_t *arena, const envelope_t *draft, const value_t *item)
{
    problem_t problem;
    message_t message = {.sender = "ann"};
    const wire_outgoing_t *sent = bind_checked(arena, WIRE_OUTGOING_TYPE, item, "", &problem);
    const type_t *concept = sent && (!sent->sender || strcmp(sent->sender, "ann") == 0) &&
                                    performative_parse(sent->performative, &message.performative, &problem)
                                ? ontology_subject(&plan->ontology, message.performative, sent->subject, &problem)
                                : NULL;
    message.content = (content_t){concept, concept ? bind_checked(arena, concept, &sent->content, "", &problem) : NULL};
    if (!message.content.data) {
        return draft->is_rejected;
    }
    message.receiver = sent->receiver;
    message.conversation = sent->conversation;
    message.in_reply_to = sent->in_reply_to;
    message.subject = sent->subject;
    message.protocol = sent->protocol;
    message.reply_by = sent->reply_by;
    content_facts_t facts = content_measure(message.content);
    envelope_t *expected = envelope_new(NULL, &message, &facts);
    bool same = !draft->is_rejected && draft->hash == expected->hash;
    envelope_drop(expected);
    return same;
}

/* Gives the number of messages that were well typed. */
static int try_frame(broker_t *broker, arena_t *arena, bytes_t encoded, int number)
{
    problem_t problem = {"it was read"};
    frame_t frame = {0};
    bool is_decoded = frame_decode(arena, encoded, &frame, &problem);
    value_t heading = value_without(arena, value_without(arena, frame.fields, "outbox"), "memory");
    const value_t *outbox = value_get(&frame.fields, "outbox");
    outbox = outbox && outbox->kind != VALUE_NIL ? outbox : &(value_t){.kind = VALUE_LIST};
    const wire_done_t *expected =
        is_decoded && outbox->kind == VALUE_LIST ? bind_checked(arena, WIRE_DONE_TYPE, &heading, "", &problem) : NULL;
    done_t done;
    bool is_read = done_read(broker, 0, encoded, &done, &problem);
    if (is_decoded && is_read != (expected != NULL)) {
        ck_abort_msg("case %d: %s", number, problem.text);
    }
    int sound = 0;
    if (expected) {
        bool same = done.tick == expected->tick && done.response.wake == expected->wake &&
                    done.response.draft_count + done.response.dropped_count == outbox->count;
        const value_t *item = outbox->items;
        for (const envelope_t *draft = done.response.drafts; same && draft; draft = draft->next) {
            same = is_draft_of(broker->plan, arena, draft, item++);
            sound += !draft->is_rejected;
        }
        if (!same) {
            ck_abort_msg("case %d differs", number);
        }
    }
    if (is_read) {
        done_discard(&done);
    }
    return sound;
}

START_TEST(a_frame_in_any_order_gives_the_drafts_that_its_values_would)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO "limits: {outbox: 2}");
    int cases = sample_or_full(30000, 1000000);
    int sound = 0;
    arena_t arena = {0};
    buffer_t encoded = {0};
    for (int i = 0; i < cases; i++, arena_reset(&arena)) {
        random_t random = {.key = random_key(1, "done", i, 0)};
        value_t done = some_done(&random, &arena);
        garble_encode(&random, &done, &encoded);
        sound += try_frame(run->engine->broker, &arena, buffer_bytes(&encoded), i);
    }
    ck_assert_int_gt(sound, cases / 20);
    buffer_release(&encoded);
    arena_release(&arena);
    rehearsal_destroy(&run);
}
END_TEST

static void write_done(buffer_t *out, value_t message, size_t count)
{
    buffer_clear(out);
    codec_begin_map(out, 4);
    codec_int_entry(out, "epoch", 1);
    codec_int_entry(out, "tick", 0);
    codec_int_entry(out, "round", 0);
    codec_string(out, "outbox");
    codec_begin_list(out, count);
    for (size_t i = 0; i < count; i++) {
        codec_encode(out, &message);
    }
}

START_TEST(an_unreadable_answer_takes_no_room_in_the_round)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO);
    broker_t *broker = run->engine->broker;
    broker_begin_tick(broker);
    buffer_t encoded = {0};
    write_done(&encoded, literal_sent(&run->arena, "{performative: request, receiver: bob, subject: ping}"), 2);
    buffer_add(&encoded, "trailing");
    const char *top = arena_array(&broker->scratch, 0, 1);
    problem_t problem;
    ck_assert(!broker_answer(broker, 0, buffer_bytes(&encoded), &problem));
    ck_assert_str_eq(problem.text, "not MessagePack: bytes follow the value");
    ck_assert_ptr_eq(arena_array(&broker->scratch, 0, 1), top);
    buffer_release(&encoded);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_number_that_no_type_allows_is_named_by_its_place_in_the_message)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO);
    value_t report = value_with(&run->arena, literal_sent(&run->arena, "{name: a}"), "value", value_real(INFINITY));
    value_t message = literal_sent(&run->arena, "{performative: inform, receiver: bob, subject: report}");
    buffer_t encoded = {0};
    write_done(&encoded, value_with(&run->arena, message, "content", report), 1);
    done_t done;
    ck_assert(done_read(run->engine->broker, 0, buffer_bytes(&encoded), &done, &(problem_t){""}));
    assert_value(&done.response.drafts->message.fields,
                 "{cause: 'content.value: expected a finite number, not inf',"
                 " rejected: {performative: inform, receiver: bob, subject: report}}");
    done_discard(&done);
    buffer_release(&encoded);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(any_message_of_a_burst_may_outlive_the_others)
{
    enum { COUNT = 500, KEPT_EVERY = 97 };
    rehearsal_t *run = parlour_open(PARLOUR_TRIO "limits: {outbox: 500}");
    buffer_t encoded = {0};
    const char *ping = "{performative: request, receiver: bob, subject: ping, content: {text: hello}, conversation: c}";
    write_done(&encoded, literal_sent(&run->arena, ping), COUNT);
    done_t done;
    ck_assert(done_read(run->engine->broker, 0, buffer_bytes(&encoded), &done, &(problem_t){""}));
    ck_assert_uint_eq(done.response.draft_count, COUNT);
    envelope_t *kept[COUNT / KEPT_EVERY + 1] = {0};
    envelope_t *draft = done.response.drafts;
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        for (size_t passed = 0; i > 0 && passed < KEPT_EVERY; passed++) {
            draft = draft->next;
        }
        kept[i] = envelope_hold(draft);
    }
    uint64_t alone = kept[0]->hash; /* the first message is in no burst */
    done_discard(&done);
    buffer_release(&encoded);
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        ck_assert(kept[i]->hash == alone && kept[i]->is_in_burst == (i > 0));
        ck_assert_str_eq(kept[i]->message.conversation, "c");
        ck_assert_str_eq(as_ping(&kept[i]->message)->text, "hello");
        envelope_drop(kept[i]);
    }
    rehearsal_destroy(&run);
}
END_TEST

/* Gives the run "own", a concept that is laid out at run time. Its fields may use `sparse`, of 99 optional fields. */
static const type_t *define_own(rehearsal_t *run, const char *fields, plan_t *plan)
{
    arena_t *arena = &run->arena;
    const char *sparse = "";
    for (int i = 0; i < 99; i++) {
        sparse = arena_format(arena, "%sf%d: {type: int, optional: true}, ", sparse, i);
    }
    const char *text = arena_format(
        arena, "version: 1\nconcepts: {sparse: {fields: {%s}}, own: {performatives: [inform], fields: %s}}", sparse,
        fields);
    ontology_add(
        &plan->ontology, arena,
        vocabulary_read(arena, (file_t){"own.yaml", bytes_of_string(text)}, &plan->ontology, &(problem_t){""}));
    return ontology_find(&plan->ontology, "own");
}

/* Reads an outbox of `count` messages of that concept. */
static response_t read_own(rehearsal_t *run, const char *fields, value_t content, size_t count)
{
    arena_t *arena = &run->arena;
    plan_t plan = run->engine->plan;
    define_own(run, fields, &plan);
    value_t message = literal_sent(arena, "{performative: inform, receiver: bob, subject: own}");
    message = value_with(arena, message, "content", content);
    buffer_t encoded = {0};
    for (size_t i = 0; i < count; i++) {
        codec_encode(&encoded, &message);
    }
    drafts_t drafts = {&plan, arena, "ann"};
    cursor_t cursor = cursor_over(buffer_bytes(&encoded));
    ck_assert(drafts_read(&drafts, &cursor, count, &(problem_t){""}) && cursor_left(&cursor) == 0);
    buffer_release(&encoded);
    return drafts.response;
}

START_TEST(a_message_may_nest_24_deep_with_its_content)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO);
    value_t nested = value_int(0);
    for (int depth = 2; depth <= TYPE_MAX_DEPTH + 1; depth++) {
        nested = value_with(&run->arena, (value_t){0}, "a", nested);
        response_t response = read_own(run, "{a: any}", nested, 1);
        ck_assert(response.drafts->is_rejected == (depth > TYPE_MAX_DEPTH));
        envelope_drop_drafts(response.drafts);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(defaults_cannot_make_an_outbox_grow_without_bound)
{
    enum { COUNT = 2000, ITEMS = 3999 }; /* with their list 4,000 values, so 1,250 messages reach the limit */
    rehearsal_t *run = parlour_open(PARLOUR_TRIO "limits: {outbox: 2000}");
    buffer_t fields = {0};
    buffer_add(&fields, "{a: {type: list, of: bool, default: [true");
    for (int i = 1; i < ITEMS; i++) {
        buffer_add(&fields, ", true");
    }
    buffer_add(&fields, "]}}");
    response_t response = read_own(run, buffer_text(&fields), value_map(NULL, 0), COUNT);
    ck_assert_uint_eq(response.draft_count, 1250);
    ck_assert_uint_eq(response.dropped_count, COUNT - 1250);
    envelope_drop_drafts(response.drafts);
    buffer_release(&fields);
    rehearsal_destroy(&run);
}
END_TEST

#define SPARSE_LIST "{a: {type: list, of: sparse}}"

enum { SPARSE_ITEMS = 1000, SPARSE_VALUES = 1 + SPARSE_ITEMS * (1 + 99) };

/* A kilobyte as MessagePack, and 1.6 MB as a struct. */
static value_t sparse_content(arena_t *arena)
{
    value_t *items = ARENA_NEW(arena, value_t, SPARSE_ITEMS);
    for (size_t i = 0; i < SPARSE_ITEMS; i++) {
        items[i] = value_map(NULL, 0);
    }
    return value_with(arena, (value_t){0}, "a", value_list(items, SPARSE_ITEMS));
}

START_TEST(absent_fields_fill_the_outbox_of_a_loaded_agent_as_that_of_a_process)
{
    enum { COUNT = 60, TAKEN = 5000000 / SPARSE_VALUES + 1 };
    rehearsal_t *run = parlour_open(PARLOUR_TRIO);
    value_t content = sparse_content(&run->arena);
    plan_t plan = run->engine->plan;
    const type_t *own = define_own(run, SPARSE_LIST, &plan);
    message_t message = {.performative = MUSTER_INFORM, .receiver = "bob"};
    message.content = (content_t){own, bind_value(&run->arena, own, &content)};
    drafts_t loaded = {&plan, &run->arena, "ann"};
    for (int i = 0; i < COUNT; i++) {
        ck_assert(drafts_add(&loaded, &message, &(content_facts_t){0}) == (i < TAKEN));
    }
    envelope_drop_drafts(loaded.response.drafts);
    response_t read = read_own(run, SPARSE_LIST, content, COUNT);
    ck_assert_uint_eq(read.draft_count, TAKEN);
    envelope_drop_drafts(read.drafts);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(absent_fields_fill_a_mailbox_also_after_a_snapshot)
{
    enum { COUNT = 30, BYTES_FOR_A_VALUE = 4 };
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    rehearsal_apply(run, "{kill: bob}");
    for (int turn = 0; turn < 2; turn++) {
        response_t response = read_own(run, SPARSE_LIST, sparse_content(&run->arena), COUNT);
        outbox_post(run->engine->broker, 0, &response);
    }
    const mailbox_t *mailbox = &run->engine->broker->agents[1].mailbox;
    ck_assert_uint_eq(mailbox->count, MAILBOX_MAX_BYTES / (SPARSE_VALUES * BYTES_FOR_A_VALUE));
    rehearsal_t *fork = rehearsal_fork(run);
    ck_assert_uint_eq(fork->engine->broker->agents[1].mailbox.bytes, mailbox->bytes);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(absent_fields_fill_the_outbox_of_a_loaded_agent_as_that_of_a_process,
           absent_fields_fill_a_mailbox_also_after_a_snapshot, any_message_of_a_burst_may_outlive_the_others,
           a_message_may_nest_24_deep_with_its_content, defaults_cannot_make_an_outbox_grow_without_bound,
           a_frame_in_any_order_gives_the_drafts_that_its_values_would, an_unreadable_answer_takes_no_room_in_the_round,
           a_number_that_no_type_allows_is_named_by_its_place_in_the_message)
