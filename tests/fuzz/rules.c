/* A ball game's rules file: the world judges it, and a player weighs its rules in each mode. */
#include "harness.h"

#include "common/yaml.h"
#include "environment/override.h"
#include "environment/plugin.h"
#include "worlds/ball-game/common/rule_base.h"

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
    problem_t problem;
    value_t written;
    value_t rules;
    muster_engine_t *engine = NULL;
    fuzz_require(yaml_read(&arena, bytes_of_string(scenario), "scenario.yaml", &written, &problem), &problem);
    if (yaml_read(&arena, (bytes_t){(const char *)data, size}, "rules.yaml", &rules, &problem) &&
        override_apply(&arena, &written, "settings.rules", rules, &problem)) {
        engine = engine_new(registry_worlds, &written, ".", &problem);
    }
    if (engine) {
        weigh(engine->script->setup.settings, &arena);
        fuzz_play(engine, 2);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
    return 0;
}
