#include "concepts/boids.h"
#include "support/unit.h"

#include <muster/engine.h>

enum { MOST_BIRDS = 400 };

/* The rules once more, trying every pair. */
typedef struct {
    const muster_engine_t *engine;
    size_t count, flights, refusals;
    double side, sight;
    double x[MOST_BIRDS], y[MOST_BIRDS], vx[MOST_BIRDS], vy[MOST_BIRDS];
} oracle_t;

static problem_t problem;
static arena_t arena;

static void fly(oracle_t *o, size_t i)
{
    double n = 0, ax = 0, ay = 0;
    for (size_t j = 0; j < o->count; j++) {
        double dx = remainder(o->x[j] - o->x[i], o->side), dy = remainder(o->y[j] - o->y[i], o->side);
        if (j != i && hypot(dx, dy) <= o->sight) {
            double pull = hypot(dx, dy) < 1 ? 0.03 - 0.015 : 0.03;
            n++, ax += pull * dx + 0.05 * o->vx[j], ay += pull * dy + 0.05 * o->vy[j];
        }
    }
    double vx = o->vx[i] + ax / fmax(n, 1), vy = o->vy[i] + ay / fmax(n, 1);
    o->x[i] += o->vx[i] = vx / hypot(vx, vy);
    o->y[i] += o->vy[i] = vy / hypot(vx, vy);
}

static void follow(void *context, const message_t *message, const value_t *notes)
{
    (void)notes;
    oracle_t *oracle = context;
    oracle->refusals += message->performative == MUSTER_REFUSE;
    if (strcmp(message->subject, "flight") == 0) {
        fly(oracle, cast_index(muster_engine_roster(oracle->engine), message->sender));
        oracle->flights++;
    }
}

static const entity_t *birds_of(const muster_engine_t *engine)
{
    value_t scene = value_with(&arena, value_map(NULL, 0), "entities", muster_engine_entities(engine, &arena));
    return ((const scene_t *)bind_value(&arena, SCENE_TYPE, &scene))->entities.items;
}

static void assert_follows_the_rules(const char *scenario, oracle_t oracle)
{
    muster_engine_t *engine = muster_engine_open(scenario, NULL, &problem);
    ck_assert_msg(engine, "%s", problem.text);
    const entity_t *birds = birds_of(engine);
    for (size_t i = 0; i < oracle.count; i++) {
        oracle.x[i] = birds[i].position.x, oracle.y[i] = birds[i].position.y;
        oracle.vx[i] = birds[i].heading.x, oracle.vy[i] = birds[i].heading.y;
    }
    oracle.engine = engine;
    muster_engine_watch(engine, follow, &oracle);
    ck_assert(muster_engine_step(engine, 10, &problem));
    ck_assert_uint_eq(oracle.flights, 10 * oracle.count);
    birds = birds_of(engine);
    for (size_t i = 0; i < oracle.count; i++) {
        ck_assert_double_eq_tol(remainder(birds[i].position.x - oracle.x[i], oracle.side), 0, 1e-9);
        ck_assert_double_eq_tol(remainder(birds[i].position.y - oracle.y[i], oracle.side), 0, 1e-9);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
}

START_TEST(birds_fly_as_the_rules_say_one_after_another)
{
    assert_follows_the_rules("boids", (oracle_t){.count = 200, .side = 100, .sight = 5});
    assert_follows_the_rules("boids-large", (oracle_t){.count = 400, .side = 150, .sight = 15});
}
END_TEST

START_TEST(a_bird_flies_no_further_than_1_in_a_tick_whatever_it_asks)
{
    muster_engine_options_t silent = {.players = (muster_engine_player_t[]){{"all"}, {0}}};
    muster_engine_t *engine = muster_engine_open("boids", &silent, &problem);
    oracle_t oracle = {.engine = engine};
    muster_engine_watch(engine, follow, &oracle);
    const entity_t *before = birds_of(engine);
    const char *dash = "[{performative: request, receiver: environment, subject: flight, content: {velocity: [9, 0]}}]";
    for (int i = 0; i < 2; i++) {
        ck_assert(muster_engine_send_as(engine, before->name, dash, &problem));
    }
    ck_assert_double_eq_tol(remainder(birds_of(engine)->position.x - before->position.x, 100), 1, 1e-12);
    ck_assert_uint_eq(oracle.refusals, 1);
    muster_engine_close(&engine);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(birds_fly_as_the_rules_say_one_after_another, a_bird_flies_no_further_than_1_in_a_tick_whatever_it_asks)
