#include "ontology/worlds/ball-game/playbook.h"

#include "common/alloc.h"
#include "common/suggestion.h"

#include <stdlib.h>
#include <string.h>

/* The sheet begins with these, in this order. The definitions, the conditions and the ranges follow. */
static const char *const distance_names[] = {"to_ball", "to_goal", "ball_to_goal", "to_opponent", "to_teammate"};
static const char *const band_names[] = {"near", "mid_near", "middle", "mid_far", "far"};
enum { DISTANCES = COUNT_OF(distance_names), BANDS = COUNT_OF(band_names) };

struct playbook {
    const rules_t *rules;
    bool is_emotional;
    sheet_t *sheet;
    size_t first_condition;
    size_t first_range;
    size_t **linked; /* for each link of each reactive rule, its emotion */
    arena_t arena;
};

typedef struct {
    playbook_t *book;
    const rules_t *rules;
    const char *root; /* the path of the rules */
    arena_t *scratch;
    const char **blamed;
    problem_t *problem;
} reading_t;

#define PLACE(self, format, ...) arena_format((self)->scratch, "%s." format, (self)->root, __VA_ARGS__)
#define REJECT(self, place, ...) (*(self)->blamed = (place), problem_set((self)->problem, __VA_ARGS__))

const rules_t *rules_of(const ball_game_settings_t *settings, side_t side)
{
    const team_rules_t *own = &settings->team_rules;
    if (side == SIDE_RED ? own->has_red : own->has_blue) {
        return side == SIDE_RED ? &own->red : &own->blue;
    }
    return &settings->rules;
}

size_t rules_find_emotion(const rules_t *self, const char *name)
{
    for (size_t i = 0; i < self->emotions.count; i++) {
        if (strcasecmp(self->emotions.names[i], name) == 0) {
            return i;
        }
    }
    return NO_EMOTION;
}

bool mode_allows(play_mode_t mode, action_t action)
{
    static const unsigned allowed[PLAY_MODE_COUNT] = {
        [PLAY_MODE_DEFENDING] = 1U << ACTION_TACKLE | 1U << ACTION_CHASE | 1U << ACTION_RETREAT,
        [PLAY_MODE_ATTACKING] = 1U << ACTION_RUN | 1U << ACTION_SUPPORT,
        [PLAY_MODE_CARRYING] = 1U << ACTION_RUN | 1U << ACTION_THROW,
        [PLAY_MODE_FREE] = 1U << ACTION_GET_BALL | 1U << ACTION_GO_TO_BALL,
        [PLAY_MODE_FALLEN] = 1U << ACTION_GET_UP,
    };
    return action == ACTION_NOTHING || (allowed[mode] >> action & 1U);
}

bool side_parse(const char *team, side_t *out)
{
    *out = team && strcmp(team, side_name(SIDE_BLUE)) == 0 ? SIDE_BLUE : SIDE_RED;
    return team && strcmp(team, side_name(*out)) == 0;
}

/* A path takes a name in any letter case, so it could not tell two such apart. */
static bool check_distinct(const reading_t *self, const char *place, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcasecmp(names[i], names[j]) == 0) {
                return REJECT(self, arena_format(self->scratch, "%s.%s", place, names[i]), "it is given twice");
            }
        }
    }
    return true;
}

static bool check_names(const reading_t *self)
{
    const rules_t *rules = self->rules;
    return check_distinct(self, PLACE(self, "%s", "emotions"), rules->emotions.names, rules->emotions.count) &&
           check_distinct(self, PLACE(self, "%s", "reactive"), rules->reactive.names, rules->reactive.count) &&
           check_distinct(self, PLACE(self, "%s", "emotion_rules"), rules->emotion_rules.names,
                          rules->emotion_rules.count) &&
           check_distinct(self, PLACE(self, "%s", "contagion"), rules->contagion.names, rules->contagion.count);
}

static bool check_emotions(const reading_t *self)
{
    for (size_t i = 0; i < self->rules->emotions.count; i++) {
        const emotion_t *emotion = &self->rules->emotions.items[i];
        const char *name = self->rules->emotions.names[i];
        if (emotion->lower > emotion->upper) {
            return REJECT(self, PLACE(self, "emotions.%s", name), "the lower threshold, %g, is above the upper, %g",
                          emotion->lower, emotion->upper);
        }
    }
    return true;
}

static bool check_declared(const reading_t *self, const char *place, const char *emotion)
{
    if (rules_find_emotion(self->rules, emotion) != NO_EMOTION) {
        return true;
    }
    suggestion_t meant = {.word = emotion};
    for (size_t i = 0; i < self->rules->emotions.count; i++) {
        suggestion_offer(&meant, self->rules->emotions.names[i]);
    }
    return REJECT(self, place, "unknown emotion \"%s\"%s", emotion, suggestion_hint(&meant));
}

