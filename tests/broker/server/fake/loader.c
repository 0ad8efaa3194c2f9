#include "loader.h"

#include "disk.h"

static bool has_module(void *context, const agent_entry_t *entry)
{
    (void)context;
    return entry->deterministic;
}

static load_result_t load(void *context, size_t entry, problem_t *cause)
{
    (void)cause;
    const fake_loader_t *self = context;
    bool is_loaded =
        has_module(context, &self->engine->plan.scenario->agents.items[entry]) && !(self->unloaded >> entry & 1);
    return is_loaded ? LOAD_DONE : LOAD_DECLINED;
}

static bool answer(void *context, const agent_list_t *agents)
{
    fake_loader_t *self = context;
    const plan_t *plan = &self->engine->plan;
    size_t count = timeline_chance(self->time, 0.02) ? random_below(&self->time->random, agents->count) : agents->count;
    problem_t problem;
    disk_pass(CRASH_IN_WORLD);
    require(players_answer(&self->engine->players, self->engine->broker, &(agent_list_t){agents->items, count},
                           &problem) == NOBODY,
            problem.text);
    self->rounds_played++;
    if (count < agents->count) {
        self->unloaded |= 1ULL << (plan->roster.actors[agents->items[count]].entry - plan->scenario->agents.items);
    }
    return count == agents->count;
}

static bool unload_if_rebuilt(void *context, size_t entry)
{
    fake_loader_t *self = context;
    bool is_rebuilt = timeline_chance(self->time, 0.2);
    self->unloaded |= (uint64_t)is_rebuilt << entry;
    return is_rebuilt;
}

static void start_call(void *context, const open_call_t *call)
{
    fake_loader_t *self = context;
    fake_calls_start(&self->calls, self->time, call->id, call_ticket(call).text);
}

static void offer_outcomes(void *context, call_taker_t *take, void *taker)
{
    fake_loader_t *self = context;
    fake_calls_offer(&self->calls, self->time->now, take, taker);
}

static void settle_call(void *context, const char *ticket)
{
    fake_calls_settle(&((fake_loader_t *)context)->calls, ticket);
}

const loader_t *fake_loader_open(fake_loader_t *self, muster_engine_t *engine, timeline_t *time)
{
    self->table =
        (loader_t){self, load, has_module, answer, unload_if_rebuilt, start_call, offer_outcomes, settle_call};
    self->calls.count = 0;
    self->engine = engine;
    self->time = time;
    players_choose(&engine->players, (muster_engine_player_t[]){{"all", &talker_role}, {0}},
                   &(muster_sizes_t)MUSTER_SIZES);
    return &self->table;
}
