#include "environment/billiards.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>
#include <string.h>

const char *billiards_placement_error(const shot_t *shot, const table_t *table, size_t ball, arena_t *arena)
{
    vec3_t at = shot->balls[ball].at;
    if (shot->balls[ball].potted || shot_has_room(shot, table, ball, at)) {
        return NULL;
    }
    const char *cause = !table_holds(table, at) ? "is off the table"
                        : !table_is_clear(table, at)
                            ? "overlaps a bumper"
                            : arena_format(arena, "overlaps the %s", ball_name(shot_obstacle(shot, table, ball, at)));
    return arena_format(arena, "the %s at [%.6g, %.6g] %s", ball_name(ball), at.x, at.y, cause);
}

/* Puts down the balls that are `moved`, and checks those first, so that an error names the setting at fault. */
static bool lay_balls(shot_t *shot, const bool *moved, const rulebook_t *book, const world_setup_t *setup,
                      problem_t *problem)
{
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        shot->balls[i] = moved[i] ? (anchor_t){.at = book->layout.starts[i], .since = shot->now} : shot->balls[i];
    }
    arena_t arena = {0};
    const char *placement_error = NULL;
    for (size_t i = SHOT_BALLS; !placement_error && i-- > 0;) {
        placement_error = moved[i] ? billiards_placement_error(shot, &book->layout.table, i, &arena) : NULL;
        if (placement_error) {
            world_blame(setup, book->starts.items[i].path, problem, "%s", placement_error);
        }
    }
    for (size_t i = 0; !placement_error && i < SHOT_BALLS; i++) {
        placement_error = billiards_placement_error(shot, &book->layout.table, i, &arena);
        if (placement_error) {
            problem_write(problem, "after that change %s", placement_error);
        }
    }
    arena_release(&arena);
    return !placement_error;
}

static bool find_agent(const world_setup_t *setup, const char *name, const char *role, size_t *out, problem_t *problem)
{
    *out = cast_index(setup->cast, name);
    const char *given = *out == NOBODY ? NULL : setup->cast->actors[*out].entry->role;
    bool has_wrong_role = given && strcmp(given, strcmp(role, PLAYER_ROLE) == 0 ? REFEREE_ROLE : PLAYER_ROLE) == 0;
    return (given && !has_wrong_role) ||
           world_reject(setup, "agents", problem, "billiards needs a %s called \"%s\"", role, name);
}

/* Other agents may watch or be given privileges, but cannot be players or referees. */
static bool check_extras(const billiards_t *self, const world_setup_t *setup, problem_t *problem)
{
    for (size_t i = 0; i < setup->cast->count; i++) {
        const actor_t *actor = &setup->cast->actors[i];
        bool has_part = i == self->referee || i == self->players[BALL_WHITE] || i == self->players[BALL_YELLOW];
        if (!has_part && !actor->is_removed &&
            (strcmp(actor->entry->role, PLAYER_ROLE) == 0 || strcmp(actor->entry->role, REFEREE_ROLE) == 0)) {
            return world_reject(setup, "agents", problem, "%s is one %s too many", actor->name, actor->entry->role);
        }
    }
    return true;
}

/* A script passes over a refused stroke, so one with no other would go round for ever. */
static bool is_playable(const player_settings_t *own, double max_speed)
{
    for (size_t i = 0; i < own->strokes.count; i++) {
        if (own->strokes.items[i].speed > 0 && own->strokes.items[i].speed <= max_speed) {
            return true;
        }
    }
    return false;
}

static bool read_player(const world_setup_t *setup, size_t agent, double max_speed, bool *is_human, problem_t *problem)
{
    const actor_t *actor = &setup->cast->actors[agent];
    arena_t arena = {0};
    const player_settings_t *own = bind_value(&arena, PLAYER_SETTINGS_TYPE, &actor->entry->settings);
    *is_human = own->kind == PLAYER_KIND_HUMAN;
    bool sound =
        own->kind != PLAYER_KIND_SCRIPTED || is_playable(own, max_speed) ||
        world_reject(setup, arena_format(&arena, "agents.%s.settings.kind", actor->entry_name), problem,
                     "a scripted player needs \"strokes\", one of them with a speed above 0 and at most %.9g m/s",
                     max_speed);
    arena_release(&arena);
    return sound;
}

