#include "common/parse.h"

#include <ctype.h>
#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <muster/text.h>
#include <string.h>

static const char *const given_names[CELL_OWN_VARIABLES] = {
    "cue",           "opponent",    "strokes",      "stopped",         "hit_red",       "hit_opponent", "red_time",
    "opponent_time", "cue_potted",  "red_potted",   "opponent_potted", "opponent_down", "cushions",     "bumpers",
    "turn",          "white_total", "yellow_total", "break",           "best_break"};

void settings_error_write(settings_error_t *self, const char *path, const char *format, ...)
{
    buffer_t cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&cause, format, arguments);
    va_end(arguments);
    problem_write(&self->path, "%s", path);
    problem_write(&self->cause, "%s", buffer_text(&cause));
    buffer_release(&cause);
}

span_t span_of(const char *text)
{
    return (span_t){text, text + strlen(text)};
}

span_t span_trim(span_t self)
{
    while (self.start < self.end && isspace((unsigned char)*self.start)) {
        self.start++;
    }
    while (self.start < self.end && isspace((unsigned char)self.end[-1])) {
        self.end--;
    }
    return self;
}

span_t span_take(span_t *rest, char separator)
{
    span_t part = {rest->start, rest->start};
    for (int depth = 0; part.end < rest->end && (depth > 0 || *part.end != separator); part.end++) {
        depth += (*part.end == '(') - (*part.end == ')');
    }
    rest->start = part.end < rest->end ? part.end + 1 : NULL;
    return span_trim(part);
}

static size_t add_cell(rulebook_t *self, sheet_cell_t cell)
{
    self->cells = alloc_resize(self->cells, self->cell_count + 1, sizeof *self->cells);
    self->cells[self->cell_count] = cell;
    return self->cell_count++;
}

size_t parse_expression(rulebook_t *self, clause_t *clause, const char *name, span_t part)
{
    const char *text = arena_copy(&self->arena, part.start, (size_t)(part.end - part.start));
    size_t cell =
        add_cell(self, (sheet_cell_t){.name = name, .text = text, .indent = (size_t)(part.start - clause->text)});
    clause->first_cell = cell - clause->cell_count++;
    return cell;
}

size_t parse_list(rulebook_t *self, clause_t *clause, span_t list)
{
    size_t count = 0;
    for (list = span_trim(list); list.start && (count > 0 || list.start < list.end); count++) {
        parse_expression(self, clause, NULL, span_take(&list, ','));
    }
    return count;
}

static bool spell_scalar(buffer_t *out, const value_t *value)
{
    if (value->kind == VALUE_STRING) {
        buffer_add(out, value->text);
    } else if (value->kind == VALUE_BOOL) {
        buffer_add(out, value->boolean ? "1" : "0");
    } else if (value->kind == VALUE_INT || value->kind == VALUE_REAL) {
        text_add_real(out, value_real_or(value, 0));
    } else {
        return false;
    }
    return true;
}

/* YAML has already made numbers and lists of some texts. */
static bool spell(buffer_t *out, const value_t *value)
{
    if (value->kind != VALUE_LIST) {
        return spell_scalar(out, value);
    }
    bool is_flat = true;
    buffer_add(out, "[");
    for (size_t i = 0; is_flat && i < value->count; i++) {
        buffer_add(out, i ? ", " : "");
        is_flat = spell_scalar(out, &value->items[i]);
    }
    buffer_add(out, "]");
    return is_flat;
}

static bool add_clause(rulebook_t *self, clauses_t *clauses, clause_t clause, const value_t *value,
                       settings_error_t *error)
{
    buffer_t text = {0};
    bool is_text = spell(&text, value);
    clause.text = arena_string(&self->arena, buffer_text(&text));
    buffer_release(&text);
    clauses->items[clauses->count++] = clause;
    if (strlen(clause.text) > FORMULA_MAX_BYTES) {
        return settings_error_set(error, clause.path, "a text has at most %d bytes", FORMULA_MAX_BYTES);
    }
    return is_text ||
           settings_error_set(error, clause.path, "expected an expression; put one with \": \" in it in quotes");
}

