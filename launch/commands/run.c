#include "broker/link/folder.h"
#include "broker/link/link.h"
#include "broker/trace/block.h"
#include "broker/trace/reservation.h"
#include "commands.h"
#include "common/file.h"
#include "common/parallel.h"
#include "fork.h"
#include "launch/cli/declarations.h"
#include "launch/cli/ending.h"
#include "launch/cli/listener.h"
#include "launch/cli/prepared.h"
#include "launch/cli/present.h"
#include "launch/cli/room.h"
#include "launch/cli/sandbox.h"
#include "launch/cli/traces.h"
#include "launch/supervisor/supervisor.h"
#include "ontology/outcome.h"
#include "view.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* launch/run.sh asks for this through a variable, since it cannot tell a scenario from a flag's value. */
static bool take_default_scenario(call_t *call)
{
    declarations_t declarations;
    if (!declarations_read(call->arena, &declarations, call->problem)) {
        return false;
    }
    call->operands[0] = getenv("MUSTER_USE_DEFAULT_SCENARIO") ? declarations.default_scenario : NULL;
    return call->operands[0] ||
           problem_set(call->problem, "run needs a SCENARIO or --from SNAPSHOT, as in: muster run %s",
                       declarations_example_scenario(&declarations));
}

static bool read_flags(call_t *call, const char *trace, supervision_t *out)
{
    link_setup_t *setup = &out->setup;
    *setup = (link_setup_t){.has_ticks = call_has(call, "ticks"),
                            .fast = call_has(call, "fast") || (trace && !call_has(call, "speed")),
                            .replay = trace ? path_absolute(call->arena, trace) : NULL,
                            .record =
                                call_has(call, "record") ? path_absolute(call->arena, call_text(call, "record")) : NULL,
                            .speed = 1,
                            .has_sample_every = call_has(call, "series"),
                            .sample_every = 1,
                            .paused = call_has(call, "paused"),
                            .has_deadline_s = call_has(call, "deadline"),
                            .turn_timeout_s = 600,
                            .join_timeout_s = 60,
                            .verify = call_has(call, "verify"),
                            .in_process = call_has(call, "in-process"),
                            .check_invariants = call_has(call, "check-invariants"),
                            .progress = present_is_terminal(STDERR_FILENO) && !call_has(call, "detach")};
    if (call_has(call, "port") && !call_has(call, "view")) {
        return problem_set(call->problem, "--port goes with --view");
    }
    if (call_has(call, "proxy-url") && !call_has(call, "view")) {
        return problem_set(call->problem, "--proxy-url goes with --view");
    }
    if (call_has(call, "series-every") && !call_has(call, "series")) {
        return problem_set(call->problem, "--series-every goes with --series");
    }
    if (setup->fast && call_has(call, "speed")) {
        return problem_set(call->problem, "--fast has no pace, so it cannot go with --speed");
    }
    if (!call->operands[0] && !call_has(call, "from") && !take_default_scenario(call)) {
        return false;
    }
    return call_int(call, "ticks", 0, 1000000000000, &setup->ticks) &&
           call_int(call, "series-every", 1, 1000000000000, &setup->sample_every) &&
           call_int(call, "threads", 1, PARALLEL_MAX_THREADS, &setup->threads) &&
           call_real(call, "speed", 0.001, 1e6, &setup->speed) &&
           call_real(call, "deadline", 0.01, 1e6, &setup->deadline_s) &&
           call_real(call, "turn-timeout", 0.01, 1e7, &setup->turn_timeout_s) &&
           call_int(call, "calls", 1, CALLS_MAX_AT_ONCE, &setup->calls) &&
           call_real(call, "call-timeout", 0.01, 1e7, &setup->call_timeout_s) &&
           call_real(call, "join-timeout", 0.01, 1e7, &setup->join_timeout_s) &&
           call_real(call, "chaos", 0, 1000, &out->chaos_rate) && listener_read(call, setup, &out->nodes);
}