/* The keys of the map at `place`. */
static bool check_keys(const reading_t *self, const char *place, const char *const *emotions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!check_declared(self, arena_format(self->scratch, "%s.%s", place, emotions[i]), emotions[i])) {
            return false;
        }
    }
    return check_distinct(self, place, emotions, count);
}

static bool read_reactive_rule(const reading_t *self, size_t index)
{
    const reactive_rule_t *rule = &self->rules->reactive.items[index];
    const char *name = self->rules->reactive.names[index];
    if (!mode_allows(rule->mode, rule->action)) {
        return REJECT(self, PLACE(self, "reactive.%s.action", name), "the mode \"%s\" has no action \"%s\"",
                      PLAY_MODE_TYPE->words[rule->mode], ACTION_TYPE->words[rule->action]);
    }
    size_t *linked = self->book->linked[index] = ARENA_NEW(&self->book->arena, size_t, rule->links.count);
    for (size_t i = 0; i < rule->links.count; i++) {
        linked[i] = rules_find_emotion(self->rules, rule->links.names[i]);
    }
    return check_keys(self, PLACE(self, "reactive.%s.links", name), rule->links.names, rule->links.count);
}

static bool read_reactive_rules(const reading_t *self)
{
    self->book->linked = ARENA_NEW(&self->book->arena, size_t *, self->rules->reactive.count);
    for (size_t i = 0; i < self->rules->reactive.count; i++) {
        if (!read_reactive_rule(self, i)) {
            return false;
        }
    }
    return true;
}

static bool can_fire(const reading_t *self, size_t rule)
{
    size_t condition = self->book->first_condition + rule;
    return self->rules->reactive.items[rule].strength > 0 &&
           (sheet_varies(self->book->sheet, condition) || sheet_value(self->book->sheet, condition) != 0);
}

