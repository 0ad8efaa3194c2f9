#include "experiments/tournament/league.h"

#include "common/file.h"
#include "common/yaml.h"
#include "experiments/batch/settings.h"
#include "ontology/conform.h"

#include <ctype.h>
#include <inttypes.h>
#include <muster/bind.h>
#include <muster/text.h>
#include <stdlib.h>
#include <string.h>

/* Different names stay different. */
static const char *file_name_of(arena_t *arena, const char *name)
{
    const char *spelt = "";
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        bool is_plain = isalnum(*c) || *c >= 0x80 || *c == '_' || (spelt[0] && strchr(" -.", *c));
        spelt = arena_format(arena, is_plain ? "%s%c" : "%s%%%02X", spelt, *c);
    }
    return spelt;
}

static bool check_name(const value_t *key, problem_t *problem)
{
    buffer_t printable = {0};
    text_add_printable(&printable, (bytes_t){key->text, key->count});
    bool is_plain = printable.size == key->count;
    buffer_release(&printable);
    return (is_plain && key->count > 0 && key->count <= LEAGUE_MAX_NAME_BYTES) ||
           value_reject(key, problem, "an entrant's name is 1 to %d bytes of printable text", LEAGUE_MAX_NAME_BYTES);
}

static bool read_entrant(arena_t *arena, const value_t *key, const value_t *given, entrant_t *out, problem_t *problem)
{
    if (!check_name(key, problem)) {
        return false;
    }
    const char *name = key->text;
    if (given->kind == VALUE_NIL) { /* a line that was left unfinished must not enter the shipped role */
        return value_reject(key, problem, "%s needs a \"command\", or {} for the world's own role", name);
    }
    *out = (entrant_t){name, file_name_of(arena, name), .key = key};
    if (!conform(arena, LEAGUE_ENTRANT_TYPE, given, arena_format(arena, "entrants.%s", name), &out->source, problem)) {
        return false;
    }
    out->written = bind_value(arena, LEAGUE_ENTRANT_TYPE, &out->source);
    if (out->written->has_command) {
        out->folder = out->written->folder ? out->written->folder : name;
    }
    return out->folder || !out->written->folder ||
           value_reject(key, problem, "%s has a \"folder\", and needs the \"command\" to run in it", name);
}

static int compare_entrants(const void *a, const void *b)
{
    return strcasecmp(((const entrant_t *)a)->name, ((const entrant_t *)b)->name);
}

static bool read_entrants(arena_t *arena, league_t *self, problem_t *problem)
{
    const value_t *all = value_get(&self->source, "entrants");
    if (all->kind != VALUE_MAP || all->count < 2 || all->count > LEAGUE_MAX_ENTRANTS) {
        return value_reject(all, problem, "entrants: expected a map of 2 to %d entrants", LEAGUE_MAX_ENTRANTS);
    }
    self->entrant_count = all->count;
    self->entrants = ARENA_NEW(arena, entrant_t, all->count);
    for (size_t i = 0; i < all->count; i++) {
        const value_t *key = &all->items[2 * i];
        if (!read_entrant(arena, key, value_at(all, i), &self->entrants[i], problem)) {
            return false;
        }
        for (size_t j = 0; j < i; j++) {
            if (compare_entrants(&self->entrants[j], &self->entrants[i]) == 0) {
                return value_reject(key, problem, "the entrants \"%s\" and \"%s\" differ only in letter case",
                                    self->entrants[j].name, key->text);
            }
        }
    }
    qsort(self->entrants, self->entrant_count, sizeof *self->entrants, compare_entrants);
    return true;
}

static bool count_matches(league_t *self, problem_t *problem)
{
    self->match_count = self->entrant_count * (self->entrant_count - 1) * (size_t)self->written->seeds;
    return self->match_count <= LEAGUE_MAX_MATCHES ||
           league_reject(self, "seeds", problem, "that makes %zu matches, and a tournament has at most %d",
                         self->match_count, LEAGUE_MAX_MATCHES);
}

bool league_read(arena_t *arena, bytes_t saved, const char *file, league_t *out, problem_t *problem)
{
    value_t raw;
    *out = (league_t){0};
    if (!yaml_read(arena, saved, file, &raw, problem) ||
        !conform(arena, LEAGUE_SPEC_TYPE, &raw, "", &out->source, problem)) {
        return false;
    }
    out->written = bind_value(arena, LEAGUE_SPEC_TYPE, &out->source);
    out->title = out->written->title ? out->written->title : path_stem(arena, file);
    if (strcasecmp(out->written->sides.items[0], out->written->sides.items[1]) == 0) {
        return league_reject(out, "sides", problem, "sides: expected two different entries of the scenario");
    }
    return read_entrants(arena, out, problem) && count_matches(out, problem) &&
           settings_check(value_get(&out->source, "set"), problem);
}

match_t league_match(const league_t *self, size_t index)
{
    size_t opponents = self->entrant_count - 1;
    size_t pairings = self->entrant_count * opponents;
    size_t first = index % pairings / opponents;
    size_t second = index % pairings % opponents;
    return (match_t){{first, second + (second >= first)}, self->written->seed + (int64_t)(index / pairings)};
}

const char *league_describe(const league_t *self, arena_t *arena, match_t match)
{
    return arena_format(arena, "%s against %s with seed %" PRId64, league_entrant_in(self, match, 0)->name,
                        league_entrant_in(self, match, 1)->name, match.seed);
}