/* A scenario given with --from is not used, since the snapshot has its own. It must at least be of the same world. */
static int prepare(call_t *call, supervision_t *out)
{
    const char *snapshot = call_text(call, "from");
    const char *kind = out->setup.replay ? "trace" : snapshot ? "snapshot" : "scenario";
    const char *path = snapshot ? snapshot : call->operands[0];
    out->private_paths = sandbox_private_paths(call);
    checkpoint_claim_note_source(&out->checkpoint, call);
    int status = snapshot && trace_is_at(snapshot) ? fork_prepare(call, out)
                                                   : prepared_from_file(call, kind, path, &out->prepared);
    const link_prepared_t *prepared = out->prepared;
    if (status == EXIT_DONE && snapshot && call->operands[0]) {
        const link_prepared_t *named = NULL;
        call_t plain = {.arena = call->arena, .problem = call->problem};
        status = prepared_from_file(&plain, "scenario", call->operands[0], &named);
        if (status == EXIT_DONE && strcmp(named->world, prepared->world) != 0) {
            return call_fail(call, EXIT_BAD_INPUT, "%s is a snapshot of %s, not of %s", snapshot, prepared->world,
                             named->world);
        }
    }
    if (status != EXIT_DONE) {
        return status;
    }
    if (!checkpoint_claim_resume_clock(call, prepared, &out->setup)) {
        return EXIT_BAD_INPUT;
    }
    if (out->setup.has_ticks && out->setup.ticks < prepared->tick) {
        return call_fail(call, EXIT_BAD_INPUT, "--ticks counts from tick 0, and %s is already at tick %" PRId64, path,
                         prepared->tick);
    }
    if (call_has(call, "record") && prepared->agents > TRACE_MAX_AGENTS) {
        return call_fail(call, EXIT_BAD_INPUT,
                         "--record takes at most %d agents, and this run has %" PRId64
                         "; use --series for its metrics, or `muster sniff` for some of its messages",
                         TRACE_MAX_AGENTS, prepared->agents);
    }
    return room_check_run(call, prepared, &out->setup);
}

static bool finish_series(series_t *series, run_end_t end, problem_t *problem)
{
    /* The last tick may lie between two samples. */
    return !series || !end.began ||
           ((!end.summary || series_add(series, end.summary->ticks, &end.summary->metrics, problem)) &&
            series_finish(series, problem));
}

static int supervise(call_t *call, supervision_t *supervision)
{
    const deployment_t *deployment = &supervision->deployment;
    bytes_t journal = supervision->prepared->resumed.journal;
    run_end_t end = {0};
    problem_t later_failure; /* only the first failure is reported */
    bool ran = folder_write(deployment->held, deployment->folder, FOLDER_CHECKPOINT, supervision->prepared->checkpoint,
                            call->problem) &&
               (journal.size == 0 ||
                folder_write(deployment->held, deployment->folder, FOLDER_JOURNAL, journal, call->problem));
    prepared_drop_checkpoint(supervision->prepared);
    ran = ran && supervisor_run(call->arena, supervision, &end, call->problem);
    end.summary = ran ? end.summary : NULL;
    ran = finish_series(supervision->series, end, ran ? call->problem : &later_failure) && end.summary;
    if (supervision->setup.record) {
        ran = release_trace(supervision->trace, supervision->setup.record, ran ? call->problem : &later_failure) && ran;
    }
    /* A replay has no checkpoint but its beginning, which the trace holds too. */
    bool is_worth_keeping = !ran && end.began && !supervision->setup.replay;
    const char *kept = is_worth_keeping ? ending_keep_checkpoint(deployment, call->arena) : NULL;
    deployment_tidy(deployment);
    checkpoint_claim_release(&supervision->checkpoint, end.began || ran);
    if (!ran) {
        const char *cause = call->problem->text;
        ending_write_failure(deployment, kept ? arena_format(call->arena, "%s; %s", cause, kept) : cause);
        if (kept) {
            present_note("the run has failed; %s", kept);
        }
        return EXIT_FAILED;
    }
    value_t result = lift_content(call->arena, link_summary_content(end.summary));
    ending_write_summary(deployment, &result);
    return ending_present(call, &result);
}

/* A terminal shows the scoreboard instead, and a --fast run with a fixed end needs no notice. */
static const char *greeting(arena_t *arena, const supervision_t *supervision)
{
    const link_setup_t *setup = &supervision->setup;
    const char *name = supervision->deployment.name;
    bool ends_soon = setup->fast && !setup->paused && (setup->has_ticks || setup->replay);
    return setup->progress || ends_soon
               ? NULL
               : arena_format(arena, "running %s as \"%s\" (process %d); Ctrl-C or `muster stop --name %s` ends it",
                              supervision->prepared->world, name, getpid(), name);
}

