#include "agents/player/player.h"

#include "agents/player/fsm.h"
#include "common/gravity/networks.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

/* How long a random player keeps to one steering. */
static const double whim_s = 0.5;

/* What is derived from the settings. The networks are read only for a neural aim. */
typedef struct {
    gravity_t field;
    networks_t networks;
} player_cache_t;

static void steer(muster_turn_t *turn, const gbots_steering_t *steering)
{
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, gbots_steering_content(steering));
}

static void steer_at_random(muster_turn_t *turn)
{
    random_t *random = &turn->random;
    gbots_steering_t steering = {.has_aim_deg = true, .power = 1};
    steering.drive = random_between(random, -1, 1);
    steering.thrust_right = random_between(random, -1, 1);
    steering.thrust_up = random_between(random, -1, 1);
    steering.aim_deg = random_between(random, -180, 180);
    steering.launch = (double)random_below(random, 2);
    steering.throw = (double)random_below(random, 2);
    steering.pick_up = (double)random_below(random, 2);
    steer(turn, &steering);
}

/* The settings say where the planets start, and the sky where the moving ones are now. */
static gravity_t present_field(const muster_turn_t *turn, const gbots_sky_t *sky)
{
    const gbots_settings_t *settings = turn->config->settings;
    gravity_t field = ((const player_cache_t *)turn->cache)->field;
    for (size_t i = 0, seen = 0; i < field.planet_count && seen < sky->planets.count; i++) {
        if (settings->planets.items[i].has_orbit) {
            field.planets[i].position = sky->planets.items[seen++].at;
        }
    }
    return field;
}

static void steer_by_states(muster_turn_t *turn, const gbots_sky_t *sky, const gbots_bot_t *me)
{
    static const ballistics_method_t methods[] = {[GBOTS_AIM_METHOD_STRAIGHT] = BALLISTICS_STRAIGHT,
                                                  [GBOTS_AIM_METHOD_SIMULATE] = BALLISTICS_SIMULATE,
                                                  [GBOTS_AIM_METHOD_NEURAL] = BALLISTICS_NEURAL};
    const gbots_player_settings_t *own = turn->config->own_settings;
    const player_cache_t *cached = turn->cache;
    gravity_t field = present_field(turn, sky);
    situation_t situation = {.turn = turn,
                             .intention = &((player_memory_t *)turn->memory)->intention,
                             .chassis = &((const gbots_settings_t *)turn->config->settings)->bot,
                             .field = &field,
                             .ballistics = {methods[own->aim], &field, &cached->networks},
                             .sky = sky,
                             .me = me};
    gbots_steering_t steering = fsm_steer(&situation, own->evade);
    steer(turn, &steering);
}

static const gbots_bot_t *find_own_bot(const muster_turn_t *turn, const gbots_sky_t *sky)
{
    for (size_t i = 0; i < sky->bots.count; i++) {
        if (strcmp(sky->bots.items[i].name, turn->config->name) == 0) {
            return &sky->bots.items[i];
        }
    }
    return NULL;
}

/* A new kind of player finds the controls let go, with nothing fired. The world sees to that for a person, whose first
 * steering says that they are ready. */
static void take_over(muster_turn_t *turn, gbots_player_kind_t kind)
{
    *(player_memory_t *)turn->memory = (player_memory_t){.kind = kind};
    if (kind != GBOTS_PLAYER_KIND_HUMAN) {
        steer(turn, &(gbots_steering_t){.power = 0});
    }
}

static void retire(muster_turn_t *turn)
{
    ((player_memory_t *)turn->memory)->ejected = true;
    muster_unsubscribe(turn, GBOTS_SKY_TYPE);
}

static void play(muster_turn_t *turn, const muster_message_t *message)
{
    const player_memory_t *self = turn->memory;
    gbots_player_kind_t kind = ((const gbots_player_settings_t *)turn->config->own_settings)->kind;
    const gbots_sky_t *sky = as_gbots_sky(message);
    const gbots_bot_t *me = message_is_from_environment(message) ? find_own_bot(turn, sky) : NULL;
    if (!me) {
        return;
    }
    if (me->ejected) {
        retire(turn);
    } else if (kind != self->kind) {
        take_over(turn, kind);
    } else if (kind == GBOTS_PLAYER_KIND_FSM) {
        steer_by_states(turn, sky, me);
    } else if (kind == GBOTS_PLAYER_KIND_RANDOM && turn->tick % muster_ticks(turn->config, whim_s) == 0) {
        steer_at_random(turn);
    }
}

static void steer_for_person(muster_turn_t *turn, const muster_message_t *request)
{
    player_memory_t *self = turn->memory;
    const gbots_player_settings_t *own = turn->config->own_settings;
    if (own->kind != GBOTS_PLAYER_KIND_HUMAN || strcmp(request->sender, USER_NAME) != 0) {
        muster_refuse(turn, request, "only a human player is steered, and only by the user");
    } else if (self->ejected) {
        muster_refuse(turn, request, "your bot has been ejected");
    } else {
        *self = (player_memory_t){.kind = own->kind};
        steer(turn, as_gbots_steering(request));
        muster_reply(turn, request, MUSTER_AGREE, request->content);
    }
}

static void watch_the_sky(muster_turn_t *turn)
{
    muster_subscribe(turn, GBOTS_SKY_TYPE, 1);
    take_over(turn, ((const gbots_player_settings_t *)turn->config->own_settings)->kind);
}

static void release(void *cached)
{
    networks_release(&((player_cache_t *)cached)->networks);
    free(cached);
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    const gbots_settings_t *settings = config->settings;
    const gbots_player_settings_t *own = config->own_settings;
    player_cache_t *cached = alloc_zeroed(1, sizeof *cached);
    cached->field = gbots_field(settings);
    if (own->aim == GBOTS_AIM_METHOD_NEURAL && !networks_read(&cached->networks, settings->weights.content, problem)) {
        release(cached);
        return NULL;
    }
    return cached;
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, GBOTS_SKY_TYPE, play},
    {MUSTER_REQUEST, GBOTS_STEERING_TYPE, steer_for_person},
    {0},
};

const muster_role_t gbots_player_role = {
    .settings = GBOTS_SETTINGS_TYPE,
    .own_settings = GBOTS_PLAYER_SETTINGS_TYPE,
    .memory = PLAYER_MEMORY_TYPE,
    .configure = configure,
    .release = release,
    .start = watch_the_sky,
    .handlers = handlers,
};
