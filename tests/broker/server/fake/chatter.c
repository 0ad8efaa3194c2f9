#include "chatter.h"

#include "disk.h"
#include "timeline.h"

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct {
    const chatter_settings_t *settings;
    const cast_t *cast;
    ledger_t ledger;
} chatter_t;

static void mix(int64_t *sum, int64_t number)
{
    *sum = (*sum * 31 + number + 1) % 1000000007;
}

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    const chatter_settings_t *settings = setup->settings;
    if (settings->stride == 13) {
        return world_reject(setup, "settings.stride", problem, "13 is unlucky");
    }
    ((chatter_t *)world)->settings = settings;
    ((chatter_t *)world)->cast = setup->cast;
    return true;
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    (void)random;
    chatter_t *self = alloc_zeroed(1, sizeof *self);
    if (!configure(self, setup, problem)) {
        free(self);
        return NULL;
    }
    return self;
}

static bool admit(void *world, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    (void)random, (void)problem;
    mix(&((chatter_t *)world)->ledger.sum, (int64_t)first);
    ((chatter_t *)world)->settings = setup->settings;
    return true;
}

static bool load(void *world, const void *state, problem_t *problem)
{
    (void)problem;
    ((chatter_t *)world)->ledger = *(const ledger_t *)state;
    return true;
}

/* Now and then it spawns an agent, or removes one that it has spawned. */
static void breed(chatter_t *self, world_call_t *call, uint64_t odds)
{
    enum { MOST_SPAWNED = 4 };
    if (self->settings->breeds.count == 0 || random_below(&call->random, odds) != 0) {
        return;
    }
    size_t spawned[MOST_SPAWNED];
    size_t count = 0;
    for (size_t i = 0; i < self->cast->count; i++) {
        if (actor_is_spawned(&self->cast->actors[i]) && !self->cast->actors[i].is_removed) {
            spawned[count++] = i;
        }
    }
    size_t choice = random_below(&call->random, MOST_SPAWNED);
    if (choice < count) {
        world_remove(call, spawned[choice]);
    } else {
        world_spawn(call, self->settings->breeds.items[choice % self->settings->breeds.count]);
    }
    disk_pass(CRASH_IN_WORLD);
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    (void)sender;
    disk_pass(CRASH_IN_WORLD);
    breed(world, call, 2);
    const remark_t *remark = as_remark(message);
    mix(&((chatter_t *)world)->ledger.sum, remark ? remark->number : 0);
    return remark != NULL;
}

static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    disk_pass(CRASH_IN_WORLD);
    mix(&((chatter_t *)world)->ledger.sum, 2 * (int64_t)agent + up);
    breed(world, call, 2);
}

static void removed(void *world, world_call_t *call, size_t agent)
{
    (void)call;
    mix(&((chatter_t *)world)->ledger.sum, (int64_t)agent);
}

/* It counts the change, so a `set` that is applied twice shows although it sets the same value. */
static void revised(void *world, world_call_t *call)
{
    chatter_t *self = world;
    disk_pass(CRASH_IN_WORLD);
    mix(&self->ledger.sum, self->settings->stride);
    if (self->settings->stride % 2 == 0) {
        world_send(call, MUSTER_INFORM, "all", ledger_content(&self->ledger));
    }
}

static content_t save(void *world, arena_t *scratch)
{
    (void)scratch;
    return ledger_content(&((chatter_t *)world)->ledger);
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)agent, (void)topic;
    return save(world, call->scratch);
}

static void step(void *world, world_call_t *call)
{
    chatter_t *self = world;
    disk_pass(CRASH_IN_WORLD);
    mix(&self->ledger.sum, self->settings->stride + (int64_t)random_below(&call->random, 1000));
    breed(self, call, 1);
}

static scene_t scene(void *world, arena_t *scratch)
{
    (void)world, (void)scratch;
    return (scene_t){0};
}

static const world_t chatter_world = {
    .name = "chatter",
    .vocabulary = &chatter_vocabulary,
    .settings = CHATTER_SETTINGS_TYPE,
    .state = LEDGER_TYPE,
    .tick_rate = 100,
    .roles = (const world_role_t[]){{"talker", TALKER_SETTINGS_TYPE}, {0}},
    .create = create,
    .configure = configure,
    .admit = admit,
    .load = load,
    .destroy = free,
    .stage = {.topics = (const type_t *const[]){LEDGER_TYPE, NULL},
              .handle = handle,
              .presence = presence,
              .revised = revised,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = save,
              .removed = removed},
};