static void show_name(buffer_t *out, const value_t *started)
{
    buffer_format(out, "%s\n", value_get(started, "name")->text);
}

static int await_detached(call_t *call, const supervision_t *supervision, pid_t pid, int ready)
{
    const deployment_t *deployment = &supervision->deployment;
    char line[512];
    ssize_t size = read(ready, line, sizeof line);
    close(ready);
    if (size <= 0) { /* the child has printed the error */
        int status = 0;
        waitpid(pid, &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED;
    }
    value_t started = value_with(call->arena, (value_t){0}, "name", value_string(deployment->name));
    started = value_with(call->arena, started, "pid", value_int(pid));
    started = value_with(call->arena, started, "folder", value_string(deployment->folder));
    if (supervision->viewer_url) {
        started = value_with(call->arena, started, "view", value_string(supervision->viewer_url));
    }
    if (size > 1) {
        started =
            value_with(call->arena, started, "listen", value_string(arena_copy(call->arena, line, (size_t)size - 1)));
    }
    return present_result(call, &started, show_name);
}

/* It returns in both processes. */
static int detach(call_t *call, supervision_t *supervision)
{
    int ends[2];
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        return call_fail(call, EXIT_FAILED, "cannot detach: %s", strerror(errno));
    }
    close(ends[pid == 0 ? 0 : 1]);
    if (pid > 0) {
        return await_detached(call, supervision, pid, ends[0]);
    }
    setsid();
    supervision->ready_pipe = ends[1];
    return supervise(call, supervision);
}

static bool reserve_files(call_t *call, supervision_t *out)
{
    const char *trace = call_text(call, "record");
    const char *series = call_text(call, "series");
    out->trace = trace ? reserve_trace(trace, out->prepared->tick, call->problem) : -1;
    if (trace && out->trace < 0) {
        return false;
    }
    if (series && file_is_at(out->trace, series)) {
        problem_write(call->problem, "cannot write %s: the run is recording to it", series);
    } else if (series) {
        out->series = series_open(series, out->prepared->tick, call->problem);
    }
    if (trace && series && !out->series) {
        release_trace(out->trace, trace, &(problem_t){{0}});
    }
    return !series || out->series;
}

/* Takes the port, the name and the output files. It comes last, so that a refused run holds none of them. */
static int reserve(call_t *call, supervision_t *out)
{
    const char *usual = call->operands[0] ? path_stem(call->arena, call->operands[0]) : out->prepared->world;
    view_address_t address = {0};
    int status = call_has(call, "view") ? view_listen(call, &address) : EXIT_DONE;
    status =
        status == EXIT_DONE && !checkpoint_claim_take(&out->checkpoint, call, out->prepared) ? EXIT_BAD_INPUT : status;
    out->setup.checkpoint = out->checkpoint.path;
    status = status == EXIT_DONE ? deployment_claim(call, usual, &out->deployment) : status;
    status = status == EXIT_DONE && !reserve_files(call, out) ? EXIT_BAD_INPUT : status;
    if (status == EXIT_DONE && address.url) {
        const char *command[] = {
            "/proc/self/exe",  "view", "--name", out->deployment.name, address.proxy.url ? "--proxy-url" : NULL,
            address.proxy.url, NULL};
        char **words = ARENA_NEW(call->arena, char *, COUNT_OF(command));
        const char **variables = ARENA_NEW(call->arena, const char *, 2);
        memcpy(words, command, sizeof command);
        variables[0] = arena_format(call->arena, VIEW_TOKEN_VARIABLE "=%s", address.token.text);
        out->viewer = (spawn_t){.words = words, .variables = variables, .link = address.listener};
        out->viewer_url = address.url;
        present_note("the viewer is at %s", address.url);
    }
    if (status != EXIT_DONE) {
        checkpoint_claim_release(&out->checkpoint, true);
    }
    return status;
}

