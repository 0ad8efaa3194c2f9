#include "environment/billiards.h"

#include "common/adjustments.h"
#include "common/observe.h"

#include <muster/suggestion.h>
#include <string.h>

/* A key of the settings may be in any letter case. NULL if it names no agent. */
static const char *agent_called(const cast_t *cast, const char *key)
{
    if (cast_index(cast, key) != NOBODY) {
        return key;
    }
    for (size_t i = 0; i < cast->count; i++) {
        if (!cast->actors[i].is_removed && strcasecmp(cast->actors[i].name, key) == 0) {
            return cast->actors[i].name;
        }
    }
    return NULL;
}

void billiards_list_privileges(const billiards_t *self, situation_t *situation, arena_t *arena)
{
    const rulebook_t *book = self->book;
    if (book->privileges.count == 0) {
        return;
    }
    observe_situation(self->book, situation);
    observe_board(self->book, &self->state.board);
    situation->privileges.items = ARENA_NEW(arena, grant_t, book->privileges.count);
    for (size_t i = 0; i < book->privileges.count; i++) {
        grant_t grant = {agent_called(self->cast, book->grants[i].agent), book->grants[i].privilege};
        if (grant.agent && sheet_value(book->sheet, book->privileges.items[i].first_cell) != 0) {
            situation->privileges.items[situation->privileges.count++] = grant;
        }
    }
    situation->has_privileges = situation->privileges.count > 0;
}

static bool lists(const situation_t *situation, const char *agent, privilege_t privilege)
{
    for (size_t i = 0; i < situation->privileges.count; i++) {
        const grant_t *grant = &situation->privileges.items[i];
        if (grant->privilege == privilege && strcmp(grant->agent, agent) == 0) {
            return true;
        }
    }
    return false;
}

bool billiards_same_privileges(const situation_t *one, const situation_t *other)
{
    for (size_t i = 0; i < one->privileges.count; i++) {
        if (!lists(other, one->privileges.items[i].agent, one->privileges.items[i].privilege)) {
            return false;
        }
    }
    return one->privileges.count == other->privileges.count;
}

const char *billiards_privilege_refusal(const billiards_t *self, size_t agent, privilege_t privilege, arena_t *arena)
{
    if (agent == NOBODY) {
        return "only an agent can have a privilege";
    }
    const char *name = self->cast->actors[agent].name;
    situation_t situation = billiards_situation(self, arena);
    return lists(&situation, name, privilege)
               ? NULL
               : arena_format(arena, "%s does not have the privilege %s", name, PRIVILEGE_TYPE->words[privilege]);
}

/* Earlier grants are not checked again, since their agents may have been removed, or be waiting for admit(). */
bool billiards_check_grantees(const rulebook_t *book, const world_setup_t *setup, bool all, problem_t *problem)
{
    for (size_t i = 0; i < book->privileges.count; i++) {
        const char *path = book->privileges.items[i].path;
        suggestion_t meant = {.word = book->grants[i].agent};
        if ((all || world_was_set(setup, path)) && !agent_called(setup->cast, meant.word)) {
            for (size_t agent = 0; agent < setup->cast->count; agent++) {
                if (!setup->cast->actors[agent].is_removed) {
                    suggestion_offer(&meant, setup->cast->actors[agent].name);
                }
            }
            return world_reject(setup, path, problem, "no agent is called \"%s\"%s; add an agent before its privileges",
                                meant.word, suggestion_hint(&meant));
        }
    }
    return true;
}

/* The adjustments in force, with `latest` in place of an earlier one of its part. */
static adjustments_t adjustments_with(const billiards_t *self, const adjustment_t *latest, arena_t *arena)
{
    adjustments_t earlier = self->book->adjustments;
    adjustments_t all = {ARENA_NEW(arena, adjustment_t, earlier.count + 1), 0};
    for (size_t i = 0; i < earlier.count; i++) {
        if (strcmp(earlier.items[i].part, latest->part) != 0) {
            all.items[all.count++] = earlier.items[i];
        }
    }
    all.items[all.count++] = *latest;
    return all;
}

/* Says why not, and then changes nothing; otherwise NULL. */
static const char *adjust(billiards_t *self, const adjustment_t *adjustment, arena_t *arena)
{
    settings_error_t error;
    if (self->state.phase == PHASE_OVER) {
        return "the game is over";
    }
    if (!adjustment_check(self->book->original, adjustment, &error.cause)) {
        return arena_string(arena, error.cause.text);
    }
    rulebook_t *book = rulebook_new(self->book->original, adjustments_with(self, adjustment, arena), &error);
    if (!book) {
        return arena_format(arena, "%s: %s", error.path.text, error.cause.text);
    }
    shot_t shot = self->shot;
    shot_anchor(&shot, billiards_table(self), billiards_clock(self));
    for (size_t ball = 0; ball < SHOT_BALLS; ball++) {
        const char *placement_error = billiards_placement_error(&shot, &book->layout.table, ball, arena);
        if (placement_error) {
            rulebook_destroy(&book);
            return arena_format(arena, "after that change %s", placement_error);
        }
    }
    rulebook_destroy(&self->book);
    self->book = book;
    self->shot = shot;
    return NULL;
}

void billiards_handle_adjustment(billiards_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const char *refusal = billiards_privilege_refusal(self, sender, PRIVILEGE_MOVE_TABLE, call->scratch);
    refusal = refusal ? refusal : adjust(self, as_adjustment(message), call->scratch);
    if (refusal) {
        world_refuse(call, message, "%s", refusal);
        return;
    }
    world_reply(call, message, MUSTER_AGREE, message->content);
    billiards_fetch_cue_ball(self);
    billiards_announce(self, call, "all");
}
