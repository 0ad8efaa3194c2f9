#include <muster/toolkit/sheet.h>

#include "toolkit/expressions/formula.h"

#include <math.h>
#include <muster/alloc.h>
#include <muster/buffer.h>
#include <muster/suggestion.h>
#include <stdlib.h>
#include <string.h>

typedef enum { UNSEEN, ON_TRAIL, ORDERED } mark_t;

typedef struct {
    const char *name;
    bool is_defined;
    formula_t formula;
    size_t *sources; /* the cell behind each of the formula's mentions */
    double value;
    bool varies;
    bool changed; /* since the sheet last settled */
    mark_t mark;
    size_t next_on_trail;
} node_t;

struct sheet {
    arena_t arena;
    node_t *nodes;
    size_t count;
    size_t *order; /* each cell comes after all that it depends on */
    size_t ordered;
    bool unsettled;
};

size_t sheet_find(const sheet_t *self, const char *name)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->nodes[i].name && strcmp(self->nodes[i].name, name) == 0) {
            return i;
        }
    }
    return NO_CELL;
}

static bool add(sheet_t *self, const sheet_cell_t *cell, problem_t *problem)
{
    if (self->count == SHEET_MAX_CELLS) {
        return problem_set(problem, "there are more than %d names and expressions", SHEET_MAX_CELLS);
    }
    if (cell->name && !formula_allows_name(cell->name)) {
        return problem_set(problem, "a name is a letter, then letters, digits and \"_\", and is no reserved word");
    }
    if (cell->name && sheet_find(self, cell->name) != NO_CELL) {
        return problem_set(problem, "the name \"%s\" is taken", cell->name);
    }
    node_t *node = &self->nodes[self->count++];
    *node = (node_t){.name = cell->name, .is_defined = cell->text, .value = cell->value, .varies = cell->is_input};
    return !cell->text || formula_parse(&node->formula, &self->arena, cell->text, cell->indent + 1, problem);
}

static bool reject_unknown(const sheet_t *self, const mention_t *mention, problem_t *problem)
{
    suggestion_t meant = {.word = mention->name};
    for (size_t i = 0; i < self->count; i++) {
        if (self->nodes[i].name) {
            suggestion_offer(&meant, self->nodes[i].name);
        }
    }
    return problem_set(problem, "column %zu: unknown name \"%s\"%s", mention->column, mention->name,
                       suggestion_hint(&meant));
}

static bool reject_cycle(const sheet_t *self, size_t last, size_t mention, problem_t *problem)
{
    const node_t *closer = &self->nodes[last];
    buffer_t trail = {0};
    for (size_t cell = closer->sources[mention]; cell != last; cell = self->nodes[cell].next_on_trail) {
        buffer_format(&trail, "%s -> ", self->nodes[cell].name);
    }
    problem_write(problem, "column %zu: a cycle: %s -> %s%s", closer->formula.mentions[mention].column, closer->name,
                  buffer_text(&trail), closer->name);
    buffer_release(&trail);
    return false;
}

static bool evaluate(const sheet_t *self, node_t *node)
{
    for (size_t i = 0; i < node->formula.mention_count; i++) {
        node->formula.arguments[i] = self->nodes[node->sources[i]].value;
    }
    double value = formula_evaluate(&node->formula);
    node->value = isfinite(value) ? value + 0.0 : 0; /* the sum turns -0 into 0 */
    return isfinite(value);
}

/* Orders and evaluates a cell, after all that it depends on. */
static bool visit(sheet_t *self, size_t cell, size_t *blamed, problem_t *problem)
{
    node_t *node = &self->nodes[cell];
    node->mark = ON_TRAIL;
    node->sources = ARENA_NEW(&self->arena, size_t, node->formula.mention_count);
    for (size_t i = 0; i < node->formula.mention_count; i++) {
        size_t source = sheet_find(self, node->formula.mentions[i].name);
        node->sources[i] = node->next_on_trail = source;
        *blamed = cell;
        if (source == NO_CELL) {
            return reject_unknown(self, &node->formula.mentions[i], problem);
        }
        if (self->nodes[source].mark == ON_TRAIL) {
            return reject_cycle(self, cell, i, problem);
        }
        if (self->nodes[source].mark == UNSEEN && !visit(self, source, blamed, problem)) {
            return false;
        }
        node->varies = node->varies || self->nodes[source].varies;
    }
    node->mark = ORDERED;
    self->order[self->ordered++] = cell;
    *blamed = cell;
    return !node->is_defined || evaluate(self, node) || node->varies ||
           problem_set(problem, "its value is not a finite number");
}

sheet_t *sheet_new(const sheet_cell_t *cells, size_t count, size_t *blamed, problem_t *problem)
{
    sheet_t *self = alloc_zeroed(1, sizeof *self);
    self->nodes = ARENA_NEW(&self->arena, node_t, count);
    self->order = ARENA_NEW(&self->arena, size_t, count);
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++) {
        *blamed = i;
        sound = add(self, &cells[i], problem);
    }
    for (size_t i = 0; sound && i < count; i++) {
        sound = self->nodes[i].mark == ORDERED || visit(self, i, blamed, problem);
    }
    if (!sound) {
        sheet_destroy(&self);
    }
    return self;
}

void sheet_destroy(sheet_t **self)
{
    sheet_t *sheet = *self;
    if (!sheet) {
        return;
    }
    for (size_t i = 0; i < sheet->count; i++) {
        formula_release(&sheet->nodes[i].formula);
    }
    arena_release(&sheet->arena);
    free(sheet);
    *self = NULL;
}

void sheet_assign(sheet_t *self, size_t input, double value)
{
    node_t *node = &self->nodes[input];
    if (node->value != value) {
        node->value = value;
        node->changed = self->unsettled = true;
    }
}

static void settle(sheet_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        node_t *node = &self->nodes[self->order[i]];
        bool is_stale = false;
        for (size_t j = 0; j < node->formula.mention_count && !is_stale; j++) {
            is_stale = self->nodes[node->sources[j]].changed;
        }
        if (is_stale) {
            double before = node->value;
            evaluate(self, node);
            node->changed = node->value != before;
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        self->nodes[i].changed = false;
    }
    self->unsettled = false;
}

double sheet_value(sheet_t *self, size_t cell)
{
    if (self->unsettled) {
        settle(self);
    }
    return self->nodes[cell].value;
}

bool sheet_varies(const sheet_t *self, size_t cell)
{
    return self->nodes[cell].varies;
}

const mention_t *sheet_mentions(const sheet_t *self, size_t cell, size_t *count)
{
    *count = self->nodes[cell].formula.mention_count;
    return self->nodes[cell].formula.mentions;
}
