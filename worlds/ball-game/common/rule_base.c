#include "common/rule_base.h"

#include "common/rule_checks.h"

#include <muster/alloc.h>
#include <muster/toolkit/sheet.h>
#include <stdlib.h>

/* The sheet begins with these, in this order. The definitions, the conditions and the ranges follow. */
static const char *const distance_names[] = {"to_ball", "to_goal", "ball_to_goal", "to_opponent", "to_teammate"};
static const char *const band_names[] = {"near", "mid_near", "middle", "mid_far", "far"};
enum { DISTANCES = COUNT_OF(distance_names), BANDS = COUNT_OF(band_names) };

struct rule_base {
    const rules_t *rules;
    bool is_emotional;
    sheet_t *sheet;
    size_t first_condition;
    size_t first_range;
    size_t **linked; /* for each link of each reactive rule, its emotion */
    arena_t arena;
};

static bool add_given_cells(const rule_checker_t *checker, const bands_t *bands, sheet_cell_t *cells)
{
    for (size_t i = 0; i < DISTANCES; i++) {
        cells[i] = (sheet_cell_t){.name = distance_names[i], .is_input = true};
    }
    const double ends[BANDS] = {bands->near, bands->mid_near, bands->middle, bands->mid_far, bands->far};
    for (size_t i = 0; i < BANDS; i++) {
        if (i > 0 && ends[i] <= ends[i - 1]) {
            return REJECT(checker, "settings.bands", "%s, %g, must be beyond %s, %g", band_names[i], ends[i],
                          band_names[i - 1], ends[i - 1]);
        }
        cells[DISTANCES + i] = (sheet_cell_t){.name = band_names[i], .value = ends[i]};
    }
    return true;
}

/* Only a cell that the rules define can be at fault. */
static const char *place_of_cell(const rule_base_t *self, const rule_checker_t *checker, size_t cell)
{
    if (cell >= self->first_range) {
        return PLACE(checker, "contagion.%s.range", self->rules->contagion.names[cell - self->first_range]);
    }
    if (cell >= self->first_condition) {
        return PLACE(checker, "reactive.%s.when", self->rules->reactive.names[cell - self->first_condition]);
    }
    return PLACE(checker, "definitions.%s", self->rules->definitions.names[cell - DISTANCES - BANDS]);
}

static bool make_sheet(rule_base_t *self, const rule_checker_t *checker, const bands_t *bands)
{
    const rules_t *rules = self->rules;
    self->first_condition = DISTANCES + BANDS + rules->definitions.count;
    self->first_range = self->first_condition + rules->reactive.count;
    size_t count = self->first_range + rules->contagion.count;
    sheet_cell_t *cells = ARENA_NEW(checker->scratch, sheet_cell_t, count);
    if (!add_given_cells(checker, bands, cells)) {
        return false;
    }
    for (size_t i = 0; i < rules->definitions.count; i++) {
        cells[DISTANCES + BANDS + i] =
            (sheet_cell_t){.name = rules->definitions.names[i], .text = rules->definitions.items[i]};
    }
    for (size_t i = 0; i < rules->reactive.count; i++) {
        cells[self->first_condition + i].text = rules->reactive.items[i].when;
    }
    for (size_t i = 0; i < rules->contagion.count; i++) {
        cells[self->first_range + i].text = rules->contagion.items[i].range;
    }
    size_t faulty = 0;
    self->sheet = sheet_new(cells, count, &faulty, checker->problem);
    if (!self->sheet) {
        *checker->blamed = place_of_cell(self, checker, faulty);
    }
    return self->sheet != NULL;
}

static bool check_coverage(rule_base_t *self, const rule_checker_t *checker)
{
    bool *can_fire = ARENA_NEW(checker->scratch, bool, self->rules->reactive.count);
    for (size_t i = 0; i < self->rules->reactive.count; i++) {
        size_t condition = self->first_condition + i;
        can_fire[i] = self->rules->reactive.items[i].strength > 0 &&
                      (sheet_varies(self->sheet, condition) || sheet_value(self->sheet, condition) != 0);
    }
    return check_rule_coverage(checker, can_fire);
}

