/* A league file, and the matches that it calls for. Each line of a second file is the end of a stored result. */
#include "harness.h"

#include "experiments/tournament/report.h"
#include "experiments/tournament/summary.h"
#include "launch/cli/versions.h"

#include <string.h>

enum { MOST_MATCHES = 40 };

static bytes_t results;
static const char *fingerprints[MOST_MATCHES];
static size_t results_given;

static void check_match(const league_t *league, size_t index)
{
    match_t match = league_match(league, index);
    fuzz_require(match.entrants[0] != match.entrants[1] && match.entrants[0] < league->entrant_count &&
                     match.entrants[1] < league->entrant_count,
                 &(problem_t){"a match is not between two of the entrants"});
}

static void check_file_name(const league_t *league, size_t index)
{
    const char *name = league->entrants[index].file_name;
    bool is_safe = name[0] && name[0] != '.' && !strchr(name, '/') && strlen(name) <= 255;
    for (size_t i = 0; i < index; i++) {
        is_safe = is_safe && strcmp(name, league->entrants[i].file_name) != 0;
    }
    fuzz_require(is_safe, &(problem_t){"an entrant's name makes no file of its own"});
}

static bool give_result(const char *name, buffer_t *out)
{
    (void)name;
    buffer_format(out, "{\"version\":%d,\"fingerprint\":\"%s\",", TOURNAMENT_RESULTS_VERSION,
                  fingerprints[results_given]);
    fuzz_add_line(out, results, results_given++);
    return true;
}

/* So no file that a result names is opened. */
static bool is_installed(const char *path)
{
    (void)path;
    return true;
}

static void conclude(arena_t *arena, const league_t *league)
{
    lineup_t lineup = {league, &(out_folder_t){"tournament", "out", "out"}, .scoring.entries = {"red", "blue"},
                       .entrants = ARENA_NEW(arena, lined_up_t, league->entrant_count), .digests = {is_installed}};
    for (size_t i = 0; i < league->entrant_count; i++) {
        lineup.entrants[i] = (lined_up_t){.files = "", .scenarios = {"", ""}};
    }
    for (size_t i = 0; i < league->match_count; i++) {
        fingerprints[i] = lineup_fingerprint(&lineup, arena, league_match(league, i));
    }
    results_given = 0;
    fuzz_give_file = give_result;
    standings_t standings = standings_load(arena, &lineup);
    fuzz_give_file = NULL;
    buffer_t page = {0}, terminal = {0};
    tournament_report(&page, &standings);
    value_t summary = tournament_summary(arena, &standings, 0);
    tournament_present(&terminal, &summary);
    fuzz_require_harmless(&terminal, &page);
    buffer_release(&page);
    buffer_release(&terminal);
    file_digests_release(&lineup.digests);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    league_t league;
    bytes_t saved = {(const char *)data, size};
    bool has_results = fuzz_split(&saved, &results);
    if (league_read(&arena, saved, "league.yaml", &league, &(problem_t){{0}})) {
        for (size_t i = 0; i < league.entrant_count; i++) {
            check_file_name(&league, i);
            check_match(&league, i * size % league.match_count);
        }
        check_match(&league, league.match_count - 1);
        if (has_results && league.match_count <= MOST_MATCHES) {
            conclude(&arena, &league);
        }
    }
    arena_release(&arena);
    return 0;
}