/* Without a rule for each mode, and one to get up and one to get the ball, a match would come to a standstill. */
static bool check_coverage(const reading_t *self)
{
    static const action_t vital[] = {ACTION_GET_UP, ACTION_GET_BALL};
    unsigned modes = 0;
    unsigned actions = 0;
    for (size_t i = 0; i < self->rules->reactive.count; i++) {
        if (can_fire(self, i)) {
            modes |= 1U << self->rules->reactive.items[i].mode;
            actions |= 1U << self->rules->reactive.items[i].action;
        }
    }
    const char *place = PLACE(self, "%s", "reactive");
    for (size_t mode = 0; mode < PLAY_MODE_COUNT; mode++) {
        if (!(modes >> mode & 1U)) {
            return REJECT(self, place, "the mode \"%s\" needs a rule that can fire", PLAY_MODE_TYPE->words[mode]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(vital); i++) {
        if (!(actions >> vital[i] & 1U)) {
            return REJECT(self, place, "the action \"%s\" needs a rule that can fire", ACTION_TYPE->words[vital[i]]);
        }
    }
    return true;
}

static bool check_emotion_rules(const reading_t *self)
{
    for (size_t i = 0; i < self->rules->emotion_rules.count; i++) {
        const emotion_rule_t *rule = &self->rules->emotion_rules.items[i];
        const char *name = self->rules->emotion_rules.names[i];
        if (!check_keys(self, PLACE(self, "emotion_rules.%s.own", name), rule->own.names, rule->own.count) ||
            !check_keys(self, PLACE(self, "emotion_rules.%s.teammates", name), rule->teammates.names,
                        rule->teammates.count) ||
            !check_keys(self, PLACE(self, "emotion_rules.%s.opponents", name), rule->opponents.names,
                        rule->opponents.count)) {
            return false;
        }
    }
    return true;
}

static bool check_contagion(const reading_t *self)
{
    for (size_t i = 0; i < self->rules->contagion.count; i++) {
        const contagion_rule_t *rule = &self->rules->contagion.items[i];
        const char *name = self->rules->contagion.names[i];
        if (!check_declared(self, PLACE(self, "contagion.%s.emotion", name), rule->emotion) ||
            (rule->moves && !check_declared(self, PLACE(self, "contagion.%s.moves", name), rule->moves))) {
            return false;
        }
        if (sheet_varies(self->book->sheet, self->book->first_range + i) || playbook_range(self->book, i) < 0) {
            return REJECT(self, PLACE(self, "contagion.%s.range", name), "expected a band or a fixed distance");
        }
    }
    return true;
}

static bool add_given_cells(const reading_t *self, const bands_t *bands, cell_t *cells)
{
    for (size_t i = 0; i < DISTANCES; i++) {
        cells[i] = (cell_t){.name = distance_names[i], .is_input = true};
    }
    const double ends[BANDS] = {bands->near, bands->mid_near, bands->middle, bands->mid_far, bands->far};
    for (size_t i = 0; i < BANDS; i++) {
        if (i > 0 && ends[i] <= ends[i - 1]) {
            return REJECT(self, "settings.bands", "%s, %g, must be beyond %s, %g", band_names[i], ends[i],
                          band_names[i - 1], ends[i - 1]);
        }
        cells[DISTANCES + i] = (cell_t){.name = band_names[i], .value = ends[i]};
    }
    return true;
}

/* Only a cell that the rules define can be at fault. */
static const char *place_of_cell(const reading_t *self, size_t cell)
{
    const playbook_t *book = self->book;
    if (cell >= book->first_range) {
        return PLACE(self, "contagion.%s.range", self->rules->contagion.names[cell - book->first_range]);
    }
    if (cell >= book->first_condition) {
        return PLACE(self, "reactive.%s.when", self->rules->reactive.names[cell - book->first_condition]);
    }
    return PLACE(self, "definitions.%s", self->rules->definitions.names[cell - DISTANCES - BANDS]);
}

static bool make_sheet(const reading_t *self, const bands_t *bands)
{
    const rules_t *rules = self->rules;
    playbook_t *book = self->book;
    book->first_condition = DISTANCES + BANDS + rules->definitions.count;
    book->first_range = book->first_condition + rules->reactive.count;
    size_t count = book->first_range + rules->contagion.count;
    cell_t *cells = ARENA_NEW(self->scratch, cell_t, count);
    if (!add_given_cells(self, bands, cells)) {
        return false;
    }
    for (size_t i = 0; i < rules->definitions.count; i++) {
        cells[DISTANCES + BANDS + i] =
            (cell_t){.name = rules->definitions.names[i], .text = rules->definitions.items[i]};
    }
    for (size_t i = 0; i < rules->reactive.count; i++) {
        cells[book->first_condition + i].text = rules->reactive.items[i].when;
    }
    for (size_t i = 0; i < rules->contagion.count; i++) {
        cells[book->first_range + i].text = rules->contagion.items[i].range;
    }
    size_t faulty = 0;
    book->sheet = sheet_new(cells, count, &faulty, self->problem);
    if (!book->sheet) {
        *self->blamed = place_of_cell(self, faulty);
    }
    return book->sheet != NULL;
}

playbook_t *playbook_new(const ball_game_settings_t *settings, side_t side, arena_t *scratch, const char **blamed,
                         problem_t *problem)
{
    playbook_t *self = alloc_zeroed(1, sizeof *self);
    self->rules = rules_of(settings, side);
    self->is_emotional = settings->emotional == EMOTIONAL_SIDES_BOTH ||
                         settings->emotional == (side == SIDE_RED ? EMOTIONAL_SIDES_RED : EMOTIONAL_SIDES_BLUE);
    const char *root = self->rules == &settings->rules
                           ? "settings.rules"
                           : arena_format(scratch, "settings.team_rules.%s", side_name(side));
    reading_t reading = {self, self->rules, root, scratch, blamed, problem};
    if (!check_names(&reading) || !check_emotions(&reading) || !read_reactive_rules(&reading) ||
        !check_emotion_rules(&reading) || !make_sheet(&reading, &settings->bands) || !check_coverage(&reading) ||
        !check_contagion(&reading)) {
        playbook_destroy(&self);
    }
    return self;
}

void playbook_destroy(playbook_t **self)
{
    if (!*self) {
        return;
    }
    sheet_destroy(&(*self)->sheet);
    arena_release(&(*self)->arena);
    free(*self);
    *self = NULL;
}

static double strength_of(const playbook_t *self, size_t index, const double *levels)
{
    const rules_t *rules = self->rules;
    const reactive_rule_t *rule = &rules->reactive.items[index];
    double strength = rule->strength;
    for (size_t i = 0; self->is_emotional && i < rule->links.count; i++) {
        size_t emotion = self->linked[index][i];
        int direction = (rule->links.items[i] == LINK_KIND_U) - (rule->links.items[i] == LINK_KIND_D);
        int push = direction * emotion_extreme(&rules->emotions.items[emotion], levels[emotion]);
        if (push != 0) {
            strength = push > 0 ? strength * rules->link_factor : strength / rules->link_factor;
        }
    }
    return strength;
}

/* Whether any of them has strength. */
static bool weigh_rules(playbook_t *self, play_mode_t mode, bool fallbacks, const double *levels, double *strengths)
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

void playbook_weigh(playbook_t *self, const outlook_t *outlook, const double *levels, double *strengths)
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

double playbook_range(playbook_t *self, size_t contagion_rule)
{
    return sheet_value(self->sheet, self->first_range + contagion_rule);
}