static bool add_clauses(rulebook_t *self, clauses_t *clauses, const char *section, const char *const *names,
                        const value_t *values, size_t count, settings_error_t *error)
{
    clauses->items = ARENA_NEW(&self->arena, clause_t, count);
    for (size_t i = 0; i < count; i++) {
        clause_t clause = {.path = arena_format(&self->arena, "settings.%s.%s", section, names[i]), .name = names[i]};
        if (values[i].kind != VALUE_NIL && !add_clause(self, clauses, clause, &values[i], error)) {
            return false;
        }
    }
    return true;
}
#define ADD_SECTION(self, section, error) \
    add_clauses((self), &(self)->section, #section, (self)->settings->section.names, (self)->settings->section.items, \
                (self)->settings->section.count, (error))

static bool add_balls(rulebook_t *self, settings_error_t *error)
{
    const ball_set_t *set = &self->settings->balls;
    const ball_settings_t *balls[SHOT_BALLS] = {&set->white, &set->yellow, &set->red};
    self->starts.items = ARENA_NEW(&self->arena, clause_t, SHOT_BALLS);
    self->colours.items = ARENA_NEW(&self->arena, clause_t, SHOT_BALLS);
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        clause_t start = {.path = arena_format(&self->arena, "settings.balls.%s.at", ball_name(i))};
        clause_t colour = {.path = arena_format(&self->arena, "settings.balls.%s.colour", ball_name(i))};
        if (!add_clause(self, &self->starts, start, &balls[i]->at, error) ||
            !add_clause(self, &self->colours, colour, &balls[i]->colour, error)) {
            return false;
        }
    }
    return true;
}

static bool find_privilege(const char *word, privilege_t *out, problem_t *problem)
{
    suggestion_t meant = {.word = word};
    for (size_t i = 0; i < PRIVILEGE_TYPE->count; i++) {
        if (strcasecmp(PRIVILEGE_TYPE->words[i], word) == 0) {
            *out = (privilege_t)i;
            return true;
        }
        suggestion_offer(&meant, PRIVILEGE_TYPE->words[i]);
    }
    return problem_set(problem, "unknown privilege \"%s\"%s; there are cue_moving and move_table", word,
                       suggestion_hint(&meant));
}

static bool add_grant(rulebook_t *self, const char *agent, const char *word, const value_t *condition,
                      settings_error_t *error)
{
    clause_t clause = {.path = arena_format(&self->arena, "settings.privileges.%s.%s", agent, word), .name = word};
    grant_t grant = {.agent = agent};
    problem_t cause;
    if (!find_privilege(word, &grant.privilege, &cause)) {
        return settings_error_set(error, clause.path, "%s", cause.text);
    }
    bool has_ball = false;
    for (size_t ball = BALL_WHITE; ball <= BALL_YELLOW; ball++) {
        if (strcasecmp(agent, ball_name(ball)) == 0) {
            has_ball = true;
            grant.agent = ball_name(ball);
        }
    }
    if (grant.privilege == PRIVILEGE_CUE_MOVING && !has_ball) {
        return settings_error_set(error, clause.path, "only white and yellow have a ball to strike");
    }
    for (size_t i = 0; i < self->privileges.count; i++) {
        if (strcmp(self->grants[i].agent, grant.agent) == 0 && self->grants[i].privilege == grant.privilege) {
            return settings_error_set(error, clause.path, "this privilege is given twice");
        }
    }
    self->grants[self->privileges.count] = grant;
    if (!add_clause(self, &self->privileges, clause, condition, error)) {
        return false;
    }
    clause_t *added = &self->privileges.items[self->privileges.count - 1];
    parse_expression(self, added, NULL, span_of(added->text));
    return true;
}

