/* A ball game's rules file: the world judges it, and a player weighs its rules in each mode. */
#include "harness.h"

#include "common/rule_base.h"
#include "environment/ball_game.h"

static const char scenario[] = "{version: 1, world: ball-game, agents: {red: {role: player, team: red},"
                               " blue: {role: player, team: blue}, referee: {role: referee}}}";

static void weigh(const ball_game_settings_t *settings, arena_t *arena)
{
    static const problem_t unusable = {"a strength is negative or not finite"};
    problem_t problem;
    rule_base_t *book = rule_base_new(settings, SIDE_RED, arena, &(const char *){NULL}, &problem);
    fuzz_require(book, &problem);
    double *levels = ARENA_NEW(arena, double, settings->rules.emotions.count);
    double *strengths = ARENA_NEW(arena, double, settings->rules.reactive.count);
    for (size_t i = 0; i < settings->rules.emotions.count; i++) {
        levels[i] = i % 2 ? -1 : 1;
    }
    for (play_mode_t mode = PLAY_MODE_DEFENDING; mode <= PLAY_MODE_FALLEN; mode++) {
        rule_base_strengths(book, &(outlook_t){.mode = mode, .to_ball = 2, .to_goal = 9}, levels, strengths);
        for (size_t i = 0; i < settings->rules.reactive.count; i++) {
            fuzz_require(isfinite(strengths[i]) && strengths[i] >= 0, &unusable);
        }
    }
    rule_base_destroy(&book);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    muster_engine_t *engine = fuzz_engine_with(&arena, scenario, "settings.rules", (bytes_t){(const char *)data, size});
    if (engine) {
        weigh(((const ball_game_t *)muster_engine_world(engine))->settings, &arena);
        fuzz_play(engine, 2);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
    return 0;
}
