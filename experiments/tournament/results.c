#include "experiments/tournament/results.h"

#include "common/file.h"
#include "experiments/batch/installed.h"
#include "experiments/batch/json_file.h"
#include "experiments/tournament/folder_digest.h"
#include "launch/cli/versions.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST "tournament.json"

int results_claim(const lineup_t *lineup, call_t *call)
{
    const out_folder_t *out = lineup->out;
    int status =
        out_folder_claim(out, call, (const char *[]){RESULTS_REPORT, "results", "matches", "logs", "slurm", NULL});
    if (status != EXIT_DONE) {
        return status;
    }
    const char *path = out_folder_file(out, call->arena, MANIFEST);
    if (!out_folder_holds(out, call->arena, MANIFEST) &&
        !json_file_write(path, league_manifest_content(&(league_manifest_t){TOURNAMENT_RESULTS_VERSION}),
                         call->problem)) {
        return EXIT_FAILED;
    }
    if (!json_file_read(call->arena, path, LEAGUE_MANIFEST_TYPE, TOURNAMENT_RESULTS_VERSION, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    folder_make(out_folder_file(out, call->arena, "results"), 0777);
    return EXIT_DONE;
}

const char *results_match_file(const league_t *league, arena_t *arena, match_t match, const char *extension)
{
    return arena_format(arena, "matches/%s/%s/%" PRId64 ".%s", league_entrant_in(league, match, 0)->file_name,
                        league_entrant_in(league, match, 1)->file_name, match.seed, extension);
}

const char *results_entrant_log(const lineup_t *lineup, arena_t *arena, match_t match, size_t side)
{
    return arena_format(
        arena, "logs/%s/%s/%s-%" PRId64 ".log", league_entrant_in(lineup->league, match, side)->file_name,
        league_entrant_in(lineup->league, match, 1 - side)->file_name, lineup->scoring.entries[side], match.seed);
}

/* The name holds no number of a match, since another entrant changes those. */
static const char *result_path(const lineup_t *lineup, arena_t *arena, size_t index)
{
    const char *name = results_match_file(lineup->league, arena, league_match(lineup->league, index), "");
    return arena_format(arena, "%s/results/%s.json", lineup->out->path, text_digest(arena, name));
}

static const league_result_t *unplayed(const lineup_t *lineup, arena_t *arena, match_t match)
{
    const char *first = lineup->entrants[match.entrants[0]].cannot_start;
    const char *second = lineup->entrants[match.entrants[1]].cannot_start;
    if (!first && !second) {
        return NULL;
    }
    league_result_t *result = ARENA_NEW(arena, league_result_t, 1);
    *result =
        (league_result_t){.first = {.won = !first, .forfeit = first}, .second = {.won = !second, .forfeit = second}};
    return result;
}

static bool has_same_sources(lineup_t *lineup, arena_t *arena, const league_result_t *result)
{
    path_bases_t bases = installed_bases(arena);
    bool same = true;
    for (size_t i = 0; same && i < result->sources.count; i++) {
        const league_source_t *source = &result->sources.items[i];
        same =
            strcmp(file_digests_look(&lineup->digests, path_expand(&bases, source->file))->digest, source->digest) == 0;
    }
    return same;
}

const league_result_t *results_load(lineup_t *lineup, arena_t *arena, size_t match)
{
    match_t played = league_match(lineup->league, match);
    const league_result_t *result = unplayed(lineup, arena, played);
    if (result) {
        return result;
    }
    result = json_file_read(arena, result_path(lineup, arena, match), LEAGUE_RESULT_TYPE, TOURNAMENT_RESULTS_VERSION,
                            &(problem_t){{0}});
    return result && strcmp(result->fingerprint, lineup_fingerprint(lineup, arena, played)) == 0 &&
                   has_same_sources(lineup, arena, result)
               ? result
               : NULL;
}

bool results_has_file(const lineup_t *lineup, size_t match)
{
    arena_t arena = {0};
    bool exists = access(result_path(lineup, &arena, match), F_OK) == 0;
    arena_release(&arena);
    return exists;
}

/* A file that a command merely names, and that changed during the match, is taken for its output. */
const char *results_list_sources(lineup_t *lineup, arena_t *arena, loaded_t files, double began_at,
                                 league_result_t *out)
{
    path_bases_t bases = installed_bases(arena);
    out->sources.items = ARENA_NEW(arena, league_source_t, files.count);
    for (size_t i = 0; i < files.count; i++) {
        const loaded_file_t *file = &files.items[i];
        const file_state_t *state =
            installed_by_package(file->path) ? NULL : file_digests_look(&lineup->digests, file->path);
        bool is_steady = state && state->alike_since < began_at;
        if (state && file->is_code && !is_steady) {
            return file->path;
        }
        if (is_steady && state->digest[0]) {
            out->sources.items[out->sources.count++] =
                (league_source_t){path_shorten(&bases, file->path), arena_string(arena, state->digest)};
        }
    }
    return NULL;
}

bool results_save(const lineup_t *lineup, size_t match, league_result_t result, problem_t *problem)
{
    arena_t arena = {0};
    result.version = TOURNAMENT_RESULTS_VERSION;
    result.fingerprint = lineup_fingerprint(lineup, &arena, league_match(lineup->league, match));
    bool saved = json_file_write(result_path(lineup, &arena, match), league_result_content(&result), problem);
    arena_release(&arena);
    return saved;
}

static bool has_succeeded(void *lineup, arena_t *scratch, size_t match)
{
    const league_result_t *result = results_load(lineup, scratch, match);
    return result && !result->error;
}

runs_t results_pending(lineup_t *lineup, arena_t *arena)
{
    return runs_pending(arena, lineup->league->match_count, has_succeeded, lineup);
}

void results_forget(const lineup_t *lineup, runs_t matches)
{
    arena_t arena = {0};
    unlink(out_folder_file(lineup->out, &arena, RESULTS_REPORT));
    for (size_t i = 0; i < matches.count; i++) {
        unlink(result_path(lineup, &arena, matches.items[i]));
        arena_reset(&arena);
    }
    arena_release(&arena);
}
