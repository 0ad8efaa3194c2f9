#include "drill.h"

#include "concepts/core.h"
#include "environment/worlds/goal-game/bodies.h"
#include "environment/worlds/goal-game/roster.h"

#include <inttypes.h>

campaign_t *drill_campaign(const rehearsal_t *self)
{
    return self->production->plan.world;
}

static size_t number_of(const rehearsal_t *self, const char *soldier)
{
    size_t number = campaign_find_soldier(drill_campaign(self), soldier);
    ck_assert_msg(number != NOBODY, "no soldier %s", soldier);
    return number;
}

campaign_soldier_t *drill_body(const rehearsal_t *self, const char *soldier)
{
    return &drill_campaign(self)->state.soldiers.items[number_of(self, soldier)];
}

void drill_put(rehearsal_t *self, const char *soldier, waypoint_t waypoint)
{
    drill_body(self, soldier)->place = (place_t){waypoint, waypoint, 0};
}

void drill_slay(rehearsal_t *self, const char *soldier)
{
    campaign_hurt(drill_campaign(self), number_of(self, soldier), INFINITY);
}

const message_t *drill_say(rehearsal_t *self, const char *agent, const char *performative, const char *subject,
                           const char *content)
{
    size_t earlier = rehearsal_count(self, ENVIRONMENT_NAME, NULL, NULL);
    rehearsal_say(
        self, agent,
        arena_format(&self->arena,
                     "[{receiver: environment, conversation: drill, performative: %s, subject: %s, content: %s}]",
                     performative, subject, content));
    bool answered = rehearsal_count(self, ENVIRONMENT_NAME, NULL, NULL) > earlier;
    return answered ? rehearsal_last(self, ENVIRONMENT_NAME, NULL, NULL) : NULL;
}

const char *drill_refusal(const message_t *answer)
{
    return answer && answer->performative == MUSTER_REFUSE ? as_reason(answer)->text : NULL;
}

void drill_claim(rehearsal_t *self, const char *soldier, const char *goal)
{
    ck_assert_ptr_null(drill_say(self, soldier, "request", "claim", arena_format(&self->arena, "{goal: %s}", goal)));
    rehearsal_run(self, 1);
}

void drill_stride(rehearsal_t *self, const char *soldier, const char *route)
{
    ck_assert_ptr_null(drill_say(self, soldier, "request", "move", arena_format(&self->arena, "{route: %s}", route)));
    rehearsal_run(self, 1);
}

void drill_walk(rehearsal_t *self, const char *soldier, waypoint_t next, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        drill_stride(self, soldier, arena_format(&self->arena, "[%" PRId64 "]", next));
    }
}

const value_t *drill_detail(rehearsal_t *self, const char *entity, const char *key)
{
    return value_get(&rehearsal_entity(self, entity)->details, key);
}

const char *drill_owner(rehearsal_t *self, const char *goal)
{
    return value_text_or(drill_detail(self, goal, "owner"), "nobody");
}
