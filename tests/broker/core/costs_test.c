/* No cost may grow faster than its job. */
#include "broker/core/radio.h"
#include "support/parlour.h"
#include "support/work.h"

static const char *repeat(arena_t *arena, const char *item, size_t count)
{
    buffer_t list = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&list, "%s%s", i > 0 ? ", " : "[", item);
    }
    const char *text = arena_format(arena, "%s]", buffer_text(&list));
    buffer_release(&list);
    return text;
}

static rehearsal_t *open_crowd(size_t count, const char *settings, const char *more)
{
    arena_t arena = {0};
    rehearsal_t *run = parlour_open(arena_format(&arena,
                                                 "agents: {ann: {role: mute, team: solo}, bob: {role: mute},"
                                                 " guest: {role: guest, count: %zu, settings: %s}}\n%s",
                                                 count, settings, more));
    arena_release(&arena);
    return run;
}

/* The work of one outbox of Bob's, which ends the run. It must earn so many messages of that subject. */
static size_t work_of_saying(rehearsal_t *run, const char *outbox, const char *subject, size_t count)
{
    rehearsal_clear_log(run);
    work_take();
    rehearsal_say(run, "bob", outbox);
    size_t work = work_take();
    ck_assert_uint_eq(rehearsal_count(run, NULL, NULL, subject), count);
    rehearsal_destroy(&run);
    return work;
}

static size_t write_to_a_group_of_one(size_t agents)
{
    rehearsal_t *run = open_crowd(agents, "{greets: 'team:solo'}", "");
    work_take();
    rehearsal_run(run, 1);
    size_t work = work_take();
    ck_assert_int_eq(muster_engine_message_count(run->engine), agents);
    rehearsal_destroy(&run);
    return work;
}

START_TEST(a_group_costs_its_members_and_not_the_roster)
{
    work_assert_proportional(write_to_a_group_of_one, 1000);
}
END_TEST

static size_t misaddress(size_t agents)
{
    rehearsal_t *run = open_crowd(agents, "{}", "");
    rehearsal_run(run, 1);
    return work_of_saying(run, repeat(&run->arena, NOTE_TO("gust-7"), 200), "reason", 200);
}

START_TEST(a_misaddressed_message_costs_the_same_in_any_crowd)
{
    work_assert_flat(misaddress, 2500);
}
END_TEST

START_TEST(a_broadcast_to_full_mailboxes_earns_one_failure)
{
    enum { ROOM = 10, BROADCASTS = 6000 };
    rehearsal_t *run = open_crowd(300, "{}", "limits: {mailbox: 10}");
    rehearsal_run(run, 1);
    rehearsal_say(run, "bob", repeat(&run->arena, NOTE_TO("role:guest"), BROADCASTS));
    ck_assert_int_eq(muster_engine_message_count(run->engine), BROADCASTS + (BROADCASTS - ROOM));
    rehearsal_destroy(&run);
}
END_TEST

#define OFFER(name) "[{performative: request, receiver: environment, subject: service, content: {name: " name "}}]"

static size_t search_the_directory(size_t agents)
{
    rehearsal_t *run = open_crowd(agents, "{}", "");
    rehearsal_run(run, 1);
    for (size_t i = 1; i <= agents; i++) {
        rehearsal_say(run, arena_format(&run->arena, "guest-%zu", i), i == 7 ? OFFER("tea") : OFFER("cake"));
    }
    const char *query = "{performative: query-ref, receiver: environment, subject: providers, content: {service: tea}}";
    return work_of_saying(run, repeat(&run->arena, query, 50), "providers", 100);
}

START_TEST(a_search_of_the_directory_costs_what_it_finds)
{
    work_assert_flat(search_the_directory, 1000);
}
END_TEST

static size_t pass_a_partition(size_t isolated)
{
    buffer_t radio = {0};
    for (size_t i = 1; i <= isolated; i++) {
        buffer_format(&radio, "%sguest-%zu", i > 1 ? ", " : "radio: {partitions: [{isolate: [", i);
    }
    buffer_add(&radio, "]}]}");
    rehearsal_t *run = open_crowd(isolated, "{}", buffer_text(&radio));
    buffer_release(&radio);
    rehearsal_run(run, 1);
    rehearsal_say(run, "bob", "[" NOTE_TO("ann") "]");
    return work_of_saying(run, repeat(&run->arena, NOTE_TO("ann"), 100), "note", 100);
}

START_TEST(a_partition_costs_a_message_little_however_many_it_lists)
{
    work_assert_flat(pass_a_partition, 1000);
}
END_TEST

static size_t ask_about_faults(size_t count)
{
    faults_t faults = {0};
    arena_t arena = {0};
    for (size_t i = 0; i < count; i++) {
        ck_assert(faults_add(&faults, &(fault_t){FAULT_KIND_MAIL_DROPPED, arena_format(&arena, "a-%zu", i), 0, ""}));
    }
    work_take();
    ck_assert(!faults_would_keep(&faults, FAULT_KIND_MAIL_DROPPED, arena_format(&arena, "a-%zu", count - 1)));
    ck_assert(faults_would_keep(&faults, FAULT_KIND_MAIL_DROPPED, "b"));
    size_t work = work_take();
    faults_release(&faults);
    arena_release(&arena);
    return work;
}

