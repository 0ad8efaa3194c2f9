#include "common/rulebook.h"

#include "common/adjustments.h"
#include "common/layout.h"
#include "common/parse.h"
#include "common/protocol.h"

#include <ctype.h>
#include <muster/alloc.h>
#include <muster/names.h>
#include <muster/suggestion.h>
#include <stdlib.h>
#include <string.h>

/* Every cell belongs to a clause, except a variable or a name that a variable has taken. */
static const char *path_of(const rulebook_t *self, size_t cell)
{
    const clauses_t *sections[] = {&self->table,   &self->spots,   &self->bumpers,  &self->starts,
                                   &self->colours, &self->scoring, &self->protocol, &self->privileges};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (size_t j = 0; j < sections[i]->count; j++) {
            const clause_t *clause = &sections[i]->items[j];
            if (cell >= clause->first_cell && cell < clause->first_cell + clause->cell_count) {
                return clause->path;
            }
        }
    }
    return "settings.variables";
}

static bool make_sheet(rulebook_t *self, settings_error_t *error)
{
    size_t blamed = 0;
    problem_t cause;
    self->is_used = ARENA_NEW(&self->arena, bool, self->cell_count);
    self->sheet = sheet_new(self->cells, self->cell_count, &blamed, &cause);
    return self->sheet || settings_error_set(error, path_of(self, blamed), "%s", cause.text);
}

static bool require(rulebook_t *self, const char *name, size_t *cell, settings_error_t *error)
{
    *cell = sheet_find(self->sheet, name);
    if (*cell == NO_CELL) {
        return settings_error_set(error, "settings.scoring", "\"%s\" is missing, and a verdict needs it", name);
    }
    self->is_used[*cell] = true;
    return true;
}

/* It goes no deeper than there are cells, since the sheet has no cycle. */
static void note_effect(rulebook_t *self, size_t cell)
{
    if (self->has_effect[cell]) {
        return;
    }
    self->has_effect[cell] = true;
    size_t count = 0;
    const mention_t *mentions = sheet_mentions(self->sheet, cell, &count);
    for (size_t i = 0; i < count; i++) {
        note_effect(self, sheet_find(self->sheet, mentions[i].name));
    }
}

/* A cell without a name is a part of a place, a rule or a privilege. So far, only the layout and a verdict have marked
 * any used. */
static void note_effects(rulebook_t *self)
{
    self->has_effect = ARENA_NEW(&self->arena, bool, self->cell_count);
    for (size_t cell = 0; cell < self->cell_count; cell++) {
        if (self->is_used[cell] || !self->cells[cell].name) {
            note_effect(self, cell);
        }
    }
}

static void note_mentions(rulebook_t *self)
{
    for (size_t cell = 0; cell < self->cell_count; cell++) {
        size_t count = 0;
        const mention_t *mentions = sheet_mentions(self->sheet, cell, &count);
        for (size_t i = 0; i < count; i++) {
            self->is_used[sheet_find(self->sheet, mentions[i].name)] = true;
        }
    }
}

/* Short names, and those of a series such as `bonus2` or `gap_y`, resemble others by design. */
static bool is_distinctive(const char *name)
{
    size_t length = strlen(name);
    return length >= 5 && !isdigit((unsigned char)name[length - 1]) && name[length - 2] != '_';
}

static void offer_used(const rulebook_t *self, const clauses_t *clauses, suggestion_t *meant)
{
    for (size_t i = 0; i < clauses->count; i++) {
        if (self->is_used[clauses->items[i].first_cell]) {
            suggestion_offer(meant, clauses->items[i].name);
        }
    }
}

/* A new key adds a definition, so `frcition: 0.3` would otherwise be taken, and change nothing. */
static bool check_spelling(const rulebook_t *self, const clauses_t *clauses, settings_error_t *error)
{
    const clause_t *end = clauses->items + clauses->count;
    for (const clause_t *clause = clauses->items; clause < end; clause++) {
        if (self->is_used[clause->first_cell] || sheet_varies(self->sheet, clause->first_cell) ||
            !is_distinctive(clause->name)) {
            continue;
        }
        suggestion_t meant = {.word = clause->name};
        offer_used(self, &self->table, &meant);
        offer_used(self, &self->scoring, &meant);
        if (meant.nearest && meant.distance <= 1) {
            return settings_error_set(error, clause->path, "nothing uses \"%s\"%s", clause->name,
                                      suggestion_hint(&meant));
        }
    }
    return true;
}

static bool check_uses(rulebook_t *self, settings_error_t *error)
{
    note_effects(self);
    note_mentions(self);
    return check_spelling(self, &self->table, error) && check_spelling(self, &self->scoring, error);
}

rulebook_t *rulebook_new(const billiards_settings_t *settings, adjustments_t adjustments, settings_error_t *error)
{
    rulebook_t *self = alloc_zeroed(1, sizeof *self);
    self->original = settings;
    if (!adjustments_apply(self, adjustments, error) || !parse_settings(self, error) || !protocol_parse(self, error) ||
        !make_sheet(self, error) || !layout_read(self, error) || !require(self, "points", &self->points, error) ||
        !require(self, "cannon", &self->cannon, error) || !require(self, "miss", &self->miss, error) ||
        !protocol_check(self, error) || !check_uses(self, error)) {
        rulebook_destroy(&self);
    }
    return self;
}

void rulebook_destroy(rulebook_t **self)
{
    rulebook_t *book = *self;
    if (!book) {
        return;
    }
    sheet_destroy(&book->sheet);
    free(book->cells);
    arena_release(&book->arena);
    free(book);
    *self = NULL;
}

void *rulebook_configure(const muster_config_t *config, problem_t *problem)
{
    settings_error_t error;
    rulebook_t *self = rulebook_new(config->settings, (adjustments_t){0}, &error);
    if (!self) {
        problem_write(problem, "%s: %s", error.path.text, error.cause.text);
    }
    return self;
}

void rulebook_release(void *self)
{
    rulebook_t *book = self;
    rulebook_destroy(&book);
}

const char **rulebook_dependencies(const rulebook_t *self, const clause_t *clause, arena_t *arena, size_t *count)
{
    const char **names = ARENA_NEW(arena, const char *, strlen(clause->text) / 2 + 1);
    *count = 0;
    for (size_t cell = clause->first_cell; cell < clause->first_cell + clause->cell_count; cell++) {
        size_t mention_count = 0;
        const mention_t *mentions = sheet_mentions(self->sheet, cell, &mention_count);
        for (size_t i = 0; i < mention_count; i++) {
            size_t place = names_find(names, *count, mentions[i].name);
            names[place] = mentions[i].name;
            *count += place == *count;
        }
    }
    return names;
}
