#include "environment/ball_game.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/drawing.h>
#include <muster/maths.h>

#define BALL_KIND "ball"

enum { LIGHT_GRASS = 0x3f8a4a, DARK_GRASS = 0x377d42, RED_ZONE = 0x9c5230, BLUE_ZONE = 0x2f6490 };
enum { CHALK = 0xf2f5ef, LEATHER = 0xfff3b0 };
enum { STRIPES = 10, CIRCLE_CORNERS = 48 };

/* Larger than life, so that they can be told apart with the whole field in view. */
static const vec3_t STANDING = {1.3, 1.3, 2.8};
static const vec3_t LYING = {2.6, 1.2, 0.5};
static const double BALL_SIZE = 1;
static const double HAND_HEIGHT = 1.6;
static const double CHALK_HEIGHT = 0.03;

static entity_t describe_player(const ball_game_t *self, arena_t *scratch, size_t index)
{
    const ball_game_player_t *player = &self->state.players.items[index];
    const roster_entry_t *entry = &self->roster[index];
    ball_game_details_t details = {ball_game_mode(self, index), player->action};
    return (entity_t){
        .name = entry->name,
        .kind = PLAYER_ROLE,
        .position = vec2_raise(player->at, 0),
        .team = side_name(entry->side),
        .details = lift_content(scratch, ball_game_details_content(&details)),
        .has_look = player->fallen,
        .look = {.shape = SHAPE_BOX, .size = LYING},
        .has_faded = player->absent,
        .faded = true,
        .has_levels = true,
        .levels = {player->levels.items, player->levels.count, rules_of(self->settings, entry->side)->emotions.names}};
}

/* A throw is drawn as an arc, and a carrier holds the ball out in front. */
static vec3_t ball_position(const ball_game_t *self)
{
    const ball_game_ball_t *ball = &self->state.ball;
    if (ball->carrier == NO_PLAYER) {
        return vec2_raise(ball->at, BALL_SIZE / 2);
    }
    if (ball_is_held(ball)) {
        vec2_t forward = {side_forward(self->roster[ball->carrier].side), 0};
        return vec2_raise(vec2_step(ball->at, forward, (STANDING.x + BALL_SIZE) / 3), HAND_HEIGHT);
    }
    double flown = vec2_distance(ball->thrown_from, ball->at);
    double left = vec2_distance(ball->at, self->state.players.items[ball->carrier].at);
    return vec2_raise(ball->at, HAND_HEIGHT + flown * left / maths_max(flown + left, 1) / 2);
}

scene_t ball_game_scene(const ball_game_t *self, arena_t *scratch)
{
    entity_t *entities = ARENA_NEW(scratch, entity_t, self->count + 1);
    for (size_t i = 0; i < self->count; i++) {
        entities[i] = describe_player(self, scratch, i);
    }
    /* No agent can have a name with a space. */
    entities[self->count] = (entity_t){
        .name = "the ball", .kind = BALL_KIND, .position = ball_position(self), .details = value_map(NULL, 0)};
    return (scene_t){.entities = {entities, self->count + 1}};
}

static mesh_t turf(arena_t *scratch, double from, double to, double width, int64_t colour)
{
    return drawing_rectangle(scratch, (vec2_t){from, -width / 2}, (vec2_t){to, width / 2}, colour);
}

static void chalk_line(mesh_t *mesh, vec2_t from, vec2_t to)
{
    vec2_t ends[] = {from, to};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        mesh->lines.items[mesh->lines.count++] = (int64_t)mesh->points.count;
        mesh->points.items[mesh->points.count++] = vec2_raise(ends[i], CHALK_HEIGHT);
    }
}