START_TEST(a_fault_is_looked_up_without_a_walk_over_all)
{
    work_assert_flat(ask_about_faults, 240);
}
END_TEST

static size_t run_planned_changes(size_t count)
{
    buffer_t events = {0};
    for (size_t tick = count; tick > 0; tick--) {
        buffer_format(&events, "%s{tick: %zu, set: {settings.stride: %zu}}", tick < count ? ", " : "events: [",
                      tick - 1, 2 * tick);
    }
    buffer_add(&events, "]");
    work_take();
    rehearsal_t *run = open_crowd(1, "{}", buffer_text(&events));
    rehearsal_run(run, (int64_t)count);
    size_t work = work_take();
    ck_assert_int_eq(rehearsal_tally(run, "total"), count * (count + 1));
    ck_assert_uint_eq(value_get(&run->engine->plan.source, "events")->count, count);
    rehearsal_destroy(&run);
    buffer_release(&events);
    return work;
}

START_TEST(an_event_costs_the_same_however_many_are_planned)
{
    work_assert_proportional(run_planned_changes, 200);
}
END_TEST

START_TEST(the_last_of_many_partitions_holds_for_its_ticks_alone)
{
    arena_t arena = {0};
    const char *others = repeat(&arena, "{isolate: [all, 'role:guest', guest-1]}", 255);
    rehearsal_t *run =
        open_crowd(1, "{}",
                   arena_format(&arena, "radio: {partitions: %.*s, {from: 2, until: 3, isolate: ['team:solo']}]}",
                                (int)strlen(others) - 1, others));
    for (int tick = 1; tick <= 3; tick++) {
        rehearsal_run(run, 1);
        rehearsal_say(run, "bob", "[" NOTE_TO("ann") "]");
        ck_assert_int_eq(value_get(&run->log[run->log_count - 1].notes, "lost") != NULL, tick == 2);
    }
    rehearsal_destroy(&run);
    arena_release(&arena);
}
END_TEST

/* Only the mail that is due is touched, and it still arrives in the order sent. */
START_TEST(delayed_mail_leaves_the_air_by_tick_and_then_as_it_was_sent)
{
    rehearsal_t *run = open_crowd(20, "{}", "radio: {delay_ticks: 1, jitter_ticks: 30}");
    rehearsal_run(run, 1);
    rehearsal_say(run, "bob", repeat(&run->arena, NOTE_TO("role:guest"), 50));
    broker_t *broker = run->engine->broker;
    ck_assert_uint_eq(broker->delayed_count, (size_t)20 * 50);
    int64_t last = 0;
    for (; broker->tick <= 1 + 1 + 30; broker->tick++) {
        delayed_list_t due = radio_take_due(broker);
        for (size_t i = 0; i < due.count; i++) {
            int64_t rank = (broker->tick * 1000 + due.items[i].id) * 1000 + (int64_t)due.items[i].receiver;
            ck_assert(due.items[i].due == broker->tick && rank > last);
            last = rank;
        }
        radio_release(broker, due);
    }
    ck_assert_uint_eq(broker->delayed_count, 0);
    rehearsal_destroy(&run);
}
END_TEST

static int caches_made;
static int caches_released;

static void *make_cache(const muster_config_t *config, problem_t *problem)
{
    (void)problem;
    ck_assert(config->name[0] == '\0' && config->teammate_count == 0);
    caches_made++;
    return &caches_made;
}

static void release_cache(void *cache)
{
    ck_assert_ptr_eq(cache, &caches_made);
    caches_released++;
}

static void use_cache(muster_turn_t *turn)
{
    muster_report(turn, "users", turn->cache == &caches_made, REPORT_MODE_ADD);
    muster_wake_at(turn, turn->tick + 1);
}

START_TEST(a_shared_cache_is_made_once_for_an_entry_and_its_settings)
{
    const muster_role_t role = {
        .configure = make_cache, .release = release_cache, .act = use_cache, .shares_cache = true};
    rehearsal_t *run =
        rehearsal_new(&parlour_world, (muster_engine_player_t[]){{"all", &role}, {0}},
                      PARLOUR_HEAD "agents: {m: {role: mute, team: red, count: 50}}\n"
                                   "events: [{tick: 1, remove: m-1}, {tick: 2, set: {settings.stride: 2}}]");
    rehearsal_run(run, 1);
    ck_assert(caches_made == 1 && caches_released == 0);
    rehearsal_run(run, 2);
    ck_assert(caches_made == 3 && caches_released == 2); /* a removal changes the team, and so the configuration */
    ck_assert_double_eq(rehearsal_measure(run, "reports.users"), 50 + 49 + 49);
    rehearsal_destroy(&run);
    ck_assert_int_eq(caches_released, 3);
}
END_TEST

UNIT_TESTS(a_shared_cache_is_made_once_for_an_entry_and_its_settings,
           the_last_of_many_partitions_holds_for_its_ticks_alone,
           delayed_mail_leaves_the_air_by_tick_and_then_as_it_was_sent, a_group_costs_its_members_and_not_the_roster,
           a_misaddressed_message_costs_the_same_in_any_crowd, a_broadcast_to_full_mailboxes_earns_one_failure,
           a_search_of_the_directory_costs_what_it_finds, a_partition_costs_a_message_little_however_many_it_lists,
           a_fault_is_looked_up_without_a_walk_over_all, an_event_costs_the_same_however_many_are_planned)
