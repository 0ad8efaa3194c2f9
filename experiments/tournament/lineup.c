#include "experiments/tournament/lineup.h"

#include "common/file.h"
#include "experiments/batch/settings.h"
#include "experiments/tournament/folder_digest.h"
#include "launch/cli/prepared.h"
#include "launch/cli/programs.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

int64_t lineup_ticks(const lineup_t *self)
{
    return self->league->written->has_ticks ? self->league->written->ticks : LINEUP_USUAL_TICKS;
}

static variant_t plain_variant(const lineup_t *self, arena_t *arena)
{
    const league_spec_t *written = self->league->written;
    return (variant_t){.scenario = written->scenario,
                       .origin = value_get(&self->league->source, "scenario"),
                       .fixed = settings_in_order(arena, &written->set),
                       .varied = value_map(NULL, 0),
                       .seed = 1, /* so that more seeds, or others, leave the fingerprints as they are */
                       .ticks = lineup_ticks(self),
                       .in_process = written->in_process};
}

static void set_key(const lineup_t *self, arena_t *arena, size_t side, const char *key, value_t value, variant_t *out)
{
    out->varied =
        value_with(arena, out->varied, arena_format(arena, "agents.%s.%s", self->scoring.entries[side], key), value);
}

static value_t match_rules(const lineup_t *self, arena_t *arena)
{
    value_t *sides = ARENA_NEW(arena, value_t, 2);
    sides[0] = value_string(self->scoring.entries[0]);
    sides[1] = value_string(self->scoring.entries[1]);
    value_t rules = value_with(arena, value_map(NULL, 0), "sides", value_list(sides, 2));
    return value_with(arena, rules, "mail_between_sides", value_bool(self->league->written->mail_between_sides));
}

static void enter(const lineup_t *self, arena_t *arena, size_t index, size_t side, variant_t *out)
{
    const entrant_t *entrant = &self->league->entrants[index];
    out->varied = value_with(arena, out->varied, "match", match_rules(self, arena));
    if (entrant->written->has_settings) {
        set_key(self, arena, side, "settings", *value_get(&entrant->source, "settings"), out);
    }
    if (entrant->folder) {
        set_key(self, arena, side, "command", *value_get(&entrant->source, "command"), out);
        set_key(self, arena, side, "folder", value_string(self->entrants[index].folder), out);
        set_key(self, arena, side, "sandbox", value_bool(true), out);
        set_key(self, arena, side, "budget", *value_get(&self->league->source, "budget"), out);
    }
}

/* The league may lie in a folder of the system, which a sandbox shows. */
static value_t hidden_from(const lineup_t *self, arena_t *arena, size_t index)
{
    value_t *paths = ARENA_NEW(arena, value_t, self->league->entrant_count + 1);
    size_t count = 0;
    paths[count++] = value_string(self->out->path);
    for (size_t i = 0; i < self->league->entrant_count; i++) {
        const char *folder = self->entrants[i].folder;
        if (folder && strcmp(folder, self->entrants[index].folder) != 0) {
            paths[count++] = value_string(folder);
        }
    }
    return value_list(paths, count);
}

variant_t lineup_variant(const lineup_t *self, arena_t *arena, match_t match)
{
    variant_t variant = plain_variant(self, arena);
    variant.seed = match.seed;
    if (match.seed > UINT32_MAX || match.seed < INT32_MIN) { /* a smaller one can be found by trying */
        variant.varied = value_with(arena, variant.varied, "secret_seed", value_bool(true));
    }
    for (size_t side = 0; side < 2; side++) {
        size_t index = match.entrants[side];
        enter(self, arena, index, side, &variant);
        if (self->entrants[index].folder) {
            set_key(self, arena, side, "hide", hidden_from(self, arena, index), &variant);
        }
    }
    return variant;
}

const char *lineup_fingerprint(const lineup_t *self, arena_t *arena, match_t match)
{
    const lined_up_t *first = &self->entrants[match.entrants[0]];
    const lined_up_t *second = &self->entrants[match.entrants[1]];
    return text_digest(arena,
                       arena_format(arena, MUSTER_VERSION " %" PRId64 " %" PRId64 " %s %s %s %s %s %s", match.seed,
                                    lineup_ticks(self), self->scoring.entries[0], first->scenarios[0], first->files,
                                    self->scoring.entries[1], second->scenarios[1], second->files));
}

static bool find_folder(lineup_t *self, call_t *call, size_t index)
{
    const entrant_t *entrant = &self->league->entrants[index];
    const char *real = entrant->folder ? path_real(call->arena, entrant->folder) : NULL;
    self->entrants[index].folder = real;
    return !entrant->folder || (real && access(path_join(call->arena, real, "."), X_OK) == 0) ||
           value_reject(entrant->key, call->problem, "cannot enter %s, the folder of %s: %s", entrant->folder,
                        entrant->name, strerror(errno));
}

/* A program that is missing from the PATH is no entrant's fault. */
static bool check_interpreter(call_t *call, const entrant_t *entrant)
{
    const char *word = entrant->folder ? entrant->written->command.items[0] : NULL;
    return !word || strchr(word, '/') || programs_locate(call->arena, word, entrant->folder, call->problem) ||
           value_blame(value_get(&entrant->source, "command"), call->problem);
}

