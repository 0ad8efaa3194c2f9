#include "environment/ball_game.h"
#include "tests/fixture.h"

#include <muster/alloc.h>

#define SMALL_MATCH "ball-game-contagion", "settings.team_size=2", "settings.field={length: 20, width: 8, zone: 4}"
#define ANY(random, type) random_below(random, (type)->count)

static void say_anything(rehearsal_t *run, random_t *random, const char *agent)
{
    static const char *const sayings[][4] = {
        {"environment", "request", "whistle", "{ruling: full_time}"},
        {"environment", "inform", "mood", "{emotions: {JOY: -1, pride: 1}}"},
        {"referee", "inform", "standing", "{period: playing, period_s: 0, played_s: 1e308, red: 0, blue: 0}"},
        {"all", "inform", "display", "{emotion: joy, extreme: low, team: red, at: [1e308, -1e308]}"},
        {"all", "inform", "display", "{emotion: rage, extreme: high, team: blue, at: [0, 0]}"},
        {"environment", "request", "play", "{action: nothing, rule: unheard_of}"},
    };
    const char *const *saying = sayings[random_below(random, COUNT_OF(sayings))];
    rehearsal_say(run, agent,
                  arena_format(&run->arena, "[{receiver: %s, performative: %s, subject: %s, content: %s}]", saying[0],
                               saying[1], saying[2], saying[3]));
    for (int i = 0; i < 3; i++) {
        fixture_play(run, agent, ACTION_TYPE->words[ANY(random, ACTION_TYPE)]);
    }
}

/* A rehearsal audits the world after every tick. */
START_TEST(a_player_who_says_anything_at_any_time_breaks_no_law_and_cannot_end_the_match)
{
    rehearsal_t *run =
        FIXTURE_MATCH(SMALL_MATCH, "settings.duration_s=40", "settings.throw_speed=3", "settings.pause_s=0");
    random_t random = {.key = 1};
    for (int tick = 0; tick < 2000 && fixture_game(run)->state.period != PERIOD_OVER; tick++) {
        say_anything(run, &random, tick % 2 ? "red-1" : "blue-2");
        rehearsal_run(run, 1);
    }
    assert_value(rehearsal_metric(run, "period"), "over");
    ck_assert_double_eq_tol(rehearsal_measure(run, "played_s"), 40.3, 0.31);
    ck_assert_double_gt(rehearsal_measure(run, "goals"), 0);
    rehearsal_destroy(&run);
}
END_TEST

/* Within what the state's type allows. */
static void damage(ball_game_state_t *state, random_t *random)
{
    ball_game_player_t *player = &state->players.items[random_below(random, state->players.count)];
    vec2_t anywhere = vec2_polar(random_between(random, -M_PI, M_PI), pow(10, random_between(random, -1, 4)));
    vec2_t *vectors[] = {&player->at,     &player->home,         &player->velocity,
                         &state->ball.at, &state->ball.velocity, &state->ball.thrown_from};
    int64_t *holders[] = {&state->ball.carrier, &state->ball.thrower};
    bool *flags[] = {&player->fallen, &player->absent, &state->has_ruling, &state->has_conceded};
    switch (random_below(random, 6)) {
    case 0:
        *vectors[random_below(random, COUNT_OF(vectors))] = anywhere;
        break;
    case 1:
        *holders[random_below(random, COUNT_OF(holders))] = (int64_t)random_below(random, state->players.count + 2) - 1;
        break;
    case 2:
        *flags[random_below(random, COUNT_OF(flags))] ^= true;
        break;
    case 3:
        player->action = (action_t)ANY(random, ACTION_TYPE);
        break;
    case 4:
        state->period = (period_t)ANY(random, PERIOD_TYPE);
        break;
    default:
        state->ruling = (ruling_t)ANY(random, RULING_TYPE);
    }
}

START_TEST(a_damaged_state_is_refused_or_can_be_played_on)
{
    enum { TRIES = 600 };
    rehearsal_t *run = FIXTURE_MATCH(SMALL_MATCH);
    ball_game_t *match = fixture_game(run);
    random_t random = {.key = 2};
    int loaded = 0;
    for (int i = 0; i < TRIES; i++) {
        ball_game_state_t state = match->state;
        state.players.items = (ball_game_player_t *)arena_copy(&run->arena, state.players.items,
                                                               state.players.count * sizeof *state.players.items);
        state.period = state.period == PERIOD_OVER ? PERIOD_STOPPED : state.period;
        damage(&state, &random);
        damage(&state, &random);
        loaded += ball_game_load(match, &state, &(problem_t){""});
        rehearsal_run(run, 4);
    }
    ck_assert(loaded > TRIES / 10 && loaded < TRIES - TRIES / 10);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_player_who_says_anything_at_any_time_breaks_no_law_and_cannot_end_the_match,
           a_damaged_state_is_refused_or_can_be_played_on)
