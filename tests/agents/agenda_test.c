/* One agent deals with a crowd, and its agenda must cost no more than the crowd is large. */
#include "concepts/market.h"
#include "concepts/trader-memory.h"
#include "support/parlour.h"
#include "support/work.h"

typedef enum { BY_REQUESTS, BY_NAMED_CALL, BY_OPEN_CALL, BY_MANY_CALLS, BY_TOPIC, WAY_COUNT } way_t;

static way_t way;
static size_t crowd;
static size_t heard; /* answers and proposals by the chief, or publications by the crowd */

static void lead(muster_turn_t *turn)
{
    content_t job = job_content(&(job_t){3});
    const char **names = ARENA_NEW(turn->arena, const char *, crowd);
    for (size_t i = 0; i < crowd; i++) {
        names[i] = arena_format(turn->arena, "hand-%zu", crowd - i); /* not the order in which they answer */
        if (way == BY_REQUESTS) {
            muster_request(turn, MUSTER_REQUEST, names[i], ping_content(&(ping_t){""}), 1);
        } else if (way == BY_MANY_CALLS) {
            muster_call(turn, &names[i], 1, job, 1);
        }
    }
    if (way == BY_NAMED_CALL) {
        muster_call(turn, names, crowd, job, 1);
    } else if (way == BY_OPEN_CALL) {
        muster_call(turn, (const char *[]){"role:hands"}, 1, job, 1);
    } else if (way == BY_TOPIC) {
        muster_after(turn, "publish", 1);
    }
}

static void start(muster_turn_t *turn)
{
    if (strcmp(turn->config->name, "chief") == 0) {
        lead(turn);
        return;
    }
    for (int twice = 0; way == BY_TOPIC && twice < 2; twice++) {
        muster_subscribe_to(turn, "chief", JOB_TYPE, 1);
    }
}

static void publish(muster_turn_t *turn)
{
    muster_publish(turn, job_content(&(job_t){3}));
}

static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    (void)turn, (void)message;
    heard++;
}

static const muster_message_t *count_proposals(muster_turn_t *turn, const muster_tender_t *tender)
{
    (void)turn;
    heard += tender->proposal_count;
    return NULL;
}

static const char *bid(muster_turn_t *turn, const muster_message_t *call, void *proposal)
{
    (void)turn, (void)call, (void)proposal;
    return NULL;
}

static const muster_role_t role = {
    .memory = TRADER_MEMORY_TYPE,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, PING_TYPE, hear},
                                           {MUSTER_INFORM, JOB_TYPE, hear},
                                           {MUSTER_FAILURE, REASON_TYPE, hear},
                                           {0}},
    .timers = (const muster_timer_t[]){{"publish", publish}, {0}},
    .contracts = (const muster_contract_t[]){{JOB_TYPE, PRICE_TYPE, count_proposals, bid}, {0}},
    .topics = (const type_t *const[]){JOB_TYPE, NULL},
};

static size_t deal_with(size_t size)
{
    crowd = size;
    heard = 0;
    arena_t arena = {0};
    rehearsal_t *run =
        rehearsal_new(&parlour_world, (const muster_engine_player_t[]){{"all", &role}, {0}},
                      arena_format(&arena,
                                   PARLOUR_HEAD "ontologies: [" SOURCE_ROOT "/tests/agents/market.yaml]\n"
                                                "agents: {chief: {role: trader, command: [x]},"
                                                " hand: {role: hands, command: [x], count: %zu}}",
                                   size));
    work_take();
    rehearsal_run(run, 3);
    size_t work = work_take();
    ck_assert_uint_eq(heard, size);
    rehearsal_destroy(&run);
    arena_release(&arena);
    return work;
}

START_TEST(requests_calls_and_subscribers_cost_in_proportion)
{
    for (way = 0; way < WAY_COUNT; way++) {
        work_assert_proportional(deal_with, 400);
    }
}
END_TEST

UNIT_TESTS(requests_calls_and_subscribers_cost_in_proportion)
