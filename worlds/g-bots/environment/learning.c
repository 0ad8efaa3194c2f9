/* A learner sees what `sky`, `standings` and the settings tell it, in its bot's own frame. README.md has the tables. */
#include "environment/gbots.h"

enum { OWN_NUMBERS = 14, ENEMY_NUMBERS = 10, ROCK_NUMBERS = 5, OBSTACLE_NUMBERS = 5 };
enum { ENEMIES = 3, LOOSE_ROCKS = 4, THROWN_ROCKS = 3, OBSTACLES = 4 };
enum { STATE_BOT_NUMBERS = 12, STATE_ROCK_NUMBERS = 6 };
enum { DRIVE, THRUST_RIGHT, THRUST_UP, AIM_RIGHT, AIM_UP, LAUNCH, THROW, POWER, PICK_UP, ACTION_NUMBERS };

/* The sizes at which a level is a half. */
enum { TYPICAL_M = 10, TYPICAL_M_PER_S = 10, TYPICAL_M_PER_S2 = 10 };

/* A point of view. */
typedef struct {
    vec2_t at, velocity, up;
} frame_t;

/* The nearest few of some kind, with a spare slot for whoever falls off the end. Of equals the earlier comes first. */
typedef struct {
    size_t most, count;
    struct {
        size_t index;
        double gap;
    } items[OBSTACLES + 1];
} nearest_t;

_Static_assert(OBSTACLES >= ENEMIES && OBSTACLES >= LOOSE_ROCKS && OBSTACLES >= THROWN_ROCKS,
               "nearest_t fits them all");

static void consider(nearest_t *self, size_t index, double gap)
{
    size_t slot = self->count;
    for (; slot > 0 && self->items[slot - 1].gap > gap; slot--) {
        self->items[slot] = self->items[slot - 1];
    }
    self->items[slot].index = index;
    self->items[slot].gap = gap;
    self->count += self->count < self->most;
}

static const bot_t *bot_of(const gbots_t *self, size_t agent)
{
    return gbots_bot_of((gbots_t *)self, agent);
}

static bool spaces(const gbots_t *self, const char *role, learner_spaces_t *out)
{
    (void)self;
    *out = (learner_spaces_t){OWN_NUMBERS + ENEMIES * ENEMY_NUMBERS + (LOOSE_ROCKS + THROWN_ROCKS) * ROCK_NUMBERS +
                                  OBSTACLES * OBSTACLE_NUMBERS,
                              .bound = 1, .action_size = ACTION_NUMBERS};
    return strcmp(role, GBOTS_PLAYER_ROLE) == 0;
}

static float *write_direction(frame_t frame, vec2_t direction, float *out)
{
    *out++ = (float)vec2_dot(direction, gbots_right(frame.up));
    *out++ = (float)vec2_dot(direction, frame.up);
    return out;
}

/* It keeps its direction, and gets a length below 1. So what is near is seen finely, and nothing is cut off. */
static float *write_vector(frame_t frame, vec2_t vector, double typical, float *out)
{
    return write_direction(frame, vec2_scale(vector, 1 / (vec2_length(vector) + typical)), out);
}

static float *write_motion(frame_t frame, const body_t *body, float *out)
{
    out = write_vector(frame, vec2_sub(body->at, frame.at), TYPICAL_M, out);
    return write_vector(frame, vec2_sub(body->velocity, frame.velocity), TYPICAL_M_PER_S, out);
}

static float *write_arm(const gbots_t *self, frame_t frame, const bot_t *bot, float *out)
{
    out = write_direction(frame, vec2_polar(bot->state->aim, 1), out);
    *out++ = (float)(gbots_rock_held(self, bot) != NULL);
    *out++ = (float)bot->state->throw_charge;
    *out++ = (float)maths_min((double)bot->state->tally.hits_taken / (double)self->settings->hits_to_eject, 1);
    return out;
}

static float share_played(const gbots_t *self)
{
    double limit_s = self->settings->time_limit_s;
    return limit_s > 0 ? (float)maths_min((double)self->state.ticks_played / self->tick_rate / limit_s, 1) : 1;
}

static float *write_own(const gbots_t *self, frame_t frame, const bot_t *bot, float *out)
{
    out = write_vector(frame, frame.velocity, TYPICAL_M_PER_S, out);
    out = write_vector(frame, gravity_at(&self->field, frame.at), TYPICAL_M_PER_S2, out);
    out = write_direction(frame, vec2_scale(frame.at, -1 / self->settings->recovery_radius), out);
    out = write_arm(self, frame, bot, out);
    *out++ = (float)bot->state->launch_charge;
    *out++ = gbots_is_grounded(self, bot->body);
    *out++ = share_played(self);
    return out;
}

static float *write_enemies(const gbots_t *self, frame_t frame, const bot_t *own, float *out)
{
    nearest_t nearest = {.most = ENEMIES};
    for (size_t i = 0; i < self->bot_count; i++) {
        if (&self->bots[i] != own && !bot_is_ejected(&self->bots[i])) {
            consider(&nearest, i, body_gap(own->body, self->bots[i].body));
        }
    }
    for (size_t i = 0; i < nearest.count; i++) {
        const bot_t *enemy = &self->bots[nearest.items[i].index];
        float *row = out + i * ENEMY_NUMBERS;
        *row = 1;
        write_arm(self, frame, enemy, write_motion(frame, enemy->body, row + 1));
    }
    return out + (size_t)ENEMIES * ENEMY_NUMBERS;
}

static bool is_worth_fetching(const gbots_t *self, const bot_t *own, const rock_t *rock)
{
    (void)own;
    return rock->state->status == GBOTS_ROCK_STATUS_LOOSE && gbots_can_lift(&self->settings->bot, rock->body->radius);
}

