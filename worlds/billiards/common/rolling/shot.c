#include "common/rolling/shot.h"

#include <muster/maths.h>

/* Both lie well above rounding and well below TABLE_SLACK. */
static const double touching_gap = 1e-12;
static const double least_approach = 1e-12;

/* The search for the next event, among the balls as they are at the last one. */
typedef struct {
    const table_t *table;
    double decay;
    anchor_t balls[SHOT_BALLS];
    double glide; /* to the earliest so far */
    impact_t impact;
    bool is_stop;
} search_t;

static double dot(vec3_t a, vec3_t b)
{
    return a.x * b.x + a.y * b.y;
}

static vec3_t add(vec3_t a, double scale, vec3_t b)
{
    return (vec3_t){a.x + scale * b.x, a.y + scale * b.y, 0};
}

static bool is_moving(const anchor_t *ball)
{
    return ball->velocity.x != 0 || ball->velocity.y != 0;
}

static anchor_t roll(anchor_t ball, double decay, double time)
{
    if (is_moving(&ball) && time != ball.since) {
        double lost = -maths_expm1(-decay * (time - ball.since));
        ball.at = add(ball.at, lost / decay, ball.velocity);
        ball.velocity = add(ball.velocity, -lost, ball.velocity);
    }
    ball.since = time;
    return ball;
}

static void consider(search_t *self, double glide, impact_t impact, bool is_stop)
{
    if (glide < self->glide) {
        self->glide = glide;
        self->impact = impact;
        self->is_stop = is_stop;
    }
}

/* The glide after which a point at `offset` from a centre first comes within `reach` of it. */
static double glide_to_circle(vec3_t offset, vec3_t velocity, double reach)
{
    double closing = -dot(offset, velocity);
    if (closing <= least_approach * reach) {
        return INFINITY;
    }
    double excess = dot(offset, offset) - reach * reach;
    if (excess <= 2 * reach * touching_gap) {
        return 0;
    }
    double discriminant = closing * closing - dot(velocity, velocity) * excess;
    return discriminant > 0 ? excess / (closing + sqrt(discriminant)) : INFINITY;
}

static void consider_balls(search_t *self, size_t first, size_t second)
{
    const anchor_t *a = &self->balls[first];
    const anchor_t *b = &self->balls[second];
    if (!a->potted && !b->potted) {
        double glide =
            glide_to_circle(add(a->at, -1, b->at), add(a->velocity, -1, b->velocity), self->table->ball_diameter);
        consider(self, glide, (impact_t){.kind = IMPACT_BALL, .ball = first, .other = second}, false);
    }
}

static vec3_t cushion_normal(size_t cushion)
{
    static const vec3_t inwards[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    return inwards[cushion];
}

static void consider_table(search_t *self, size_t index)
{
    const table_t *table = self->table;
    const anchor_t *ball = &self->balls[index];
    double radius = table->ball_diameter / 2;
    double rooms[] = {ball->at.x, table->length - ball->at.x, table->width / 2 + ball->at.y,
                      table->width / 2 - ball->at.y};
    for (size_t i = 0; i < 4; i++) {
        double approach = -dot(ball->velocity, cushion_normal(i));
        double gap = rooms[i] - radius;
        if (approach > least_approach) {
            consider(self, gap > touching_gap ? gap / approach : 0,
                     (impact_t){.kind = IMPACT_CUSHION, .ball = index, .other = i}, false);
        }
    }
    for (size_t i = 0; i < table->bumper_count; i++) {
        const bumper_t *bumper = &table->bumpers[i];
        double glide = glide_to_circle(add(ball->at, -1, bumper->centre), ball->velocity, bumper->radius + radius);
        consider(self, glide, (impact_t){.kind = IMPACT_BUMPER, .ball = index, .other = i}, false);
    }
    double share_kept = table->stop_speed / sqrt(dot(ball->velocity, ball->velocity));
    consider(self, share_kept < 1 ? (1 - share_kept) / self->decay : 0, (impact_t){.ball = index}, true);
}

/* The time of the next event, or infinity. */
static double find_next(const shot_t *self, search_t *search)
{
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        search->balls[i] = roll(self->balls[i], search->decay, self->now);
    }
    search->glide = INFINITY;
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        for (size_t j = i + 1; j < SHOT_BALLS; j++) {
            consider_balls(search, i, j);
        }
    }
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        if (is_moving(&search->balls[i])) {
            consider_table(search, i);
        }
    }
    double lost = search->decay * search->glide;
    return lost < 1 ? self->now - maths_log1p(-lost) / search->decay : INFINITY;
}

