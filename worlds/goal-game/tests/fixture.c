#include "tests/fixture.h"

#include "concepts/core.h"
#include "environment/goal_game.h"

#include <inttypes.h>

goal_game_t *fixture_game(const rehearsal_t *self)
{
    return muster_engine_world(self->engine);
}

static size_t number_of(const rehearsal_t *self, const char *soldier)
{
    size_t number = goal_game_find_soldier(fixture_game(self), soldier);
    ck_assert_msg(number != NOBODY, "no soldier %s", soldier);
    return number;
}

goal_game_soldier_t *fixture_body(const rehearsal_t *self, const char *soldier)
{
    return &fixture_game(self)->state.soldiers.items[number_of(self, soldier)];
}

void fixture_put(rehearsal_t *self, const char *soldier, waypoint_t waypoint)
{
    fixture_body(self, soldier)->place = (place_t){waypoint, waypoint, 0};
}

void fixture_kill(rehearsal_t *self, const char *soldier)
{
    goal_game_hurt(fixture_game(self), number_of(self, soldier), INFINITY);
}

const message_t *fixture_say(rehearsal_t *self, const char *agent, const char *performative, const char *subject,
                             const char *content)
{
    size_t earlier = rehearsal_count(self, ENVIRONMENT_NAME, NULL, NULL);
    rehearsal_say(
        self, agent,
        arena_format(&self->arena,
                     "[{receiver: environment, conversation: test, performative: %s, subject: %s, content: %s}]",
                     performative, subject, content));
    bool answered = rehearsal_count(self, ENVIRONMENT_NAME, NULL, NULL) > earlier;
    return answered ? rehearsal_last(self, ENVIRONMENT_NAME, NULL, NULL) : NULL;
}

const char *fixture_refusal(const message_t *answer)
{
    return answer && answer->performative == MUSTER_REFUSE ? as_reason(answer)->text : NULL;
}

void fixture_claim(rehearsal_t *self, const char *soldier, const char *goal)
{
    ck_assert_ptr_null(fixture_say(self, soldier, "request", "claim", arena_format(&self->arena, "{goal: %s}", goal)));
    rehearsal_run(self, 1);
}

void fixture_stride(rehearsal_t *self, const char *soldier, const char *route)
{
    ck_assert_ptr_null(fixture_say(self, soldier, "request", "move", arena_format(&self->arena, "{route: %s}", route)));
    rehearsal_run(self, 1);
}

void fixture_walk(rehearsal_t *self, const char *soldier, waypoint_t next, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        fixture_stride(self, soldier, arena_format(&self->arena, "[%" PRId64 "]", next));
    }
}

const value_t *fixture_detail(rehearsal_t *self, const char *entity, const char *key)
{
    return value_get(&rehearsal_entity(self, entity)->details, key);
}

const char *fixture_owner(rehearsal_t *self, const char *goal)
{
    return value_text_or(fixture_detail(self, goal, "owner"), "nobody");
}
