/* A league file, and the matches that it calls for. */
#include "harness.h"

#include "experiments/tournament/league.h"

#include <string.h>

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    league_t league;
    if (league_read(&arena, (bytes_t){(const char *)data, size}, "league.yaml", &league, &(problem_t){{0}})) {
        for (size_t i = 0; i < league.entrant_count; i++) {
            check_file_name(&league, i);
            check_match(&league, i * size % league.match_count);
        }
        check_match(&league, league.match_count - 1);
    }
    arena_release(&arena);
    return 0;
}
