#include "environment/pasture.h"
#include "support/unit.h"

#include <muster/engine.h>

enum { SIDE = 25, MOST_ANIMALS = 20000 };

/* The rules of one tick once more, where breeding is certain or impossible. It does not tell which sheep is eaten. */
typedef struct {
    const cast_t *cast;
    bool breeds, wolves_have_begun;
    int sheep[SIDE][SIDE], wolves[SIDE][SIDE];
    double regrowth[SIDE][SIDE], energies[MOST_ANIMALS];
    cell_t cells[MOST_ANIMALS];
    size_t moves;
} oracle_t;

static problem_t problem;
static arena_t arena;

static void follow(void *context, const message_t *message, const value_t *notes)
{
    (void)notes;
    oracle_t *o = context;
    if (strcmp(message->subject, "move") != 0) {
        return;
    }
    value_t fields = message_fields(&arena, message);
    const char *way = value_get(&fields, "way")->text;
    size_t i = cast_index(o->cast, message->sender);
    bool is_wolf = message->sender[0] == 'w';
    ck_assert(is_wolf || !o->wolves_have_begun);
    o->wolves_have_begun = is_wolf;
    o->moves++;
    int(*kind)[SIDE] = is_wolf ? o->wolves : o->sheep;
    kind[o->cells[i].x][o->cells[i].y]--;
    int64_t x = o->cells[i].x + !!strstr(way, "east") - !!strstr(way, "west");
    int64_t y = o->cells[i].y + !!strstr(way, "north") - !!strstr(way, "south");
    ck_assert(x >= 0 && x < SIDE && y >= 0 && y < SIDE);
    o->energies[i] -= 1;
    if (is_wolf && o->sheep[x][y] > 0) {
        o->sheep[x][y]--, o->energies[i] += 13;
    } else if (!is_wolf && o->regrowth[x][y] == 0) {
        o->regrowth[x][y] = 20, o->energies[i] += 5;
    }
    if (o->energies[i] >= (is_wolf ? 0 : 1)) {
        kind[x][y] += 1 + o->breeds;
        o->energies[i] /= 1 + o->breeds;
    }
}

static void observe(const pasture_t *pasture, oracle_t *out)
{
    ck_assert_uint_le(pasture->count, MOST_ANIMALS);
    for (size_t i = 0; i < pasture->count; i++) {
        cell_t cell = out->cells[i] = grid_cell_of(pasture->grid, i);
        out->energies[i] = pasture->energies[i];
        if (cell.x >= 0) {
            (pasture->cast->actors[i].name[0] == 'w' ? out->wolves : out->sheep)[cell.x][cell.y]++;
        }
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        out->regrowth[i % SIDE][i / SIDE] = pasture->regrowth[i];
    }
}

static void assert_tick_follows_the_rules(muster_engine_t *engine, bool breeds)
{
    const pasture_t *pasture = muster_engine_world(engine);
    oracle_t *expected = ARENA_NEW(&arena, oracle_t, 2), *found = expected + 1;
    expected->cast = muster_engine_roster(engine);
    expected->breeds = breeds;
    observe(pasture, expected);
    size_t count = pasture->count, population = grid_population(pasture->grid);
    muster_engine_watch(engine, follow, expected);
    ck_assert_msg(muster_engine_step(engine, 1, &problem), "%s", problem.text);
    observe(pasture, found);
    ck_assert(population > 0 && expected->moves == population);
    ck_assert_mem_eq(found->sheep, expected->sheep, sizeof found->sheep);
    ck_assert_mem_eq(found->wolves, expected->wolves, sizeof found->wolves);
    for (size_t i = 0; i < count; i++) {
        ck_assert(expected->cells[i].x < 0 || found->cells[i].x < 0 || found->energies[i] == expected->energies[i]);
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        ck_assert(found->regrowth[i % SIDE][i / SIDE] == fmax(0, expected->regrowth[i % SIDE][i / SIDE] - 1));
    }
    arena_release(&arena);
}

static muster_engine_t *open_pasture(const char *scenario, const char *const *changes)
{
    muster_engine_t *engine = muster_engine_open(scenario, &(muster_engine_options_t){.changes = changes}, &problem);
    ck_assert_msg(engine, "%s", problem.text);
    return engine;
}

static int64_t metric(const muster_engine_t *engine, const char *name)
{
    value_t metrics = muster_engine_metrics(engine, &arena);
    int64_t number = value_get(&metrics, name)->integer;
    arena_release(&arena);
    return number;
}

START_TEST(animals_move_eat_starve_and_breed_as_the_rules_say)
{
    muster_engine_t *engine = open_pasture("wolves-and-sheep", NULL);
    for (int tick = 0; tick < 40; tick++) {
        bool breeds = tick % 5 == 0;
        ck_assert(muster_engine_set(engine, arena_format(&arena, "settings.sheep_breeding=%d", breeds), &problem));
        ck_assert(muster_engine_set(engine, arena_format(&arena, "settings.wolf_breeding=%d", breeds), &problem));
        assert_tick_follows_the_rules(engine, breeds);
    }
    ck_assert_int_gt(metric(engine, "births"), 100);
    muster_engine_close(&engine);
}
END_TEST

/* With such gains hardly any animal starves at once. The bounds are four standard deviations. */
START_TEST(half_the_grass_is_grown_and_each_kind_breeds_with_its_chance)
{
    for (int are_wolves = 0; are_wolves < 2; are_wolves++) {
        const char *changes[] = {are_wolves ? "agents.wolf.count=10000" : "agents.sheep.count=10000",
                                 are_wolves ? "agents.sheep.count=0" : "agents.wolf.count=0",
                                 "settings.sheep_gain=1000000", "settings.wolf_gain=1000000", NULL};
        muster_engine_t *engine = open_pasture("wolves-and-sheep-large", changes);
        ck_assert_double_eq_tol(metric(engine, "grass"), 5000, 4 * 50);
        ck_assert(muster_engine_step(engine, 1, &problem));
        double chance = are_wolves ? 0.2 : 0.4;
        ck_assert_double_eq_tol(metric(engine, "births"), 10000 * chance, 4 * sqrt(10000 * chance * (1 - chance)));
        muster_engine_close(&engine);
    }
}
END_TEST

START_TEST(an_animal_moves_once_in_a_tick_and_never_off_the_grid)
{
    muster_engine_options_t silent = {
        .changes = (const char *[]){"settings.sheep_gain=1000000", "settings.sheep_breeding=0", NULL},
        .players = (muster_engine_player_t[]){{"all"}, {0}}};
    muster_engine_t *engine = muster_engine_open("wolves-and-sheep", &silent, &problem);
    const pasture_t *pasture = muster_engine_world(engine);
    size_t sheep = cast_index(muster_engine_roster(engine), "sheep-1");
    ck_assert(grid_place(pasture->grid, sheep, (cell_t){0, 0}, &problem));
    const char *ways[] = {"west", "north", "east"};
    for (int i = 0; i < 3; i++) {
        const char *move = "{performative: request, receiver: environment, subject: move, content";
        ck_assert(muster_engine_send_as(engine, "sheep-1", arena_format(&arena, "[%s: {way: %s}}]", move, ways[i]),
                                        &problem));
    }
    ck_assert(grid_cell_of(pasture->grid, sheep).x == 0 && grid_cell_of(pasture->grid, sheep).y == 1);
    muster_engine_close(&engine);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(animals_move_eat_starve_and_breed_as_the_rules_say,
           half_the_grass_is_grown_and_each_kind_breeds_with_its_chance,
           an_animal_moves_once_in_a_tick_and_never_off_the_grid)