static mesh_t markings(const field_size_t *field, arena_t *scratch)
{
    vec2_t corner = {field->length / 2, field->width / 2};
    double across[] = {-corner.x, field->zone - corner.x, 0, corner.x - field->zone, corner.x};
    size_t ends = 2 * (COUNT_OF(across) + 2 + CIRCLE_CORNERS);
    mesh_t mesh = {.points.items = ARENA_NEW(scratch, vec3_t, ends),
                   .lines.items = ARENA_NEW(scratch, int64_t, ends),
                   .has_colour = true,
                   .colour = CHALK};
    for (size_t i = 0; i < COUNT_OF(across); i++) {
        chalk_line(&mesh, (vec2_t){across[i], -corner.y}, (vec2_t){across[i], corner.y});
    }
    chalk_line(&mesh, (vec2_t){-corner.x, corner.y}, corner);
    chalk_line(&mesh, (vec2_t){-corner.x, -corner.y}, (vec2_t){corner.x, -corner.y});
    double radius = maths_min(corner.x, corner.y) / 4;
    double arc = 2 * M_PI / CIRCLE_CORNERS;
    for (int i = 0; i < CIRCLE_CORNERS; i++) {
        chalk_line(&mesh, vec2_polar(arc * i, radius), vec2_polar(arc * (i + 1), radius));
    }
    return mesh;
}

static void add_guide(chart_t *chart, double threshold)
{
    for (size_t i = 0; i < chart->guides.count; i++) {
        if (chart->guides.items[i] == threshold) {
            return;
        }
    }
    chart->guides.items[chart->guides.count++] = threshold;
}

static chart_t emotion_chart(const ball_game_t *self, arena_t *scratch)
{
    const rules_t *teams[] = {rules_of(self->settings, SIDE_RED), rules_of(self->settings, SIDE_BLUE)};
    chart_t chart = {.title = "Emotions", .min = -1, .max = 1};
    chart.guides.items = ARENA_NEW(scratch, double, 2 * (teams[0]->emotions.count + teams[1]->emotions.count));
    for (size_t side = 0; side < COUNT_OF(teams); side++) {
        for (size_t i = 0; i < teams[side]->emotions.count; i++) {
            add_guide(&chart, teams[side]->emotions.items[i].lower);
            add_guide(&chart, teams[side]->emotions.items[i].upper);
        }
    }
    return chart;
}

/* Each zone has the colour of the team that defends it. */
scenery_t ball_game_scenery(const ball_game_t *self, arena_t *scratch)
{
    const field_size_t *field = &self->settings->field;
    double line = field->length / 2 - field->zone;
    double stripe = 2 * line / STRIPES;
    mesh_t *meshes = ARENA_NEW(scratch, mesh_t, STRIPES + 3);
    for (int i = 0; i < STRIPES; i++) {
        meshes[i] =
            turf(scratch, stripe * i - line, stripe * (i + 1) - line, field->width, i % 2 ? DARK_GRASS : LIGHT_GRASS);
    }
    meshes[STRIPES] = turf(scratch, -line - field->zone, -line, field->width, RED_ZONE);
    meshes[STRIPES + 1] = turf(scratch, line, line + field->zone, field->width, BLUE_ZONE);
    meshes[STRIPES + 2] = markings(field, scratch);
    const char *kinds[] = {PLAYER_ROLE, BALL_KIND};
    look_t looks[] = {
        {.shape = SHAPE_FIGURE, .size = STANDING},
        {.shape = SHAPE_SPHERE, .size = {BALL_SIZE, BALL_SIZE, BALL_SIZE}, .has_colour = true, .colour = LEATHER}};
    const char *events[] = {"goal", "tackle", "catch"};
    const char *counters[] = {"teams.*.goals", "teams.*.tackles_won", "teams.*.catches"};
    return (scenery_t){.up = UP_AXIS_Z,
                       .meshes = {meshes, STRIPES + 3},
                       .looks = {(look_t *)arena_copy(scratch, looks, sizeof looks), COUNT_OF(looks),
                                 (const char **)arena_copy(scratch, kinds, sizeof kinds)},
                       .score = "teams.*.goals",
                       .has_events = true,
                       .events = {(const char **)arena_copy(scratch, counters, sizeof counters), COUNT_OF(events),
                                  (const char **)arena_copy(scratch, events, sizeof events)},
                       .has_chart = true,
                       .chart = emotion_chart(self, scratch)};
}