/* The copy lies in `arena`. */
static const world_t *world_for(arena_t *arena, const value_t *scenario)
{
    world_t *world = ARENA_NEW(arena, world_t, 1);
    *world = chatter_world;
    const value_t *settings = value_get(scenario, "settings");
    const value_t *one_at_a_time = settings ? value_get(settings, "one_at_a_time") : NULL;
    world->stage.activation = one_at_a_time && one_at_a_time->boolean ? ACTIVATION_RANDOM : ACTIVATION_SIMULTANEOUS;
    return world;
}

muster_engine_t *chatter_open(arena_t *arena, const char *scenario)
{
    value_t *written = ARENA_NEW(arena, value_t, 1);
    *written = parse_yaml(arena, arena_format(arena, "version: 1\nworld: chatter\n%s", scenario));
    problem_t problem;
    muster_engine_t *engine = engine_new(world_for(arena, written), written, "/", &problem);
    require(engine, problem.text);
    return engine;
}

muster_engine_t *chatter_resume(arena_t *arena, const saved_snapshot_t *snapshot, problem_t *problem)
{
    return engine_resume(world_for(arena, &snapshot->scenario), snapshot, problem);
}

static void call_outside(muster_turn_t *turn)
{
    talker_calls_t calls = ((const talker_settings_t *)turn->config->own_settings)->calls;
    if (calls != TALKER_CALLS_NONE) {
        bool waits = calls == TALKER_CALLS_MIXED ? random_below(&turn->random, 2) == 0 : calls == TALKER_CALLS_WAITING;
        outside_call_t call = {"key", "fake", waits};
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, outside_call_content(&call));
    }
}

static void take_outcome(muster_turn_t *turn, const muster_message_t *message)
{
    mix(&((talker_memory_t *)turn->memory)->sum, message->in_reply_to);
}

static void start(muster_turn_t *turn)
{
    const talker_settings_t *settings = turn->config->own_settings;
    muster_every(turn, "speak", settings->period);
    call_outside(turn);
    if (settings->chatty) {
        muster_subscribe(turn, LEDGER_TYPE, settings->period + 2);
    }
}

static void speak(muster_turn_t *turn)
{
    const muster_config_t *config = turn->config;
    if (!((const talker_settings_t *)config->own_settings)->chatty) {
        return;
    }
    call_outside(turn);
    size_t choice = random_below(&turn->random, config->teammate_count + 2);
    const char *receiver = choice == 0 ? ENVIRONMENT_NAME : choice == 1 ? "all" : config->teammates[choice - 2].name;
    remark_t remark = {((talker_memory_t *)turn->memory)->sum,
                       choice > 1 ? (int64_t)random_below(&turn->random, 3) : 0};
    muster_send(turn, MUSTER_INFORM, receiver, NULL, remark_content(&remark));
}

static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    talker_memory_t *memory = turn->memory;
    const remark_t *remark = as_remark(message);
    memory->requests += message->performative == MUSTER_REQUEST;
    mix(&memory->sum, remark->number + message->id);
    if (remark->replies > 0) {
        muster_reply(turn, message, MUSTER_INFORM, remark_content(&(remark_t){memory->sum, remark->replies - 1}));
    }
}

static void read_ledger(muster_turn_t *turn, const muster_message_t *message)
{
    mix(&((talker_memory_t *)turn->memory)->sum, as_ledger(message)->sum);
}

/* The configuration goes into the memory, so a process that has missed a `welcome` shows. */
static void act(muster_turn_t *turn)
{
    talker_memory_t *memory = turn->memory;
    memory->turns++;
    mix(&memory->sum, ((const chatter_settings_t *)turn->config->settings)->stride);
    mix(&memory->sum, ((const talker_settings_t *)turn->config->own_settings)->mood);
    mix(&memory->sum, (int64_t)(turn->config->teammate_count + random_below(&turn->random, 1000)));
}

const muster_role_t talker_role = {
    .settings = CHATTER_SETTINGS_TYPE,
    .own_settings = TALKER_SETTINGS_TYPE,
    .memory = TALKER_MEMORY_TYPE,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, REMARK_TYPE, hear},
                                           {MUSTER_REQUEST, REMARK_TYPE, hear},
                                           {MUSTER_INFORM, LEDGER_TYPE, read_ledger},
                                           {MUSTER_INFORM, CALL_RESULT_TYPE, take_outcome},
                                           {MUSTER_FAILURE, CALL_FAILURE_TYPE, take_outcome},
                                           {0}},
    .act = act,
    .timers = (const muster_timer_t[]){{"speak", speak}, {0}},
};
