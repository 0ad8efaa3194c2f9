/* The study program. Only `muster study` runs it, with its own words, and so do the tasks of its Slurm job. */
#include "experiments/batch/installed.h"
#include "experiments/batch/pool.h"
#include "experiments/batch/request.h"
#include "experiments/slurm/slurm.h"
#include "experiments/study/attempt.h"
#include "experiments/study/old_results.h"
#include "experiments/study/point.h"
#include "experiments/study/report.h"
#include "experiments/study/rerun.h"
#include "experiments/study/summary.h"
#include "experiments/study/usage.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"

#include <inttypes.h>

typedef struct {
    request_t request;
    study_t study;
    design_t design;
    models_t models;
    store_t store;
    sources_t sources;
    slurm_job_t job;
    const char **fingerprints; /* by point; NULL until the points are checked */
    loaded_t *files;           /* likewise */
} work_t;

static bool read_flags(call_t *call, work_t *work)
{
    if (call_has(call, "slurm") + call_has(call, "check") + call_has(call, "rerun") > 1) {
        return problem_set(call->problem, "give only one of --slurm, --check and --rerun");
    }
    if (!request_read_flags(&work->request, call)) {
        return false;
    }
    work->store = (store_t){&work->design, work->request.out};
    work->sources = (sources_t){&work->store, call_has(call, "rerun"), {installed_by_package}};
    return true;
}

static bool read_study(call_t *call, const char *path, work_t *work)
{
    return request_read_file(&work->request, call, path) &&
           study_read(call->arena, work->request.saved, path, &work->study, call->problem) &&
           design_make(call->arena, &work->study, &work->design, call->problem);
}

static bool save(void *store, size_t run, const written_result_t *result, bytes_t log, problem_t *problem)
{
    return store_save(store, run, *result, log, problem);
}

static int run_here(call_t *call, void *context, runs_t runs, size_t jobs, const char *tag)
{
    work_t *work = context;
    attempts_t batch = {
        .sources = &work->sources, .runs = runs, .jobs = jobs, .tag = tag, .keep = save, .context = &work->store};
    return attempts_run(call, &batch);
}

static int write_results(call_t *call, const work_t *work, size_t resumed)
{
    const store_t *store = &work->store;
    table_t table = table_load(call->arena, store);
    bool is_old = store_is_old(store);
    if (table.missing > 0 && !is_old) {
        return call_fail(call, EXIT_FAILED, "%zu runs have no result; the same command does them", table.missing);
    }
    caveats_t caveats = caveats_of(call->arena, store, &table); /* while the earlier table is still there */
    buffer_t content = {0};
    table_write_csv(&table, &content);
    if (!out_folder_write(&store->out, STORE_TABLE, &content, call->problem)) {
        return EXIT_FAILED;
    }
    const finding_t *findings = findings_of(call->arena, &table, work->models);
    report_write(&content, &table, findings, &caveats, store->manifest->muster);
    if (!out_folder_write(&store->out, STORE_REPORT, &content, call->problem)) {
        return EXIT_FAILED;
    }
    value_t summary = summary_of(call->arena, store, &table, findings, &caveats, resumed);
    int status = present_result(call, &summary, summary_present);
    for (size_t i = 0; i < caveats.warning_count; i++) {
        present_note("%s", caveats.warnings[i]);
    }
    if (status != EXIT_DONE || table.failed + table.missing == 0) {
        return status;
    }
    return is_old ? call_fail(call, EXIT_FAILED,
                              "%zu of the runs failed or were never done; for all of them, give "
                              "another --out",
                              table.failed + table.missing)
                  : call_fail(call, EXIT_FAILED,
                              "%zu of the runs failed, which is no data; see %s/runs/N.log. The same command "
                              "tries again",
                              table.failed, store->out.shown);
}

static size_t count_done(const design_t *design, runs_t pending)
{
    size_t done = design->run_count;
    for (size_t i = 0; i < pending.count; i++) {
        done -= pending.items[i] < design->run_count;
    }
    return done;
}

/* Refuses to go on unless today's files are those that the stored runs were made with. */
static int check_sources(call_t *call, work_t *work, runs_t pending)
{
    const design_t *design = &work->design;
    if (pending.count == design_all_runs(design)) {
        sources_forget(&work->sources);
    }
    size_t *undone = ARENA_NEW(call->arena, size_t, design->point_count);
    for (size_t i = 0; i < pending.count && pending.items[i] < design->run_count; i++) {
        undone[design_index_of(design, pending.items[i])]++;
    }
    int status = sources_open(&work->sources, call);
    for (size_t i = 0; status == EXIT_DONE && work->files && i < design->point_count; i++) {
        sources_watch(&work->sources, work->files[i]);
        if (undone[i] < design->replications) {
            status = sources_check_planned(&work->sources, call, work->files[i]);
        }
    }
    return status;
}

static bool has_result(const void *store, size_t run)
{
    return store_has_file(store, run);
}

/* Once the folder is there, since the job's name comes from its real path. */
static const slurm_job_t *describe_job(call_t *call, work_t *work)
{
    work->job = slurm_job_for(&work->request, call->arena, design_all_runs(&work->design), has_result, &work->store);
    return &work->job;
}

static int submit(call_t *call, const work_t *work, runs_t pending)
{
    return slurm_run(call, &work->job, (const char *[]){programs_study(call->arena), NULL}, work->request.saved,
                     pending);
}