static bool parse_privileges(rulebook_t *self, settings_error_t *error)
{
    size_t agent_count = self->settings->privileges.count;
    self->privileges.items = ARENA_NEW(&self->arena, clause_t, agent_count * PRIVILEGE_TYPE->count);
    self->grants = ARENA_NEW(&self->arena, grant_t, agent_count * PRIVILEGE_TYPE->count);
    for (size_t i = 0; i < agent_count; i++) {
        const char *agent = self->settings->privileges.names[i];
        const value_t *granted = &self->settings->privileges.items[i];
        if (granted->kind != VALUE_MAP && granted->kind != VALUE_NIL) {
            return settings_error_set(error, arena_format(&self->arena, "settings.privileges.%s", agent),
                                      "expected a map from privileges to conditions, such as {cue_moving: true}");
        }
        for (size_t j = 0; granted->kind == VALUE_MAP && j < granted->count; j++) {
            const value_t *condition = value_at(granted, j);
            if (condition->kind != VALUE_NIL && !add_grant(self, agent, value_key_at(granted, j), condition, error)) {
                return false;
            }
        }
    }
    return true;
}

static void parse_given(rulebook_t *self)
{
    const billiards_settings_t *settings = self->settings;
    for (size_t i = 0; i < CELL_OWN_VARIABLES; i++) {
        add_cell(self, (sheet_cell_t){.name = given_names[i], .is_input = true});
    }
    for (size_t i = 0; i < settings->variables.count; i++) {
        add_cell(self, (sheet_cell_t){.name = settings->variables.items[i], .is_input = true});
    }
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        add_cell(self, (sheet_cell_t){.name = ball_name(i), .value = (double)i});
    }
    add_cell(self, (sheet_cell_t){.name = "modern", .value = settings->rules == RULE_SET_MODERN});
}

static void parse_definitions(rulebook_t *self, clauses_t *clauses)
{
    for (size_t i = 0; i < clauses->count; i++) {
        parse_expression(self, &clauses->items[i], clauses->items[i].name, span_of(clauses->items[i].text));
    }
}

static bool parse_tuple(rulebook_t *self, clause_t *clause, size_t size, const char *form, settings_error_t *error)
{
    span_t list = span_trim(span_of(clause->text));
    if (*list.start == '[' && list.end[-1] == ']') {
        list = (span_t){list.start + 1, list.end - 1};
    }
    return parse_list(self, clause, list) == size || settings_error_set(error, clause->path, "expected %s", form);
}

/* A spot's name stands for its number, in the cell after its coordinates. */
static bool parse_places(rulebook_t *self, settings_error_t *error)
{
    for (size_t i = 0; i < self->spots.count; i++) {
        clause_t *spot = &self->spots.items[i];
        if (!parse_tuple(self, spot, 2, "[x, y]", error)) {
            return false;
        }
        add_cell(self, (sheet_cell_t){.name = spot->name, .value = (double)i});
        spot->cell_count++;
    }
    for (size_t i = 0; i < self->bumpers.count; i++) {
        if (!parse_tuple(self, &self->bumpers.items[i], 3, "[x, y, radius]", error)) {
            return false;
        }
    }
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        clause_t *start = &self->starts.items[i];
        if (!formula_allows_name(start->text) && !parse_tuple(self, start, 2, "a spot's name or [x, y]", error)) {
            return false;
        }
    }
    return true;
}

bool parse_settings(rulebook_t *self, settings_error_t *error)
{
    if (!ADD_SECTION(self, table, error) || !ADD_SECTION(self, spots, error) || !ADD_SECTION(self, bumpers, error) ||
        !ADD_SECTION(self, scoring, error) || !ADD_SECTION(self, protocol, error) || !add_balls(self, error)) {
        return false;
    }
    parse_given(self);
    parse_definitions(self, &self->table);
    parse_definitions(self, &self->colours);
    parse_definitions(self, &self->scoring);
    return parse_places(self, error) && parse_privileges(self, error);
}
