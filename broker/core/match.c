#include "broker/core/match.h"

#include "broker/core/addresses.h"

#include <string.h>

static bool is_of_side(const plan_t *plan, const actor_t *agent, size_t side)
{
    return strcmp(agent->entry_name, plan->scenario->match.sides.items[side]) == 0;
}

static bool is_in_team_of_side(const plan_t *plan, const actor_t *agent, size_t side)
{
    size_t entry = roster_find_entry(&plan->roster, plan->scenario->match.sides.items[side]);
    const char *team = entry == NOBODY ? NULL : plan->scenario->agents.items[entry].team;
    return team && agent->entry->team && strcmp(team, agent->entry->team) == 0;
}

/* 1 and -1 for the two sides, and 0 for neither. */
static int sign_of(const plan_t *plan, size_t index)
{
    const actor_t *agent = &plan->roster.actors[index];
    int own = is_of_side(plan, agent, 0) - is_of_side(plan, agent, 1);
    return own != 0 ? own : is_in_team_of_side(plan, agent, 0) - is_in_team_of_side(plan, agent, 1);
}

bool match_separates(const plan_t *plan, size_t a, size_t b)
{
    return plan->scenario->has_match && !plan->scenario->match.mail_between_sides &&
           sign_of(plan, a) * sign_of(plan, b) < 0;
}

static size_t find_awaited(const broker_t *broker, size_t side)
{
    const plan_t *plan = broker->plan;
    for (size_t i = 0; plan->scenario->has_match && plan->stage->awaits && i < broker->agent_count; i++) {
        if (plan_world_awaits(plan, i) && is_of_side(plan, &plan->roster.actors[i], side)) {
            return i;
        }
    }
    return NOBODY;
}

void match_begin_tick(broker_t *broker)
{
    for (size_t side = 0; side < 2; side++) {
        broker->awaited[side] = find_awaited(broker, side);
    }
}

void match_end_round(broker_t *broker)
{
    for (size_t side = 0; broker->phase == BROKER_TICKING && side < 2; side++) {
        if (broker->awaited[side] != NOBODY && !plan_world_awaits(broker->plan, broker->awaited[side])) {
            broker->awaited[side] = NOBODY;
        }
    }
}

void match_end_tick(broker_t *broker)
{
    for (size_t side = 0; side < 2; side++) {
        broker->waited[side] = broker->awaited[side] != NOBODY ? broker->waited[side] + 1 : 0;
        broker->held_up[side] += broker->waited[side] > MATCH_FREE_TICKS;
    }
}