static bool can_hit(const gbots_t *self, const bot_t *own, const rock_t *rock)
{
    return rock->state->status == GBOTS_ROCK_STATUS_THROWN && &self->bots[rock->state->bot] != own;
}

static float *write_rocks(const gbots_t *self, frame_t frame, const bot_t *own, size_t most,
                          bool (*counts)(const gbots_t *, const bot_t *, const rock_t *), float *out)
{
    nearest_t nearest = {.most = most};
    for (size_t i = 0; i < self->rock_count; i++) {
        if (counts(self, own, &self->rocks[i])) {
            consider(&nearest, i, body_gap(own->body, self->rocks[i].body));
        }
    }
    for (size_t i = 0; i < nearest.count; i++) {
        float *row = out + i * ROCK_NUMBERS;
        *row = 1;
        write_motion(frame, self->rocks[nearest.items[i].index].body, row + 1);
    }
    return out + most * ROCK_NUMBERS;
}

/* Planets, and rocks that are too large to lift. A bot never is. */
static void write_obstacles(const gbots_t *self, frame_t frame, const bot_t *own, float *out)
{
    nearest_t nearest = {.most = OBSTACLES};
    for (size_t i = 0; i < self->space.count; i++) {
        if (i < self->field.planet_count || !gbots_can_lift(&self->settings->bot, self->space.bodies[i].radius)) {
            consider(&nearest, i, body_gap(own->body, &self->space.bodies[i]));
        }
    }
    for (size_t i = 0; i < nearest.count; i++) {
        size_t index = nearest.items[i].index;
        const body_t *body = &self->space.bodies[index];
        bool pulls = index < self->field.planet_count && self->field.law == GRAVITY_INVERSE_SQUARE;
        double pull = pulls ? self->field.planets[index].mass / (body->radius * body->radius) : 0;
        vec2_t offset = vec2_sub(body->at, frame.at);
        *out++ = 1;
        out = write_vector(frame, vec2_step(offset, vec2_unit(offset), -body->radius), TYPICAL_M, out);
        *out++ = (float)(body->radius / (body->radius + TYPICAL_M));
        *out++ = (float)(pull / (pull + TYPICAL_M_PER_S2));
    }
}

static void observe(const gbots_t *self, world_call_t *call, size_t agent, float *out)
{
    (void)call;
    const bot_t *bot = bot_of(self, agent);
    frame_t frame = {bot->body->at, bot->body->velocity, bot_up(bot)};
    out = write_own(self, frame, bot, out);
    out = write_enemies(self, frame, bot, out);
    out = write_rocks(self, frame, bot, LOOSE_ROCKS, is_worth_fetching, out);
    out = write_rocks(self, frame, bot, THROWN_ROCKS, can_hit, out);
    write_obstacles(self, frame, bot, out);
}

static void act(gbots_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    bot_t *bot = gbots_bot_of(self, agent);
    gbots_stop_awaiting(self, call, bot);
    const double *values = move.values;
    vec2_t up = bot_up(bot);
    vec2_t aim = vec2_step(vec2_scale(up, values[AIM_UP]), gbots_right(up), values[AIM_RIGHT]);
    bool aims = values[AIM_RIGHT] != 0 || values[AIM_UP] != 0;
    bot_steer(bot, &(gbots_steering_t){.drive = values[DRIVE],
                                       .thrust_right = values[THRUST_RIGHT],
                                       .thrust_up = values[THRUST_UP],
                                       .has_aim_deg = aims,
                                       .aim_deg = aims ? to_degrees(vec2_angle(aim)) : 0,
                                       .launch = values[LAUNCH] > 0,
                                       .throw = values[THROW] > 0,
                                       .power = (values[POWER] + 1) / 2,
                                       .pick_up = values[PICK_UP] > 0});
}

/* A win is worth as many hits as eject every bot, so the winner earns the most however little it has thrown. */
static double score(const gbots_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    const bot_t *bot = bot_of(self, agent);
    const char *winner = self->state.result.winner;
    double prize =
        winner && strcmp(winner, bot->name) == 0 ? (double)self->settings->hits_to_eject * (double)self->bot_count : 0;
    return (double)(bot->state->tally.hits - bot->state->tally.hits_taken) + prize;
}

static learner_status_t status(const gbots_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    return bot_is_ejected(bot_of(self, agent)) ? LEARNER_IS_OUT : LEARNER_ACTS;
}

static size_t state_size(const gbots_t *self)
{
    return 1 + STATE_BOT_NUMBERS * self->bot_count + STATE_ROCK_NUMBERS * self->rock_count;
}

static void state(const gbots_t *self, world_call_t *call, float *out)
{
    (void)call;
    frame_t world = {.up = {0, 1}};
    *out++ = share_played(self);
    for (const bot_t *bot = self->bots; bot < self->bots + self->bot_count; bot++) {
        *out++ = (float)(!bot_is_ejected(bot));
        out = write_arm(self, world, bot, write_motion(world, bot->body, out));
        *out++ = (float)bot->state->launch_charge;
        *out++ = gbots_is_grounded(self, bot->body);
    }
    for (const rock_t *rock = self->rocks; rock < self->rocks + self->rock_count; rock++) {
        out = write_motion(world, rock->body, out);
        *out++ = (float)(rock->state->status == GBOTS_ROCK_STATUS_HELD);
        *out++ = (float)(rock->state->status == GBOTS_ROCK_STATUS_THROWN);
    }
}

const world_learning_t gbots_learning = {.spaces = spaces,
                                         .observe = observe,
                                         .act = act,
                                         .score = score,
                                         .status = status,
                                         .state_size = state_size,
                                         .state = state,
                                         .ticks_per_step = 3};