static vec3_t direction(vec3_t from, vec3_t to)
{
    return add((vec3_t){0}, 1 / vec3_distance(from, to), add(to, -1, from));
}

static void collide(anchor_t *a, anchor_t *b, double restitution, impact_t *impact)
{
    vec3_t normal = direction(a->at, b->at);
    impact->speed = dot(add(a->velocity, -1, b->velocity), normal);
    double exchanged = (1 + restitution) / 2 * impact->speed;
    a->velocity = add(a->velocity, -exchanged, normal);
    b->velocity = add(b->velocity, exchanged, normal);
}

static void rebound(anchor_t *ball, const table_t *table, impact_t *impact)
{
    bool is_bumper = impact->kind == IMPACT_BUMPER;
    vec3_t normal =
        is_bumper ? direction(table->bumpers[impact->other].centre, ball->at) : cushion_normal(impact->other);
    double restitution = is_bumper ? table->bumper_restitution : table->cushion_restitution;
    impact->speed = -dot(ball->velocity, normal);
    ball->velocity = add(ball->velocity, (1 + restitution) * impact->speed, normal);
    size_t pocket = 0;
    if (!is_bumper && table_swallows(table, ball->at, &pocket)) {
        impact->kind = IMPACT_POCKET;
        impact->other = pocket;
        ball->potted = true;
        ball->velocity = (vec3_t){0};
    }
}

static void halt(shot_t *self, const table_t *table)
{
    shot_anchor(self, table, self->now);
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        self->balls[i].velocity = (vec3_t){0};
    }
}

bool shot_advance(shot_t *self, const table_t *table, double until, impact_t *out)
{
    search_t search = {.table = table, .decay = -maths_log(table->friction)};
    anchor_t *ball = NULL;
    do {
        double time = find_next(self, &search);
        if (time > until || isinf(time)) {
            return false;
        }
        self->now = time;
        ball = &self->balls[search.impact.ball];
        *ball = roll(*ball, search.decay, time);
        ball->velocity = search.is_stop ? (vec3_t){0} : ball->velocity;
    } while (search.is_stop);
    *out = search.impact;
    out->time = self->now;
    if (out->kind == IMPACT_BALL) {
        anchor_t *other = &self->balls[out->other];
        *other = roll(*other, search.decay, self->now);
        collide(ball, other, table->ball_restitution, out);
    } else {
        rebound(ball, table, out);
    }
    if (++self->impacts >= SHOT_MAX_IMPACTS) {
        halt(self, table);
    }
    return true;
}

static vec3_t velocity_of(double angle_deg, double speed)
{
    double angle = fmod(angle_deg, 360) * M_PI / 180;
    return (vec3_t){speed * maths_cos(angle), speed * maths_sin(angle), 0};
}

void shot_strike(shot_t *self, size_t ball, double angle_deg, double speed)
{
    self->now = 0;
    self->impacts = 0;
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        self->balls[i].since = 0;
    }
    self->balls[ball].velocity = velocity_of(angle_deg, speed);
}

void shot_strike_again(shot_t *self, const table_t *table, double time, size_t ball, double angle_deg, double speed)
{
    shot_anchor(self, table, time);
    self->balls[ball].velocity = velocity_of(angle_deg, speed);
}

anchor_t shot_sample(const shot_t *self, const table_t *table, size_t ball, double time)
{
    return roll(self->balls[ball], -maths_log(table->friction), time);
}

void shot_anchor(shot_t *self, const table_t *table, double time)
{
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        self->balls[i] = shot_sample(self, table, i, time);
    }
    self->now = time;
}

bool shot_is_over(const shot_t *self)
{
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        if (is_moving(&self->balls[i])) {
            return false;
        }
    }
    return true;
}

size_t shot_obstacle(const shot_t *self, const table_t *table, size_t ball, vec3_t at)
{
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        const anchor_t *other = &self->balls[i];
        if (i != ball && !other->potted && vec3_distance(at, other->at) < table->ball_diameter - TABLE_SLACK) {
            return i;
        }
    }
    return SHOT_BALLS;
}

bool shot_has_room(const shot_t *self, const table_t *table, size_t ball, vec3_t at)
{
    return table_holds(table, at) && table_is_clear(table, at) && shot_obstacle(self, table, ball, at) == SHOT_BALLS;
}
