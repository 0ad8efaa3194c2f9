#include "common/layout.h"

#include "common/parse.h"

#include <muster/alloc.h>
#include <muster/maths.h>
#include <muster/suggestion.h>
#include <string.h>

typedef struct {
    const char *name;
    double *value;
    double min, max;
} measure_t;

static const double largest_size = 100;

const spot_t *layout_find_spot(const layout_t *self, const char *name, problem_t *problem)
{
    suggestion_t meant = {.word = name};
    for (size_t i = 0; i < self->spot_count; i++) {
        if (strcmp(self->spots[i].name, name) == 0) {
            return &self->spots[i];
        }
        suggestion_offer(&meant, self->spots[i].name);
    }
    problem_write(problem, "unknown spot \"%s\"%s", name, suggestion_hint(&meant));
    return NULL;
}

bool layout_is_in_d(const layout_t *self, vec3_t at)
{
    return at.x <= self->baulk_line + TABLE_SLACK &&
           vec3_distance(at, (vec3_t){self->baulk_line, 0, 0}) <= self->d_radius + TABLE_SLACK;
}

vec3_t layout_point_of_d(const layout_t *self, double angle, double radius)
{
    return (vec3_t){self->baulk_line - radius * maths_sin(angle), radius * maths_cos(angle), 0};
}

static bool check_steady(const rulebook_t *book, const clauses_t *clauses, settings_error_t *error)
{
    for (size_t i = 0; i < clauses->count; i++) {
        const clause_t *clause = &clauses->items[i];
        for (size_t cell = clause->first_cell; cell < clause->first_cell + clause->cell_count; cell++) {
            if (sheet_varies(book->sheet, cell)) {
                return settings_error_set(error, clause->path,
                                          "the table cannot depend on what the referee sees or keeps");
            }
        }
    }
    return true;
}

static bool read_number(rulebook_t *book, const char *path, size_t cell, measure_t measure, settings_error_t *error)
{
    double value = *measure.value = sheet_value(book->sheet, cell);
    book->is_used[cell] = true;
    return (value >= measure.min && value <= measure.max) ||
           settings_error_set(error, path, "%s must be from %.9g to %.9g, and is %.9g", measure.name, measure.min,
                              measure.max, value);
}

static bool read_measure(rulebook_t *book, measure_t measure, settings_error_t *error)
{
    for (size_t i = 0; i < book->table.count; i++) {
        const clause_t *clause = &book->table.items[i];
        if (strcmp(clause->name, measure.name) == 0) {
            return read_number(book, clause->path, clause->first_cell, measure, error);
        }
    }
    return settings_error_set(error, "settings.table", "\"%s\" is missing", measure.name);
}

static bool read_measures(rulebook_t *book, settings_error_t *error)
{
    layout_t *layout = &book->layout;
    table_t *table = &layout->table;
    const measure_t measures[] = {
        {"length", &table->length, 0.1, largest_size},
        {"width", &table->width, 0.1, largest_size},
        {"ball_diameter", &table->ball_diameter, 0.001, 1},
        {"pocket_width", &table->pocket_width, 0, largest_size},
        {"baulk_line", &layout->baulk_line, 0, largest_size},
        {"d_radius", &layout->d_radius, 0, largest_size},
        {"friction", &table->friction, 0.001, 0.99},
        {"stop_speed", &table->stop_speed, 1e-6, 1},
        {"max_speed", &layout->max_speed, 0.01, 100},
        {"ball_restitution", &table->ball_restitution, 0, 1},
        {"cushion_restitution", &table->cushion_restitution, 0, 1},
        {"bumper_restitution", &table->bumper_restitution, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        if (!read_measure(book, measures[i], error)) {
            return false;
        }
    }
    return true;
}

static bool read_point(rulebook_t *book, const clause_t *clause, vec3_t *out, settings_error_t *error)
{
    return read_number(book, clause->path, clause->first_cell, (measure_t){"x", &out->x, -largest_size, largest_size},
                       error) &&
           read_number(book, clause->path, clause->first_cell + 1,
                       (measure_t){"y", &out->y, -largest_size, largest_size}, error);
}

static bool read_spots(rulebook_t *book, settings_error_t *error)
{
    layout_t *layout = &book->layout;
    layout->spots = ARENA_NEW(&book->arena, spot_t, book->spots.count);
    layout->spot_count = book->spots.count;
    for (size_t i = 0; i < layout->spot_count; i++) {
        layout->spots[i].name = book->spots.items[i].name;
        if (!read_point(book, &book->spots.items[i], &layout->spots[i].at, error)) {
            return false;
        }
    }
    problem_t cause;
    for (size_t i = 0; i < book->settings->spare_spots.count; i++) {
        if (!layout_find_spot(layout, book->settings->spare_spots.items[i], &cause)) {
            return settings_error_set(error, "settings.spare_spots", "%s", cause.text);
        }
    }
    return true;
}

static bool read_bumpers(rulebook_t *book, settings_error_t *error)
{
    bumper_t *bumpers = ARENA_NEW(&book->arena, bumper_t, book->bumpers.count);
    book->layout.table.bumpers = bumpers;
    book->layout.table.bumper_count = book->bumpers.count;
    for (size_t i = 0; i < book->bumpers.count; i++) {
        const clause_t *clause = &book->bumpers.items[i];
        measure_t radius = {"the radius", &bumpers[i].radius, 0.001, largest_size};
        if (!read_point(book, clause, &bumpers[i].centre, error) ||
            !read_number(book, clause->path, clause->first_cell + 2, radius, error)) {
            return false;
        }
    }
    return true;
}

static bool read_ball(rulebook_t *book, size_t ball, settings_error_t *error)
{
    layout_t *layout = &book->layout;
    const clause_t *paint = &book->colours.items[ball];
    double colour = 0;
    if (!read_number(book, paint->path, paint->first_cell, (measure_t){"a colour", &colour, 0, 0xffffff}, error)) {
        return false;
    }
    layout->colours[ball] = (int64_t)colour;
    const clause_t *start = &book->starts.items[ball];
    if (start->cell_count > 0) {
        return read_point(book, start, &layout->starts[ball], error);
    }
    problem_t cause;
    const spot_t *spot = layout_find_spot(layout, start->text, &cause);
    if (!spot) {
        return settings_error_set(error, start->path, "%s", cause.text);
    }
    layout->starts[ball] = spot->at;
    return true;
}

bool layout_read(rulebook_t *book, settings_error_t *error)
{
    const clauses_t *steady[] = {&book->table, &book->spots, &book->bumpers, &book->starts, &book->colours};
    for (size_t i = 0; i < COUNT_OF(steady); i++) {
        if (!check_steady(book, steady[i], error)) {
            return false;
        }
    }
    return read_measures(book, error) && read_spots(book, error) && read_bumpers(book, error) &&
           read_ball(book, BALL_WHITE, error) && read_ball(book, BALL_YELLOW, error) &&
           read_ball(book, BALL_RED, error);
}
