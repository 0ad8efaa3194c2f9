#include "environment/billiards.h"

#include "common/layout.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/drawing.h>
#include <string.h>

enum {
    CLOTH_COLOUR = 0x17704a,
    CUSHION_COLOUR = 0x532b19,
    POCKET_COLOUR = 0x060607,
    CHALK_COLOUR = 0xd9e8dc,
    BUMPER_COLOUR = 0x2b62c4,
    CONTACT_COLOUR = 0xff9d2e,
    MARKED_CONTACTS = 24,
    FIXED_FIXTURES = 1 + 4 + TABLE_POCKETS + 2, /* the cloth, the cushions, the pockets and the lines */
};

static const double slab_height = 0.04;
static const double cushion_width = 0.13;
static const double chalk_height = 0.001;

typedef struct {
    const billiards_t *game;
    const table_t *table;
    double cloth_z;
    arena_t *arena;
    scene_t scene;
} painter_t;

static entity_t *add(painter_t *self, const char *name, const char *kind, vec3_t position, shape_t shape, vec3_t size,
                     int64_t colour)
{
    return drawing_add(&self->scene, name, kind, position,
                       (look_t){.shape = shape, .size = size, .has_colour = true, .colour = colour});
}

/* It stands on the cloth. */
static entity_t *add_fixture(painter_t *self, const char *name, const char *kind, vec3_t at, shape_t shape, vec3_t size,
                             int64_t colour)
{
    entity_t *entity = add(self, name, kind, (vec3_t){at.x, at.y, self->cloth_z}, shape, size, colour);
    entity->has_fixture = entity->fixture = entity->has_heading = true;
    entity->heading = (vec3_t){1, 0, 0};
    return entity;
}

static void add_disc(painter_t *self, const char *kind, const char *name, vec3_t at, double across, double height,
                     int64_t colour)
{
    add_fixture(self, arena_format(self->arena, "%s-%s", kind, name), kind, at, SHAPE_CYLINDER,
                (vec3_t){across, across, height}, colour);
}

static void add_line(painter_t *self, const char *name, vec3_t *points, size_t count)
{
    entity_t *line = add_fixture(self, name, "line", points[0], SHAPE_BOX,
                                 (vec3_t){chalk_height, chalk_height, chalk_height}, CHALK_COLOUR);
    line->has_outline = true;
    line->outline.items = points;
    line->outline.count = count;
}

vec3_t *billiards_trace_d(const billiards_t *self, double z, arena_t *arena)
{
    const layout_t *layout = &self->book->layout;
    vec3_t *points = ARENA_NEW(arena, vec3_t, BILLIARDS_D_CORNERS);
    for (size_t i = 0; i < BILLIARDS_D_CORNERS; i++) {
        double angle = M_PI * (double)i / (BILLIARDS_D_CORNERS - 1);
        points[i] = layout_point_of_d(layout, angle, layout->d_radius);
        points[i].z = z;
    }
    return points;
}

static void paint_frame(painter_t *self)
{
    const table_t *table = self->table;
    vec3_t centre = {table->length / 2, 0, 0};
    add_fixture(self, "cloth", "cloth", centre, SHAPE_BOX, (vec3_t){table->length, table->width, slab_height},
                CLOTH_COLOUR)
        ->position.z -= slab_height;
    double height = 0.7 * table->ball_diameter;
    for (int side = -1; side <= 1; side += 2) {
        add_fixture(self, side < 0 ? "cushion-0" : "cushion-1", "cushion",
                    (vec3_t){centre.x + side * (table->length + cushion_width) / 2, 0, 0}, SHAPE_BOX,
                    (vec3_t){cushion_width, table->width, height}, CUSHION_COLOUR);
        add_fixture(self, side < 0 ? "cushion-2" : "cushion-3", "cushion",
                    (vec3_t){centre.x, side * (table->width + cushion_width) / 2, 0}, SHAPE_BOX,
                    (vec3_t){table->length + 2 * cushion_width, cushion_width, height}, CUSHION_COLOUR);
    }
    for (size_t i = 0; i < TABLE_POCKETS; i++) {
        double across = table->pocket_width * (i % 3 == 1 ? 1 : M_SQRT2);
        add_disc(self, "pocket", arena_format(self->arena, "%zu", i), table_pocket(table, i), across,
                 height + 3 * chalk_height, POCKET_COLOUR);
    }
}

