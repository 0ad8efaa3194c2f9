#include "experiments/tournament/play.h"

#include "common/file.h"
#include "experiments/batch/run_output.h"
#include "experiments/tournament/verdict.h"
#include "launch/cli/present.h"
#include "launch/supervisor/logs.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define LOADED_LOG "loaded"

/* Of each log, the end is kept. */
enum { MAX_AGENT_LOG_BYTES = 64 << 10, MAX_LOGGED_AGENTS = 256 };

/* What a tournament keeps for the match of an attempt. */
typedef struct {
    double began_at;
    league_result_t result;
} own_t;

/* Makes its folder too. */
static const char *place_for(const lineup_t *lineup, arena_t *arena, const char *name)
{
    const char *path = out_folder_file(lineup->out, arena, name);
    folder_make(path_folder(arena, path), 0777);
    return path;
}

static int begin(void *context, attempt_t *attempt, problem_t *problem, spawn_t *out)
{
    const lineup_t *lineup = context;
    arena_t *arena = &attempt->arena;
    match_t match = league_match(lineup->league, attempt->run);
    const char **variables = loaded_begin(arena, path_join(arena, attempt->folder, LOADED_LOG), problem);
    if (!variables) {
        return EXIT_FAILED;
    }
    variables[command_count_words(variables)] = attempt->variable;
    const char *trace = place_for(lineup, arena, results_match_file(lineup->league, arena, match, "trace"));
    unlink(trace);
    size_t count = command_count_words(attempt->flags);
    const char **flags = arena_extend(arena, attempt->flags, count + 1, sizeof *flags);
    flags[count] = arena_format(arena, "--record=%s", trace);
    variant_t variant = lineup_variant(lineup, arena, match);
    *out = (spawn_t){.words = variant_command(&variant, arena, flags), .variables = variables};
    ((own_t *)attempt->own)->began_at = program_clock();
    return EXIT_DONE;
}

/* False if the agent has no log. */
static bool add_log(buffer_t *out, attempt_t *attempt, const char *agent)
{
    buffer_t log = {0};
    bool exists = logs_read_agent(attempt->logs, agent, &log);
    const char *prefix = arena_format(&attempt->arena, "%s | ", agent);
    size_t cut = log.size > MAX_AGENT_LOG_BYTES ? log.size - MAX_AGENT_LOG_BYTES : 0;
    if (cut > 0) {
        buffer_format(out, "muster: only the last %d KiB of the log of %s are kept\n", MAX_AGENT_LOG_BYTES >> 10,
                      agent);
    }
    present_log(out, (bytes_t){buffer_text(&log) + cut, log.size - cut}, prefix);
    buffer_release(&log);
    return exists;
}

/* Those of the entries of one side, or of NO_SIDE. */
static void add_logs(buffer_t *out, const lineup_t *lineup, attempt_t *attempt, size_t side)
{
    const link_prepared_t *start = lineup->plain.run;
    for (const link_planned_entry_t *entry = start->entries.items; entry < start->entries.items + start->entries.count;
         entry++) {
        if (scoring_side_of(&lineup->scoring, entry->name) != side) {
            continue;
        }
        bool goes_on = strcmp(entry->agent, entry->name) != 0;
        if (!goes_on) {
            add_log(out, attempt, entry->name);
        }
        for (int64_t i = 1; goes_on && i <= MAX_LOGGED_AGENTS; i++) {
            goes_on = add_log(out, attempt, arena_format(&attempt->arena, "%s-%" PRId64, entry->name, i)) ||
                      i < entry->agents || entry->may_spawn;
        }
    }
}

/* An entrant's log holds nothing of its opponent's, so that it can be handed out. */
static bool write_logs(const lineup_t *lineup, attempt_t *attempt, const league_result_t *result, problem_t *problem)
{
    arena_t *arena = &attempt->arena;
    match_t match = league_match(lineup->league, attempt->run);
    const league_side_t sides[] = {result->first, result->second, {0}};
    bool written = true;
    for (size_t side = 0; written && side <= NO_SIDE; side++) {
        buffer_t log = {0};
        if (side == NO_SIDE) {
            buffer_append(&log, attempt->written.data, attempt->written.size);
        }
        add_logs(&log, lineup, attempt, side);
        if (sides[side].warning) {
            present_log(&log, bytes_of_string(sides[side].warning), "muster: ");
        }
        if (sides[side].forfeit) {
            present_log(&log, bytes_of_string(sides[side].forfeit), "muster: forfeited ");
        }
        const char *name = side == NO_SIDE ? results_match_file(lineup->league, arena, match, "log")
                                           : results_entrant_log(lineup, arena, match, side);
        written = file_replace(place_for(lineup, arena, name), buffer_bytes(&log), FILE_SCRATCH, problem);
        buffer_release(&log);
    }
    return written;
}

/* Returns GOING_ON if a file changed under the match. */
static int list_sources(lineup_t *lineup, attempt_t *attempt, call_t *call)
{
    own_t *own = attempt->own;
    loaded_t files = lineup->files;
    loaded_t absent;
    if (!loaded_finish(call->arena, path_join(call->arena, attempt->folder, LOADED_LOG), &files, &absent,
                       call->problem)) {
        return EXIT_FAILED;
    }
    const char *unsteady = results_list_sources(lineup, call->arena, files, own->began_at, &own->result);
    if (unsteady) {
        problem_t why; /* which keeps the path printable */
        problem_write(&why, "%s changed while the match was using it", unsteady);
        own->result = (league_result_t){.error = arena_string(call->arena, why.text)};
    }
    return unsteady && attempt->tries < POOL_MAX_TRIES ? GOING_ON : EXIT_DONE;
}

static int end(void *context, attempt_t *attempt, int wait_status, problem_t *problem)
{
    lineup_t *lineup = context;
    league_result_t *result = &((own_t *)attempt->own)->result;
    call_t call = {.arena = &attempt->arena, .problem = problem};
    const char *written = attempt_output(attempt);
    const link_summary_t *summary = run_output_summary(call.arena, written);
    *result = verdict_of(call.arena, &lineup->scoring, summary, wait_status, written);
    int status = lineup_check_unchanged(lineup, &call, league_match(lineup->league, attempt->run));
    if (status == EXIT_DONE && !result->error) {
        status = list_sources(lineup, attempt, &call);
    }
    attempt->error = result->error;
    if (status != EXIT_DONE) {
        return status;
    }
    return write_logs(lineup, attempt, result, problem) ? EXIT_DONE : EXIT_FAILED;
}

static bool keep(void *lineup, attempt_t *attempt, problem_t *problem)
{
    return results_save(lineup, attempt->run, ((own_t *)attempt->own)->result, problem);
}

static const char *describe(void *context, arena_t *arena, size_t match)
{
    const league_t *league = ((const lineup_t *)context)->league;
    return league_describe(league, arena, league_match(league, match));
}

int play_matches(call_t *call, lineup_t *lineup, runs_t matches, size_t jobs, const char *tag)
{
    return pool_run(call, &(batch_t){.kind = "tournament",
                                     .runs = matches,
                                     .total = lineup->league->match_count,
                                     .jobs = jobs,
                                     .tag = tag,
                                     .context = lineup,
                                     .own_size = sizeof(own_t),
                                     .begin = begin,
                                     .end = end,
                                     .keep = keep,
                                     .describe = describe});
}
