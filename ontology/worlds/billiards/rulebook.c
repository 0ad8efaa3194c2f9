#include "ontology/worlds/billiards/rulebook.h"

#include "common/alloc.h"
#include "ontology/worlds/billiards/draft.h"
#include "ontology/worlds/billiards/layout.h"
#include "ontology/worlds/billiards/protocol.h"

#include <stdlib.h>
#include <string.h>

/* Only a variable, or a name that a variable has taken, is in no clause. */
static const char *path_of(const rulebook_t *self, size_t cell)
{
    const clauses_t *sections[] = {&self->table,   &self->spots,   &self->bumpers, &self->starts,
                                   &self->colours, &self->scoring, &self->protocol};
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

static bool make_sheet(rulebook_t *self, flaw_t *flaw)
{
    size_t blamed = 0;
    problem_t cause;
    self->sheet = sheet_new(self->cells, self->cell_count, &blamed, &cause);
    return self->sheet || flaw_set(flaw, path_of(self, blamed), "%s", cause.text);
}

static bool require(const rulebook_t *self, const char *name, size_t *cell, flaw_t *flaw)
{
    *cell = sheet_find(self->sheet, name);
    return *cell != NO_CELL || flaw_set(flaw, "settings.scoring", "\"%s\" is missing, and a verdict needs it", name);
}

rulebook_t *rulebook_new(const billiards_settings_t *settings, flaw_t *flaw)
{
    rulebook_t *self = alloc_zeroed(1, sizeof *self);
    self->settings = settings;
    if (!draft_settings(self, flaw) || !protocol_draft(self, flaw) || !make_sheet(self, flaw) ||
        !layout_read(self, flaw) || !require(self, "points", &self->points, flaw) ||
        !require(self, "cannon", &self->cannon, flaw) || !require(self, "miss", &self->miss, flaw)) {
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

rulebook_t *rulebook_read(const billiards_settings_t *settings, problem_t *problem)
{
    flaw_t flaw;
    rulebook_t *self = rulebook_new(settings, &flaw);
    if (!self) {
        problem_write(problem, "%s: %s", flaw.path.text, flaw.cause.text);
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
            size_t place = 0;
            while (place < *count && strcmp(names[place], mentions[i].name) != 0) {
                place++;
            }
            names[place] = mentions[i].name;
            *count += place == *count;
        }
    }
    return names;
}
