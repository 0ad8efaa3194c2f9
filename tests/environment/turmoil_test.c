/* One run in which agents are born, removed, killed and added at every moment that allows it. Loaded agents, agents
 * behind frames, two threads, and a snapshot after every tick must all give the same digest. */
#include "broker/core/events.h"
#include "support/parlour.h"

typedef enum { LOADED, FRAMED, THREADED, RESUMED } way_t;

static const cast_t *roster; /* of the run that is being played */

/* Never Ann, who has index 0 and keeps the run alive. NULL for an index that is free. */
static const char *pick(random_t *random, size_t *index)
{
    *index = 1 + random_below(random, roster->count - 1);
    return roster->actors[*index].is_removed ? NULL : roster->actors[*index].name;
}

static void meddle(void *world, world_call_t *call)
{
    (void)world;
    size_t index = 0;
    const char *name = pick(&call->random, &index);
    if (name) {
        world_send(call, MUSTER_INFORM, name, note_content(&(note_t){1}));
    }
    if (name && random_below(&call->random, 2)) {
        world_remove(call, index);
    }
    if (!name || roster->count < 20) {
        world_spawn(call, random_below(&call->random, 2) ? "kid" : "stray");
    }
}

static void meddle_over(void *world, world_call_t *call, size_t agent)
{
    (void)agent;
    meddle(world, call);
}

static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    parlour_world.stage.presence(world, call, agent, up);
    meddle(world, call);
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    meddle(world, call);
    return parlour_world.stage.handle(world, call, sender, message);
}

/* It spoils what it has read. */
static void read_number(muster_turn_t *turn, const muster_message_t *message)
{
    guest_memory_t *memory = turn->memory;
    int64_t *number = (int64_t *)message->content.data;
    memory->notes = (memory->notes * 31 + *number + message->id) % 1000003;
    *number = 99;
}

static void act(muster_turn_t *turn)
{
    const muster_config_t *config = turn->config;
    random_t *random = &turn->random;
    const char *receivers[] = {
        "all", "team:red", "role:guest", arena_format(turn->arena, "stray-%d", (int)random_below(random, 60)),
        config->teammate_count ? config->teammates[random_below(random, config->teammate_count)].name : "ann"};
    switch (random_below(random, 40)) {
    case 0:
    case 1:
    case 2:
        muster_send(turn, MUSTER_INFORM, receivers[random_below(random, COUNT_OF(receivers))], NULL,
                    note_content(&(note_t){2}));
        break;
    case 3:
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, note_content(&(note_t){1}));
        break;
    case 4:
        muster_offer_service(turn, "tea");
        muster_find_service(turn, "tea");
        break;
    case 5:
        muster_subscribe(turn, COUNT_TYPE, 1 + (int64_t)random_below(random, 3));
        break;
    case 6:
        muster_wake_at(turn, turn->tick + (int64_t)random_below(random, 4));
        break;
    default:
        break;
    }
}

static void ignore(muster_turn_t *turn, const muster_message_t *message)
{
    (void)turn, (void)message;
}

static const muster_role_t drifter = {.memory = GUEST_MEMORY_TYPE,
                                      .handlers = (const muster_handler_t[]){{MUSTER_INFORM, NOTE_TYPE, read_number},
                                                                             {MUSTER_INFORM, COUNT_TYPE, read_number},
                                                                             {MUSTER_FAILURE, REASON_TYPE, ignore},
                                                                             {0}},
                                      .act = act,
                                      .is_thread_safe = true};

static void play_rounds(muster_engine_t *engine, way_t way, random_t *random)
{
    broker_t *broker = engine->broker;
    problem_t problem;
    for (; broker->phase != BROKER_RESTING; broker_advance(broker)) {
        for (size_t i = 0; way == FRAMED && i < broker->called.count; i++) {
            parlour_answer_in_frames(broker, broker->called.items[i], &drifter);
        }
        if (players_answer(&engine->players, broker, &broker->called, &problem) != NOBODY) {
            ck_abort_msg("%s", problem.text);
        }
        const char *name = pick(random, &(size_t){0});
        uint64_t choice = random_below(random, 12);
        if (name && choice < 3 &&
            !event_apply(broker, choice ? &(event_t){.restart = name} : &(event_t){.kill = name}, &problem)) {
            ck_abort_msg("%s", problem.text);
        }
    }
}

static const char *some_event(arena_t *arena, random_t *random, int tick)
{
    const char *name = pick(random, &(size_t){0});
    switch (name ? random_below(random, 6) : 0) {
    case 0:
        return arena_format(arena, "{set: {radio.delay_ticks: %d}}", tick % 3);
    case 1:
        return arena_format(arena, "{add: {late-%d: {role: fan, team: red, command: [fan]}}}", tick);
    case 2:
        return arena_format(arena, "{remove: %s}", name);
    default:
        return arena_format(arena, "{restart: %s, fresh: true}", name);
    }
}

static uint64_t digest_of(activation_t activation, way_t way)
{
    world_t world = parlour_world;
    world.roles = (const world_role_t[]){{"guest", GUEST_SETTINGS_TYPE, COUNT_TYPE}, {"mute"}, {0}};
    world.stage.handle = handle;
    world.stage.presence = presence;
    world.stage.revised = world.stage.step = meddle;
    world.stage.removed = meddle_over;
    world.stage.activation = activation;
    world.stage.senses_in_parallel = true;
    rehearsal_t *run = rehearsal_new(
        &world, (muster_engine_player_t[]){{"all", &drifter}, {0}},
        PARLOUR_HEAD "agents: {ann: {role: guest, team: red}, kid: {role: guest, team: red, count: 3},"
                     " stray: {role: guest, count: 3}}\nlimits: {rounds: 3, mailbox: 6}\n"
                     "radio: {jitter_ticks: 2, loss: 0.1, partitions: [{from: 30, until: 50, isolate: ['team:red']}]}");
    muster_engine_watch(run->engine, NULL, NULL);
    random_t random = {.key = 1};
    problem_t problem;
    for (int tick = 0; tick < 150; tick++) {
        muster_engine_t *engine = run->engine;
        roster = muster_engine_roster(engine);
        engine->broker->threads = way == THREADED ? 2 : 1;
        engine->broker->splits_all = true;
        broker_begin_tick(engine->broker);
        play_rounds(engine, way, &random);
        rehearsal_apply(run, some_event(&run->arena, &random, tick));
        if (way == RESUMED) {
            run->engine = muster_engine_fork(engine, &problem);
            ck_assert_msg(run->engine, "%s", problem.text);
            muster_engine_close(&engine);
        }
    }
    ck_assert_int_gt(muster_engine_message_count(run->engine), 2000);
    ck_assert(roster_has_had(muster_engine_roster(run->engine), "stray-50"));
    uint64_t digest = muster_engine_digest(run->engine);
    rehearsal_destroy(&run);
    return digest;
}

START_TEST(every_way_to_run_gives_one_digest)
{
    for (activation_t activation = ACTIVATION_SIMULTANEOUS; activation <= ACTIVATION_RANDOM; activation++) {
        uint64_t loaded = digest_of(activation, LOADED);
        for (way_t way = FRAMED; way <= RESUMED; way++) {
            ck_assert_msg(digest_of(activation, way) == loaded, "activation %d, way %d", activation, way);
        }
    }
}
END_TEST

UNIT_TESTS(every_way_to_run_gives_one_digest)
