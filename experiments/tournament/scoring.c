#include "experiments/tournament/scoring.h"

#include <math.h>
#include <muster/suggestion.h>
#include <string.h>

#define USUAL_SCORE "score.*"

static const value_t *entry_called(const scoring_t *self, const char *name)
{
    return value_get(value_get(&self->start->scenario, "agents"), name);
}

static const char *team_of(const scoring_t *self, const char *entry)
{
    return value_text_or(value_get(entry_called(self, entry), "team"), "");
}

/* Whether `name` is the entry's own, or NAME-N. An entry of that very name comes first. */
static bool is_of_entry(const scoring_t *self, const char *entry, const char *name)
{
    size_t length = strlen(entry);
    if (entry_called(self, name) || strncmp(name, entry, length) != 0) {
        return strcmp(name, entry) == 0;
    }
    return name[length] == '-' && name[length + 1] && !name[length + 1 + strspn(name + length + 1, "0123456789")];
}

size_t scoring_side_of(const scoring_t *self, const char *agent)
{
    size_t side = 0;
    while (side < NO_SIDE && !is_of_entry(self, self->entries[side], agent)) {
        side++;
    }
    return side;
}

/* NaN unless the whole path leads to a number. */
static double number_at(const value_t *metrics, const char *path)
{
    arena_t arena = {0};
    const value_t *reached = metrics;
    for (char *rest = arena_string(&arena, path); rest && reached;) {
        reached = value_get(reached, strsep(&rest, "."));
    }
    arena_release(&arena);
    return value_real_or(reached, (double)NAN);
}

/* A world may keep the score under the name of the entry, of its one agent or of its team. */
static const char *find_score(arena_t *arena, const scoring_t *self, const link_planned_entry_t *entry)
{
    const char *pattern = self->start->score ? self->start->score : USUAL_SCORE;
    const char *star = strchr(pattern, '*');
    const char *const names[] = {entry->name, entry->agents == 1 ? entry->agent : "", team_of(self, entry->name), NULL};
    for (const char *const *name = names; star && *name; name++) {
        const char *path = arena_format(arena, "%.*s%s%s", (int)(star - pattern), pattern, *name, star + 1);
        if (!isnan(number_at(&self->start->metrics, path))) {
            return path;
        }
    }
    return NULL;
}

static bool read_side(arena_t *arena, const league_t *league, size_t side, scoring_t *self, problem_t *problem)
{
    const char *name = league->written->sides.items[side];
    suggestion_t meant = {.word = name};
    const char *all = "";
    for (size_t i = 0; i < self->start->entries.count; i++) {
        const link_planned_entry_t *entry = &self->start->entries.items[i];
        if (entry->is_expected || !entry_called(self, entry->name)) {
            continue;
        }
        if (strcmp(entry->name, name) == 0) {
            self->entries[side] = entry->name;
            self->scores[side] = find_score(arena, self, entry);
            return true;
        }
        suggestion_offer(&meant, entry->name);
        all = arena_format(arena, "%s%s%s", all, all[0] ? ", " : "; its entries are ", entry->name);
    }
    return league_reject(league, "sides", problem, "sides: the scenario has no agents of an entry \"%s\"%s%s", name,
                         suggestion_hint(&meant), all);
}

static bool check_programs(const scoring_t *self, const league_t *league, problem_t *problem)
{
    const value_t *programs = value_get(&self->start->scenario, "programs");
    for (size_t i = 0; programs && i < programs->count; i++) {
        if (scoring_side_of(self, value_key_at(programs, i)) != NO_SIDE) {
            return league_reject(league, "sides", problem, "sides: no entrant can play %s, which is among \"programs\"",
                                 value_key_at(programs, i));
        }
    }
    return true;
}

bool scoring_read(arena_t *arena, const league_t *league, const link_prepared_t *start, scoring_t *out,
                  problem_t *problem)
{
    *out = (scoring_t){start};
    if (!read_side(arena, league, 0, out, problem) || !read_side(arena, league, 1, out, problem) ||
        !check_programs(out, league, problem)) {
        return false;
    }
    bool has_score = out->scores[0] && out->scores[1];
    if (has_score && strcmp(out->scores[0], out->scores[1]) == 0) {
        return league_reject(league, "sides", problem, "sides: %s and %s are of one team", out->entries[0],
                             out->entries[1]);
    }
    if (has_score) {
        return true;
    }
    if (out->scores[0] || out->scores[1] || start->score) {
        return league_reject(league, "sides", problem, "sides: the world keeps no score for %s",
                             out->entries[out->scores[0] != NULL]);
    }
    return value_get(&start->metrics, "winner") ||
           league_reject(league, "scenario", problem,
                         "the world %s declares no result; its metrics need a \"winner\", or a \"score\" with a number "
                         "for each of %s and %s",
                         start->world, out->entries[0], out->entries[1]);
}

static bool plays_for(const scoring_t *self, const char *entry, const char *winner)
{
    return is_of_entry(self, entry, winner) ||
           (scoring_side_of(self, winner) == NO_SIDE && strcmp(team_of(self, entry), winner) == 0);
}

static bool is_known(const scoring_t *self, const char *winner)
{
    bool known = false;
    for (size_t i = 0; !known && i < self->start->entries.count; i++) {
        known = plays_for(self, self->start->entries.items[i].name, winner);
    }
    return known;
}

bool scoring_judge(const scoring_t *self, const value_t *metrics, league_side_t sides[2], problem_t *problem)
{
    for (size_t side = 0; side < 2 && self->scores[side]; side++) {
        sides[side].score = number_at(metrics, self->scores[side]);
        sides[side].has_score = isfinite(sides[side].score);
        if (!sides[side].has_score) {
            return problem_set(problem, "the world's metric %s is no number at the end", self->scores[side]);
        }
    }
    const value_t *winner = value_get(metrics, "winner");
    const value_t *draw = value_get(metrics, "draw");
    if (!winner || winner->kind == VALUE_NIL) {
        bool is_draw = draw && draw->kind == VALUE_BOOL && draw->boolean;
        sides[0].won = !is_draw && sides[0].score > sides[1].score;
        sides[1].won = !is_draw && sides[1].score > sides[0].score;
        return true;
    }
    if (winner->kind != VALUE_STRING || winner->count == 0 || !is_known(self, winner->text)) {
        return problem_set(problem, "the world's metric \"winner\" names no agent, entry or team");
    }
    bool first = plays_for(self, self->entries[0], winner->text);
    bool second = plays_for(self, self->entries[1], winner->text);
    sides[0].won = first && !second;
    sides[1].won = second && !first;
    return true;
}
