#include "broker/core/activation.h"

#include "broker/core/learners.h"
#include "broker/core/percepts.h"

static void shuffle(agent_list_t *list, random_t random)
{
    for (size_t i = 1; i < list->count; i++) {
        size_t place = random_below(&random, i + 1);
        uint32_t moved = list->items[place];
        list->items[place] = list->items[i];
        list->items[i] = moved;
    }
}

/* Moves the agents of one role from `rest` to the order. For a role without a name, that is all of them. */
static void take_role(broker_t *self, agent_list_t *rest, const world_role_t *role)
{
    const agent_entry_t *entry = NULL;
    bool is_taken = false;
    size_t kept = 0;
    for (size_t i = 0; i < rest->count; i++) {
        const agent_entry_t *own = self->plan->roster.actors[rest->items[i]].entry;
        is_taken = own == entry ? is_taken : !role->name || strcmp(own->role, role->name) == 0;
        entry = own;
        if (is_taken) {
            agent_list_add(&self->order, rest->items[i]);
        } else {
            rest->items[kept++] = rest->items[i];
        }
    }
    rest->count = kept;
}

void activation_draw_order(broker_t *self)
{
    const plan_t *plan = self->plan;
    self->order.count = self->activated_count = 0;
    shuffle(&self->called, (random_t){.key = random_key(plan->scenario->seed, "environment.order", self->tick, 0)});
    for (const world_role_t *role = plan->roles;
         plan->stage->activation == ACTIVATION_RANDOM_BY_ROLE && role && role->name; role++) {
        take_role(self, &self->called, role);
    }
    take_role(self, &self->called, &(world_role_t){0});
}

bool activation_next(broker_t *self)
{
    for (; self->pending.count > 0; self->pending.count--) {
        size_t index = self->pending.items[self->pending.count - 1];
        self->agents[index].is_pending = false;
        agent_list_add(&self->postponed, index);
    }
    if (self->activated_count < self->order.count) {
        size_t index = self->order.items[self->activated_count++];
        percepts_send(self, index);
        learners_activate(self, index);
        broker_note_pending(self, index);
        return true;
    }
    for (; self->postponed.count > 0; self->postponed.count--) {
        broker_note_pending(self, self->postponed.items[self->postponed.count - 1]);
    }
    return false;
}
