#include "environment/gbots.h"

static bool is_from_referee(const gbots_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    if (sender != self->referee) {
        world_refuse(call, message, "only the referee ejects a bot or ends the game");
    }
    return sender == self->referee;
}

static bot_t *find_in_play(gbots_t *self, world_call_t *call, const message_t *message, const char *name)
{
    bot_t *bot = gbots_bot_named(self, name);
    if (!bot || bot_is_ejected(bot)) {
        world_refuse(call, message, "no bot called %s is in play", name);
        return NULL;
    }
    return bot;
}

void gbots_handle_ejection(gbots_t *self, world_call_t *call, size_t sender, const message_t *request)
{
    bot_t *bot = is_from_referee(self, call, sender, request)
                     ? find_in_play(self, call, request, as_gbots_ejection(request)->bot)
                     : NULL;
    if (!bot) {
        return;
    }
    const rock_t *held = gbots_rock_held(self, bot);
    if (held) {
        held->state->status = GBOTS_ROCK_STATUS_LOOSE;
    }
    bot_let_go(bot);
    gbots_stop_awaiting(self, call, bot);
    bot->state->tally.ejections = 1;
    bot->body->velocity = (vec2_t){0};
    gbots_mark_bodies(self);
    world_reply(call, request, MUSTER_AGREE, request->content);
}

void gbots_handle_result(gbots_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    if (!is_from_referee(self, call, sender, message) || self->state.has_result) {
        return;
    }
    const char *name = as_gbots_result(message)->winner;
    const bot_t *winner = name ? find_in_play(self, call, message, name) : NULL;
    if (!name || winner) {
        self->state.has_result = true;
        self->state.result.winner = winner ? winner->name : NULL;
    }
}

static content_t standings(const gbots_t *self, arena_t *arena)
{
    gbots_standings_t *out = ARENA_NEW(arena, gbots_standings_t, 1);
    *out = (gbots_standings_t){
        self->state.ticks_played,
        {ARENA_NEW(arena, gbots_standing_t, self->bot_count), self->bot_count, gbots_bot_names(self, arena)}};
    for (size_t i = 0; i < self->bot_count; i++) {
        out->bots.items[i] = (gbots_standing_t){self->bots[i].state->tally.hits_taken, bot_is_ejected(&self->bots[i])};
    }
    return gbots_standings_content(out);
}

void gbots_answer_standings(gbots_t *self, world_call_t *call, size_t sender, const message_t *query)
{
    world_reply(call, query, MUSTER_INFORM, standings(self, call->scratch));
    if (sender == self->referee) {
        gbots_announce_standstill(self, call);
    }
}

void gbots_inform_referee(gbots_t *self, world_call_t *call)
{
    world_send(call, MUSTER_INFORM, self->cast->actors[self->referee].name, standings(self, call->scratch));
    gbots_announce_standstill(self, call);
}
