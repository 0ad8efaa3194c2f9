#include "environment/gbots.h"

#include <muster/alloc.h>

void bot_set_human(bot_t *self, bool is_human)
{
    if (is_human == self->is_human) {
        return;
    }
    self->is_human = is_human;
    self->state->awaited = is_human && !bot_is_ejected(self);
    if (is_human) {
        bot_let_go(self);
    }
}

bool gbots_awaits_person(const gbots_t *self)
{
    for (size_t i = 0; i < self->bot_count; i++) {
        if (self->bots[i].state->awaited) {
            return true;
        }
    }
    return false;
}

void gbots_announce_standstill(gbots_t *self, world_call_t *call)
{
    gbots_standstill_t standstill = {.awaited.items = ARENA_NEW(call->scratch, const char *, self->bot_count)};
    for (size_t i = 0; i < self->bot_count; i++) {
        if (self->bots[i].state->awaited) {
            standstill.awaited.items[standstill.awaited.count++] = self->bots[i].name;
        }
    }
    if (standstill.awaited.count > 0) {
        world_send(call, MUSTER_INFORM, self->cast->actors[self->referee].name, gbots_standstill_content(&standstill));
    }
}

void gbots_stop_awaiting(gbots_t *self, world_call_t *call, bot_t *bot)
{
    if (!bot->state->awaited) {
        return;
    }
    bot->state->awaited = false;
    if (!gbots_awaits_person(self)) {
        gbots_inform_referee(self, call);
    }
}