static int run_pending(call_t *call, work_t *work, runs_t pending)
{
    store_t *store = &work->store;
    size_t done = count_done(&work->design, pending);
    if (done > 0) {
        present_note("resuming: %zu of %zu runs are done", done, work->design.run_count);
    }
    store_forget(store, pending);
    if (!call_has(call, "slurm")) {
        return run_here(call, work, pending, work->request.jobs, work->job.name);
    }
    int status = submit(call, work, pending);
    int cause = sources_open(&work->sources, call); /* a task that meets an edit tells only its own log */
    return cause == EXIT_DONE ? status : cause;
}

static int run_study(call_t *call, work_t *work)
{
    store_t *store = &work->store;
    int status = store_claim(store, call, work->fingerprints);
    status = status == EXIT_DONE ? slurm_await_earlier(call, describe_job(call, work)) : status;
    if (status != EXIT_DONE) {
        return status;
    }
    runs_t pending = store_pending(store, call->arena);
    size_t resumed = count_done(&work->design, pending);
    status = check_sources(call, work, pending);
    if (status == EXIT_DONE && pending.count > 0 && !store_is_old(store)) {
        if (slurm_only_tests(call)) {
            return submit(call, work, pending);
        }
        status = run_pending(call, work, pending);
    }
    return status == EXIT_DONE ? write_results(call, work, resumed) : status;
}

static void present_size(buffer_t *out, const value_t *size)
{
    buffer_format(out, "The study is valid: %" PRId64 " points x %" PRId64 " replications = %" PRId64 " runs\n",
                  value_at(size, 0)->integer, value_at(size, 1)->integer, value_at(size, 2)->integer);
}

static int tell_size(call_t *call, const design_t *design)
{
    value_t size = value_with(call->arena, (value_t){0}, "points", value_int((int64_t)design->point_count));
    size = value_with(call->arena, size, "replications", value_int((int64_t)design->replications));
    size = value_with(call->arena, size, "runs", value_int((int64_t)design->run_count));
    return present_result(call, &size, present_size);
}

static int repeat(call_t *call, work_t *work)
{
    int64_t number = 0;
    if (!call_int(call, "rerun", 1, (int64_t)work->design.run_count, &number)) {
        return EXIT_BAD_INPUT;
    }
    size_t run = (size_t)number - 1;
    store_t *store = &work->store;
    int status = store_open(store, call, NULL);
    status = status == EXIT_DONE ? sources_open(&work->sources, call) : status;
    if (status == EXIT_DONE && store_is_old(store)) {
        present_note("%s", old_results_warning(call->arena, store));
    }
    return status == EXIT_DONE ? rerun(call, &work->sources, run) : status;
}

/* Old results need no scenario that is valid today, only the design that they had. */
static int open_old_results(call_t *call, work_t *work)
{
    if (work->store.manifest->version == 1) {
        value_t order = old_results_order(call->arena, &work->store, &work->study.as_written);
        if (!study_arrange(call->arena, &work->study, &order, call->problem) ||
            !design_make(call->arena, &work->study, &work->design, call->problem)) {
            return EXIT_BAD_INPUT;
        }
        work->design.probe_count = 0;
    }
    int status = store_open(&work->store, call, NULL);
    return status == EXIT_DONE ? old_results_check(call, &work->store) : status;
}

static int check_points(call_t *call, work_t *work)
{
    work->fingerprints = ARENA_NEW(call->arena, const char *, work->design.point_count);
    work->files = ARENA_NEW(call->arena, loaded_t, work->design.point_count);
    return point_check_all(call, &work->design, work->fingerprints, work->files);
}

static int study(call_t *call, work_t *work)
{
    const char *path = programs_study_file(call, call->operands[0]);
    if (!path || !read_flags(call, work) || !read_study(call, path, work) ||
        (!call_has(call, "check") && store_read_manifest(&work->store, call) != EXIT_DONE)) {
        return EXIT_BAD_INPUT;
    }
    bool is_old = store_is_old(&work->store);
    if ((is_old && open_old_results(call, work) != EXIT_DONE) ||
        !models_read(call->arena, &work->design, &work->models, call->problem) ||
        (call_has(call, "slurm") && slurm_require(call, "study") != EXIT_DONE) ||
        !request_enter_folder_of(call, path)) {
        return EXIT_BAD_INPUT;
    }
    if (call_has(call, "rerun")) {
        return repeat(call, work);
    }
    int status = is_old ? EXIT_DONE : check_points(call, work);
    if (status != EXIT_DONE) {
        return status;
    }
    return call_has(call, "check") ? tell_size(call, &work->design) : run_study(call, work);
}

static int slurm_task(call_t *call, work_t *work)
{
    if (!read_flags(call, work)) {
        return EXIT_BAD_INPUT;
    }
    slurm_refresh(work->store.out.path);
    if (!read_study(call, call->operands[0], work) || store_open(&work->store, call, NULL) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    if (store_is_old(&work->store)) {
        return call_fail(call, EXIT_BAD_INPUT, "%s", old_results_warning(call->arena, &work->store));
    }
    return sources_open(&work->sources, call) == EXIT_DONE
               ? slurm_task_run(call, describe_job(call, work), work->request.jobs, run_here, work)
               : EXIT_BAD_INPUT;
}

static int run_program(call_t *call, bool is_task)
{
    work_t work = {0};
    int status = is_task ? slurm_task(call, &work) : study(call, &work);
    sources_release(&work.sources);
    return status;
}

int main(int argc, char **argv)
{
    return slurm_main(&study_command, argc, argv, run_program);
}