static void paint_markings(painter_t *self)
{
    const rulebook_t *book = self->game->book;
    const table_t *table = self->table;
    double z = self->cloth_z + chalk_height;
    vec3_t *ends = ARENA_NEW(self->arena, vec3_t, 2);
    ends[0] = (vec3_t){book->layout.baulk_line, -table->width / 2, z};
    ends[1] = (vec3_t){book->layout.baulk_line, table->width / 2, z};
    add_line(self, "line-baulk", ends, 2);
    add_line(self, "line-d", billiards_trace_d(self->game, z, self->arena), BILLIARDS_D_CORNERS);
    for (size_t i = 0; i < book->layout.spot_count; i++) {
        const spot_t *spot = &book->layout.spots[i];
        add_disc(self, "spot", spot->name, spot->at, table->ball_diameter / 4, chalk_height, CHALK_COLOUR);
    }
    for (size_t i = 0; i < table->bumper_count; i++) {
        const bumper_t *bumper = &table->bumpers[i];
        add_disc(self, "bumper", book->bumpers.items[i].name, bumper->centre, 2 * bumper->radius, table->ball_diameter,
                 BUMPER_COLOUR);
    }
}

static void paint_ball(painter_t *self, size_t index)
{
    const billiards_t *game = self->game;
    anchor_t ball = billiards_ball(game, index);
    double across = self->table->ball_diameter;
    entity_t *entity = add(self, ball_name(index), "ball", ball.at, SHAPE_SPHERE, (vec3_t){across, across, across},
                           game->book->layout.colours[index]);
    entity->has_faded = entity->faded = ball.potted;
    billiards_ball_details_t details = {vec3_distance(ball.velocity, (vec3_t){0}), ball.potted, game->in_hand[index]};
    entity->details = lift_content(self->arena, billiards_ball_details_content(&details));
}

static void mark_contact(painter_t *self, size_t index)
{
    const billiards_t *game = self->game;
    const contact_t *contact = &game->state.contacts.items[index];
    bool is_pair = contact->with == OBSTACLE_BALL;
    const char **names = ARENA_NEW(self->arena, const char *, 2);
    vec3_t *places = ARENA_NEW(self->arena, vec3_t, 2);
    names[0] = ball_name(contact->ball);
    names[1] = is_pair ? ball_name((size_t)contact->other) : OBSTACLE_TYPE->words[contact->with];
    places[0] = contact->at;
    places[1] = is_pair ? contact->other_at : contact->at;
    vec3_t at = vec3_between(places[0], places[1], 0.5);
    at.z = self->cloth_z;
    double across = self->table->ball_diameter;
    entity_t *marker = add(self, arena_format(self->arena, "contact-%" PRId64 "-%zu", game->state.stroke, index + 1),
                           "contact", at, SHAPE_RING, (vec3_t){across, across, 2 * chalk_height}, CONTACT_COLOUR);
    marker->has_moment = true;
    marker->moment =
        (moment_t){.tick = (double)game->state.struck_tick + contact->time_s * game->tick_rate,
                   .label = arena_format(self->arena, "%s meets %s%s", names[0], is_pair ? "" : "a ", names[1]),
                   .places = {places, is_pair ? 2 : 1, names}};
    billiards_contact_details_t details = {marker->moment.label, contact->time_s};
    marker->details = lift_content(self->arena, billiards_contact_details_content(&details));
}

scene_t billiards_scene(const billiards_t *self, arena_t *arena)
{
    const table_t *table = billiards_table(self);
    size_t most = SHOT_BALLS + MARKED_CONTACTS + FIXED_FIXTURES + self->book->layout.spot_count + table->bumper_count;
    painter_t painter = {
        self, table, -table->ball_diameter / 2, arena, {.entities.items = ARENA_NEW(arena, entity_t, most)}};
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        paint_ball(&painter, i);
    }
    paint_frame(&painter);
    paint_markings(&painter);
    for (size_t i = self->state.contacts.count > MARKED_CONTACTS ? self->state.contacts.count - MARKED_CONTACTS : 0;
         i < self->state.contacts.count; i++) {
        mark_contact(&painter, i);
    }
    return painter.scene;
}

scenery_t billiards_scenery(const billiards_t *self, arena_t *arena)
{
    (void)self;
    const caption_t captions[] = {
        {.text = "{turn} to play", .when = "turn"},
        {.text = "break of {current_break}", .when = "current_break"},
        {.text = "stroke {stroke} scored {points}",
         .when = "stroke",
         .subject = VERDICT_TYPE->name,
         .sender = REFEREE_NAME},
    };
    scenery_t scenery = {.up = UP_AXIS_Z,
                         .score = "points.*",
                         .has_captions = true,
                         .captions = {ARENA_NEW(arena, caption_t, COUNT_OF(captions)), COUNT_OF(captions)}};
    memcpy(scenery.captions.items, captions, sizeof captions);
    return scenery;
}