/* A part that is being set follows its definition again. */
static adjustments_t adjustments_kept(const billiards_t *self, const world_setup_t *setup, arena_t *arena)
{
    adjustments_t earlier = self->book->adjustments;
    adjustments_t kept = {ARENA_NEW(arena, adjustment_t, earlier.count), 0};
    for (size_t i = 0; i < earlier.count; i++) {
        if (!world_was_set(setup, arena_format(arena, "settings.%s", earlier.items[i].part))) {
            kept.items[kept.count++] = earlier.items[i];
        }
    }
    return kept;
}

/* The settings must also be valid by themselves, since an agent compiles them before it learns of any adjustment. */
static rulebook_t *compile(const world_setup_t *setup, adjustments_t adjustments, problem_t *problem)
{
    settings_error_t error;
    rulebook_t *book = rulebook_new(setup->settings, (adjustments_t){0}, &error);
    if (book && adjustments.count > 0) {
        rulebook_destroy(&book);
        book = rulebook_new(setup->settings, adjustments, &error);
    }
    if (!book) {
        world_blame(setup, error.path.text, problem, "%s", error.cause.text);
    }
    return book;
}

/* Changes nothing unless all is well. `moved` is NULL when the balls stay, or a snapshot will say where they are. */
static bool adopt(billiards_t *self, const world_setup_t *setup, adjustments_t adjustments, shot_t shot,
                  const bool *moved, problem_t *problem)
{
    rulebook_t *book = compile(setup, adjustments, problem);
    if (!book) {
        return false;
    }
    bool is_human[BILLIARDS_PLAYERS];
    double max_speed = book->layout.max_speed;
    if (!read_player(setup, self->players[BALL_WHITE], max_speed, &is_human[BALL_WHITE], problem) ||
        !read_player(setup, self->players[BALL_YELLOW], max_speed, &is_human[BALL_YELLOW], problem) ||
        (moved && (!billiards_check_grantees(book, setup, !self->book, problem) ||
                   !lay_balls(&shot, moved, book, setup, problem)))) {
        rulebook_destroy(&book);
        return false;
    }
    rulebook_destroy(&self->book);
    self->book = book;
    self->cast = setup->cast;
    self->shot = shot;
    memcpy(self->is_human, is_human, sizeof is_human);
    return true;
}

billiards_t *billiards_create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    static const bool all[SHOT_BALLS] = {true, true, true};
    (void)random;
    billiards_t *self = alloc_zeroed(1, sizeof *self);
    self->tick_rate = setup->tick_rate;
    self->state.phase = PHASE_JUDGING;
    if (!find_agent(setup, REFEREE_NAME, REFEREE_ROLE, &self->referee, problem) ||
        !find_agent(setup, ball_name(BALL_WHITE), PLAYER_ROLE, &self->players[BALL_WHITE], problem) ||
        !find_agent(setup, ball_name(BALL_YELLOW), PLAYER_ROLE, &self->players[BALL_YELLOW], problem) ||
        !check_extras(self, setup, problem) ||
        !adopt(self, setup, (adjustments_t){0}, self->shot, setup->resumes ? NULL : all, problem)) {
        billiards_destroy(self);
        return NULL;
    }
    return self;
}

bool billiards_configure(billiards_t *self, const world_setup_t *setup, problem_t *problem)
{
    bool moved[SHOT_BALLS];
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        moved[i] = world_was_set(setup, self->book->starts.items[i].path);
    }
    shot_t shot = self->shot;
    shot_anchor(&shot, billiards_table(self), billiards_clock(self));
    arena_t arena = {0};
    bool adopted = adopt(self, setup, adjustments_kept(self, setup, &arena), shot, moved, problem);
    arena_release(&arena);
    return adopted;
}

bool billiards_admit(billiards_t *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    (void)first;
    (void)random;
    return check_extras(self, setup, problem) && adopt(self, setup, self->book->adjustments, self->shot, NULL, problem);
}

void billiards_destroy(billiards_t *self)
{
    rulebook_destroy(&self->book);
    arena_release(&self->board_arena);
    free(self->state.contacts.items);
    free(self);
}