static bool check_ranges(rule_base_t *self, const rule_checker_t *checker)
{
    for (size_t cell = self->first_range; cell < self->first_range + self->rules->contagion.count; cell++) {
        if (sheet_varies(self->sheet, cell) || sheet_value(self->sheet, cell) < 0) {
            return REJECT(checker, place_of_cell(self, checker, cell), "expected a band or a fixed distance");
        }
    }
    return true;
}

static void link_emotions(rule_base_t *self)
{
    self->linked = ARENA_NEW(&self->arena, size_t *, self->rules->reactive.count);
    for (size_t i = 0; i < self->rules->reactive.count; i++) {
        const reactive_rule_t *rule = &self->rules->reactive.items[i];
        self->linked[i] = ARENA_NEW(&self->arena, size_t, rule->links.count);
        for (size_t j = 0; j < rule->links.count; j++) {
            self->linked[i][j] = rules_find_emotion(self->rules, rule->links.names[j]);
        }
    }
}

rule_base_t *rule_base_new(const ball_game_settings_t *settings, side_t side, arena_t *scratch, const char **blamed,
                           problem_t *problem)
{
    rule_base_t *self = alloc_zeroed(1, sizeof *self);
    self->rules = rules_of(settings, side);
    self->is_emotional = settings->emotional == EMOTIONAL_SIDES_BOTH ||
                         settings->emotional == (side == SIDE_RED ? EMOTIONAL_SIDES_RED : EMOTIONAL_SIDES_BLUE);
    const char *root = self->rules == &settings->rules
                           ? "settings.rules"
                           : arena_format(scratch, "settings.team_rules.%s", side_name(side));
    rule_checker_t checker = {self->rules, root, scratch, blamed, problem};
    if (!check_rule_structure(&checker) || !make_sheet(self, &checker, &settings->bands) ||
        !check_coverage(self, &checker) || !check_ranges(self, &checker)) {
        rule_base_destroy(&self);
        return NULL;
    }
    link_emotions(self);
    return self;
}

void rule_base_destroy(rule_base_t **self)
{
    if (!*self) {
        return;
    }
    sheet_destroy(&(*self)->sheet);
    arena_release(&(*self)->arena);
    free(*self);
    *self = NULL;
}

int rule_base_push(const rule_base_t *self, size_t rule, size_t link, const double *levels)
{
    link_kind_t kind = self->rules->reactive.items[rule].links.items[link];
    size_t emotion = self->linked[rule][link];
    int direction = self->is_emotional ? (kind == LINK_KIND_U) - (kind == LINK_KIND_D) : 0;
    return direction * emotion_extreme(&self->rules->emotions.items[emotion], levels[emotion]);
}

static double strength_of(const rule_base_t *self, size_t index, const double *levels)
{
    const rules_t *rules = self->rules;
    const reactive_rule_t *rule = &rules->reactive.items[index];
    double strength = rule->strength;
    for (size_t i = 0; i < rule->links.count; i++) {
        int push = rule_base_push(self, index, i, levels);
        if (push != 0) {
            strength = push > 0 ? strength * rules->link_factor : strength / rules->link_factor;
        }
    }
    return strength;
}

/* Whether any of them has strength. */
static bool weigh_rules(rule_base_t *self, play_mode_t mode, bool fallbacks, const double *levels, double *strengths)
{
    bool any = false;
    for (size_t i = 0; i < self->rules->reactive.count; i++) {
        const reactive_rule_t *rule = &self->rules->reactive.items[i];
        bool matches = rule->mode == mode && rule->fallback == fallbacks &&
                       sheet_value(self->sheet, self->first_condition + i) != 0;
        strengths[i] = matches ? strength_of(self, i, levels) : 0;
        any = any || strengths[i] > 0;
    }
    return any;
}

void rule_base_strengths(rule_base_t *self, const outlook_t *outlook, const double *levels, double *strengths)
{
    const double distances[DISTANCES] = {outlook->to_ball, outlook->to_goal, outlook->ball_to_goal,
                                         outlook->to_opponent, outlook->to_teammate};
    for (size_t i = 0; i < DISTANCES; i++) {
        sheet_assign(self->sheet, i, distances[i]);
    }
    if (!weigh_rules(self, outlook->mode, false, levels, strengths)) {
        weigh_rules(self, outlook->mode, true, levels, strengths);
    }
}

double rule_base_range(rule_base_t *self, size_t contagion_rule)
{
    return sheet_value(self->sheet, self->first_range + contagion_rule);
}
