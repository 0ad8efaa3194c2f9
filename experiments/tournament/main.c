/* The tournament program. Only `muster tournament` runs it, with its own words, and so do the tasks of its Slurm job.
 */
#include "common/file.h"
#include "experiments/batch/request.h"
#include "experiments/slurm/slurm.h"
#include "experiments/tournament/play.h"
#include "experiments/tournament/report.h"
#include "experiments/tournament/summary.h"
#include "experiments/tournament/usage.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/cli/sandbox.h"

#include <inttypes.h>

typedef struct {
    request_t request;
    league_t league;
    lineup_t lineup;
} work_t;

static bool read_league(call_t *call, const char *path, work_t *work)
{
    return request_read_file(&work->request, call, path) &&
           league_read(call->arena, work->request.saved, path, &work->league, call->problem);
}

static bool can_play_here(call_t *call, const league_t *league)
{
    for (size_t i = 0; i < league->entrant_count; i++) {
        if (league->entrants[i].folder) {
            return sandbox_check(call);
        }
    }
    return true;
}

static bool has_result(const void *lineup, size_t match)
{
    return results_has_file(lineup, match);
}

static slurm_job_t job_of(call_t *call, const work_t *work)
{
    return slurm_job_for(&work->request, call->arena, work->league.match_count, has_result, &work->lineup);
}

static int submit(call_t *call, const work_t *work, runs_t pending)
{
    slurm_job_t job = job_of(call, work);
    return slurm_run(call, &job, (const char *[]){programs_tournament(call->arena), NULL}, work->request.saved,
                     pending);
}

static int conclude(call_t *call, work_t *work, size_t resumed)
{
    standings_t standings = standings_load(call->arena, &work->lineup);
    if (standings.missing > 0) {
        return call_fail(call, EXIT_FAILED,
                         "%zu matches have no result for the files as they are now; the same command plays them",
                         standings.missing);
    }
    buffer_t page = {0};
    tournament_report(&page, &standings);
    if (!out_folder_write(&work->request.out, RESULTS_REPORT, &page, call->problem)) {
        return EXIT_FAILED;
    }
    value_t summary = tournament_summary(call->arena, &standings, resumed);
    int status = present_result(call, &summary, tournament_present);
    return status != EXIT_DONE || standings.failed == 0
               ? status
               : call_fail(call, EXIT_FAILED,
                           "%zu of the matches failed through no entrant's fault, so the standings are not final; see "
                           "the logs in %s/matches. The same command tries again",
                           standings.failed, work->request.out.shown);
}

static int play(call_t *call, work_t *work)
{
    int status = results_claim(&work->lineup, call);
    slurm_job_t job = job_of(call, work);
    status = status == EXIT_DONE ? slurm_await_earlier(call, &job) : status;
    if (status != EXIT_DONE) {
        return status;
    }
    runs_t pending = results_pending(&work->lineup, call->arena);
    size_t resumed = work->league.match_count - pending.count;
    if (pending.count > 0 && !call_has(call, "slurm") && !can_play_here(call, &work->league)) {
        return EXIT_BAD_INPUT;
    }
    if (pending.count > 0 && slurm_only_tests(call)) {
        return submit(call, work, pending);
    }
    if (pending.count > 0) {
        if (resumed > 0) {
            present_note("%zu of %zu matches have their result already", resumed, work->league.match_count);
        }
        results_forget(&work->lineup, pending);
        status = call_has(call, "slurm") ? submit(call, work, pending)
                                         : play_matches(call, &work->lineup, pending, work->request.jobs, job.name);
    }
    return status == EXIT_DONE ? conclude(call, work, resumed) : status;
}

static void present_size(buffer_t *out, const value_t *size)
{
    buffer_format(out, "The league is valid: %" PRId64 " entrants, %" PRId64 " matches\n", value_at(size, 0)->integer,
                  value_at(size, 1)->integer);
}

static int tell_size(call_t *call, const work_t *work)
{
    const league_t *league = &work->league;
    if (!can_play_here(call, league)) {
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < league->entrant_count; i++) {
        if (work->lineup.entrants[i].cannot_start) {
            present_note("%s would forfeit every match: %s", league->entrants[i].name,
                         work->lineup.entrants[i].cannot_start);
        }
    }
    value_t size = value_with(call->arena, (value_t){0}, "entrants", value_int((int64_t)league->entrant_count));
    size = value_with(call->arena, size, "matches", value_int((int64_t)league->match_count));
    return present_result(call, &size, present_size);
}

static int tournament(call_t *call, work_t *work)
{
    const char *path = programs_league_file(call, call->operands[0]);
    if (!path || !read_league(call, path, work) ||
        (call_has(call, "slurm") && slurm_require(call, "tournament") != EXIT_DONE) ||
        !request_enter_folder_of(call, path)) {
        return EXIT_BAD_INPUT;
    }
    int status = lineup_open(&work->lineup, call, &work->league, &work->request.out);
    if (status != EXIT_DONE) {
        return status;
    }
    return call_has(call, "check") ? tell_size(call, work) : play(call, work);
}

static int play_share(call_t *call, void *lineup, runs_t matches, size_t jobs, const char *tag)
{
    return play_matches(call, lineup, matches, jobs, tag);
}

static int slurm_task(call_t *call, work_t *work)
{
    slurm_refresh(work->request.out.path);
    int status = read_league(call, call->operands[0], work) && can_play_here(call, &work->league)
                     ? lineup_open(&work->lineup, call, &work->league, &work->request.out)
                     : EXIT_BAD_INPUT;
    slurm_job_t job = job_of(call, work);
    return status == EXIT_DONE ? slurm_task_run(call, &job, work->request.jobs, play_share, &work->lineup) : status;
}

static int run_program(call_t *call, bool is_task)
{
    work_t work = {0};
    if (!request_read_flags(&work.request, call)) {
        return EXIT_BAD_INPUT;
    }
    int status = is_task ? slurm_task(call, &work) : tournament(call, &work);
    lineup_release(&work.lineup);
    return status;
}

int main(int argc, char **argv)
{
    return slurm_main(&tournament_command, argc, argv, run_program);
}