int run_deployment(call_t *call, const char *trace)
{
    supervision_t supervision = {.ready_pipe = -1};
    if (!read_flags(call, trace, &supervision)) {
        return EXIT_BAD_INPUT;
    }
    /* Before anything is opened, since with very few descriptors even that would fail. */
    int status = room_reserve_descriptors(0, call->problem) ? prepare(call, &supervision) : EXIT_FAILED;
    if (call_has(call, "detach")) {
        closefrom(STDERR_FILENO + 1); /* or the run would keep its caller's pipes and locks open */
    }
    status = status == EXIT_DONE ? reserve(call, &supervision) : status;
    if (status == EXIT_DONE && call_has(call, "detach")) {
        status = detach(call, &supervision);
    } else if (status == EXIT_DONE) {
        supervision.greeting = greeting(call->arena, &supervision);
        status = supervise(call, &supervision);
    }
    series_destroy(&supervision.series);
    return status;
}

static int run(call_t *call)
{
    if (!call_has(call, "agent") && !call->operands[0] && call->rest_count == 1) { /* `muster run -- SCENARIO` */
        call->operands[call->operand_count++] = *call->rest++;
        call->rest_count = 0;
    }
    return fork_check_flags(call) ? run_deployment(call, NULL) : EXIT_BAD_INPUT;
}

const command_t run_command = {
    .name = "run",
    .operands = "SCENARIO [-- COMMAND...]",
    .max_operands = 1,
    .takes_rest = true,
    .summary = "Run a scenario until --ticks, the game's end or Ctrl-C",
    .details =
        "SCENARIO is a YAML file, or the name of a shipped one.\n"
        "A scenario runs the commands and loads the plug-in that it names, so read it first, as you would a script.",
    .example = "muster run empty --fast --ticks 9000 --seed 1 --json",
    .flags =
        (const flag_t[]){
            {"ticks", "N", "Stop when N ticks are done, counted from tick 0"},
            {"seed", "N", "Replace the scenario's seed"},
            {"set", "PATH=VALUE", "Replace any key of the scenario; the value is YAML. May be repeated"},
            {"fast", NULL, "Do not pace the clock"},
            {"speed", "X", "Pace it at X times the scenario's rate"},
            FLAG_IN_PROCESS,
            FLAG_THREADS,
            {"paused", NULL, "Wait for `muster step` or `muster resume`"},
            {"detach", NULL, "Go into the background once all agents have joined"},
            {"name", "NAME", "Name the deployment (default: after the scenario)"},
            {"from", "FILE",
             "Go on from a snapshot, a checkpoint or a trace; --seed, or --set of a live setting, forks it"},
            {"at", "TICK", "The tick of that trace. The run ends where the trace does, unless --ticks is given"},
            {"answer", "ID=VALUE", "Answer that trace's call of this id otherwise; the value is YAML"},
            {"agent", "NAME", "Have COMMAND play this one agent"},
            {"checkpoint", "FILE", "Keep the run in FILE, synced, so that --from FILE goes on after any crash"},
            {"without-journal", NULL, "Fork such a file from its last checkpoint, and leave out what followed"},
            {"trust", NULL, "Allow the commands and the plug-in of a file that somebody else made"},
            {"record", "FILE", "Write a trace, for `muster sniff`, `why`, `view` and `replay`"},
            {"series", "FILE", "Write the metrics over time, as CSV"},
            {"series-every", "N", "Give it a row every N ticks (default 1)"},
            {"view", NULL, "Serve the viewer too"},
            FLAG_PORT,
            FLAG_PROXY_URL,
            FLAG_DEADLINE,
            FLAG_TURN_TIMEOUT,
            {"calls", "N", "Run up to N outside calls at once (default 32)"},
            {"call-timeout", "SECONDS", "Fail when an outside call takes this long (default 3600)"},
            {"join-timeout", "SECONDS", "Wait this long for an agent to join or come back (default 60)"},
            {"slurm", NULL, "Spread the agents over the nodes of the Slurm allocation that this runs in"},
            {"listen", "tcp://ADDRESS:PORT", "Let external agents join from other hosts"},
            {"key", "FILE", "The environment's secret key, for --listen"},
            {"allow", "FILE[=NAMES]", "A public key that may join, and the names it may take. May be repeated"},
            {"chaos", "RATE", "Kill RATE random processes a second"},
            {"verify", NULL, "Repeat each turn in a fresh process, and name an agent that differs"},
            {"check-invariants", NULL, "Check the world's invariants after every tick"},
            FLAG_JSON,
            {0},
        },
    .run = run,
};