/* An entrant can read all of its folder, and any change there has its matches played again. */
static bool check_folder(const lineup_t *self, call_t *call, size_t index)
{
    const entrant_t *entrant = &self->league->entrants[index];
    const char *folder = self->entrants[index].folder;
    const char *out = self->out->path ? path_real_so_far(call->arena, self->out->path) : NULL;
    if (folder && (!folder[1] || (out && (path_within(out, folder) || strcmp(out, folder) == 0)))) {
        return value_reject(entrant->key, call->problem,
                            "the folder of %s would hold the results; give each entrant a folder of its own",
                            entrant->name);
    }
    if (folder && out && path_within(folder, out)) {
        return value_reject(entrant->key, call->problem, "the folder of %s lies in %s; give another --out",
                            entrant->name, self->out->shown);
    }
    for (size_t i = 0; folder && i < self->league->entrant_count; i++) {
        if (self->entrants[i].folder && path_within(self->entrants[i].folder, folder)) {
            return value_reject(entrant->key, call->problem,
                                "the folder of %s holds that of %s; give each entrant a folder of its own",
                                entrant->name, self->league->entrants[i].name);
        }
    }
    return true;
}

/* Sets `files` and `cannot_start`. A program outside the folder, such as an interpreter, may differ among the nodes of
 * a cluster, and so counts only by being there. */
static void look_at_files(lineup_t *self, arena_t *arena, size_t index, lined_up_t *out)
{
    const entrant_t *entrant = &self->league->entrants[index];
    const char *folder = self->entrants[index].folder;
    problem_t cause;
    out->files = folder ? folder_digest(arena, &self->digests, folder, &cause) : "";
    if (folder &&
        (!out->files || !programs_locate(arena, entrant->written->command.items[0], entrant->folder, &cause))) {
        out->files = "";
        out->cannot_start = arena_string(arena, cause.text);
    }
}

static int check_entrant(lineup_t *self, call_t *call, size_t index)
{
    lined_up_t *own = &self->entrants[index];
    look_at_files(self, call->arena, index, own);
    arena_t arena = {0};
    int status = EXIT_DONE;
    for (size_t side = 0; status == EXIT_DONE && side < 2; side++) {
        variant_t variant = plain_variant(self, &arena);
        enter(self, &arena, index, side, &variant);
        const char *where =
            arena_format(&arena, "with %s as %s", self->league->entrants[index].name, self->scoring.entries[side]);
        prepared_variant_t prepared = {.fingerprint = ""};
        call_t brief = {.arena = &arena, .problem = call->problem};
        status = variant_prepare(&variant, &brief, "tournament", where, &prepared);
        if (status == EXIT_DONE && !own->folder && !prepared_check_programs(&arena, prepared.run, call->problem)) {
            status = EXIT_BAD_INPUT;
        }
        own->scenarios[side] = arena_string(call->arena, prepared.fingerprint);
        arena_reset(&arena);
    }
    arena_release(&arena);
    return status;
}

static int prepare_plain(const lineup_t *self, call_t *call, prepared_variant_t *out)
{
    variant_t variant = plain_variant(self, call->arena);
    variant.asks_for_score = true;
    return variant_prepare(&variant, call, "tournament", "in the league's scenario, before any entrant", out);
}

/* Those of the sides may have no program until an entrant brings one. */
static bool check_other_programs(lineup_t *self, call_t *call)
{
    link_prepared_t others = *self->plain.run;
    others.entries.items = ARENA_NEW(call->arena, link_planned_entry_t, others.entries.count);
    others.entries.count = 0;
    for (size_t i = 0; i < self->plain.run->entries.count; i++) {
        if (scoring_side_of(&self->scoring, self->plain.run->entries.items[i].name) == NO_SIDE) {
            others.entries.items[others.entries.count++] = self->plain.run->entries.items[i];
        }
    }
    self->files = loaded_before_run(call->arena, &others);
    return prepared_check_programs(call->arena, &others, call->problem);
}

int lineup_open(lineup_t *self, call_t *call, const league_t *league, const out_folder_t *out)
{
    *self = (lineup_t){league, out, .entrants = ARENA_NEW(call->arena, lined_up_t, league->entrant_count)};
    int status = prepare_plain(self, call, &self->plain);
    if (status != EXIT_DONE) {
        return status;
    }
    const link_prepared_t *start = self->plain.run;
    bool sound = scoring_read(call->arena, league, start, &self->scoring, call->problem) &&
                 check_other_programs(self, call) &&
                 (start->can_finish || league->written->has_ticks ||
                  league_reject(league, "scenario", call->problem,
                                "a game of %s has no end of its own; give the length of a match, as in \"ticks: 3000\"",
                                start->world));
    for (size_t i = 0; sound && i < league->entrant_count; i++) {
        sound = find_folder(self, call, i) && check_interpreter(call, &league->entrants[i]);
    }
    for (size_t i = 0; sound && i < league->entrant_count; i++) {
        sound = check_folder(self, call, i);
    }
    status = sound ? EXIT_DONE : EXIT_BAD_INPUT;
    for (size_t i = 0; status == EXIT_DONE && i < league->entrant_count; i++) {
        status = check_entrant(self, call, i);
    }
    return status;
}

static int refuse(call_t *call, const char *changed)
{
    return call_fail(call, EXIT_FAILED,
                     "%s has changed during the tournament; the same command goes on with it as it is now", changed);
}

int lineup_check_unchanged(lineup_t *self, call_t *call, match_t match)
{
    for (size_t side = 0; side < 2; side++) {
        lined_up_t now = {0};
        look_at_files(self, call->arena, match.entrants[side], &now);
        if (strcmp(now.files, self->entrants[match.entrants[side]].files) != 0) {
            return refuse(call, arena_format(call->arena, "the folder of %s",
                                             league_entrant_in(self->league, match, side)->name));
        }
    }
    prepared_variant_t now;
    int status = prepare_plain(self, call, &now);
    return status == EXIT_DONE && strcmp(now.fingerprint, self->plain.fingerprint) != 0 ? refuse(call, "the scenario")
                                                                                        : status;
}

void lineup_release(lineup_t *self)
{
    file_digests_release(&self->digests);
}
