/* Both sides of FIPA's request and contract net, for tests against Python. "boss" asks and then calls the role
 * "worker". A worker with a rate agrees or bids, and has its result two ticks later; one without refuses. */
#include "concepts/market.h"
#include "concepts/trader-memory.h"

#include <muster/agent.h>

enum { TIMEOUT = 5 };

static void note(muster_turn_t *turn, const char *name, const char *deed)
{
    trader_memory_t *self = turn->memory;
    self->history = arena_format(turn->arena, "%s%s:%s ", self->history, name, deed);
}

static int64_t rate_of(const muster_turn_t *turn)
{
    return ((const trader_settings_t *)turn->config->own_settings)->rate;
}

static void start(muster_turn_t *turn)
{
    if (strcmp(turn->config->name, "boss") == 0) {
        muster_request(turn, MUSTER_REQUEST, "role:worker", ping_content(&(ping_t){""}), TIMEOUT);
    }
}

static void note_ending(muster_turn_t *turn, const muster_ending_t *ending)
{
    for (size_t i = 0; i < ending->reply_count; i++) {
        note(turn, ending->replies[i].sender, performative_name(ending->replies[i].performative));
    }
    for (size_t i = 0; i < ending->silent_count; i++) {
        note(turn, ending->silent[i], "silent");
    }
}

static void call_next(muster_turn_t *turn, const muster_ending_t *ending)
{
    note_ending(turn, ending);
    muster_call(turn, (const char *[]){"role:worker"}, 1, job_content(&(job_t){3}), TIMEOUT);
}

static const muster_message_t *take_cheapest(muster_turn_t *turn, const muster_tender_t *tender)
{
    const muster_message_t *best = NULL;
    for (size_t i = 0; i < tender->proposal_count; i++) {
        const muster_message_t *offer = &tender->proposals[i];
        best = !best || as_price(offer)->amount < as_price(best)->amount ? offer : best;
        note(turn, offer->sender, "propose");
    }
    return best;
}

static void promise(muster_turn_t *turn, muster_agenda_promise_t owed)
{
    trader_memory_t *self = turn->memory;
    self->promise = owed;
    self->has_promise = true;
    muster_after(turn, "deliver", 2);
}

static void deliver(muster_turn_t *turn)
{
    muster_resolve(turn, &((trader_memory_t *)turn->memory)->promise, MUSTER_INFORM, ping_content(&(ping_t){""}));
}

static void take_request(muster_turn_t *turn, const muster_message_t *request)
{
    if (rate_of(turn) > 0) {
        promise(turn, muster_agree(turn, request));
    } else {
        muster_refuse(turn, request, "no rate");
    }
}

static const char *bid(muster_turn_t *turn, const muster_message_t *call, void *proposal)
{
    ((price_t *)proposal)->amount = rate_of(turn) * as_job(call)->size;
    return rate_of(turn) > 0 ? NULL : "no rate";
}

static const char *perform(muster_turn_t *turn, const muster_message_t *award)
{
    promise(turn, muster_defer(award));
    return NULL;
}

int main(void)
{
    return muster_main(&(muster_role_t){
        .own_settings = TRADER_SETTINGS_TYPE,
        .memory = TRADER_MEMORY_TYPE,
        .start = start,
        .handlers = (muster_handler_t[]){{MUSTER_REQUEST, PING_TYPE, take_request}, {0}},
        .timers = (muster_timer_t[]){{"deliver", deliver}, {0}},
        .questions = (muster_question_t[]){{PING_TYPE, PING_TYPE, call_next}, {0}},
        .contracts =
            (muster_contract_t[]){{JOB_TYPE, PRICE_TYPE, take_cheapest, bid, perform, PING_TYPE, note_ending}, {0}},
    });
}
