/* Starts two processes: the agent, in the foreground, and a replayer that gives it its turns and judges its answers.
 * The replayer is the environment program, since that alone knows a world's concepts. */
#include "commands.h"
#include "launch/cli/prepared.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/supervisor/children.h"
#include "ontology/json.h"

#include <errno.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/file.h>
#include <muster/names.h>
#include <muster/suggestion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { VERDICT_MAX_BYTES = 1 << 20 };

static bool check_flags(const call_t *call)
{
    static const char *const allowed[] = {"agent", "set", "ticks", "trust", "json"};
    for (size_t i = 0; i < call->flag_count; i++) {
        const char *name = call->flags[i].flag->name;
        if (names_find(allowed, COUNT_OF(allowed), name) == COUNT_OF(allowed)) {
            return problem_set(call->problem, "--%s is for a deployment, and --agent starts none", name);
        }
    }
    return true;
}

/* An entry with a count gives the name that it has for `number`, or its first. */
static const char *nearest_name(arena_t *arena, const link_planned_entry_t *entry, int64_t number)
{
    bool has_number = entry->has_count && number > 0 && (number <= entry->count || entry->may_spawn);
    return has_number ? arena_format(arena, "%s-%" PRId64, entry->name, number) : entry->agent;
}

static const link_planned_entry_t *find_entry(call_t *call, const link_prepared_t *prepared)
{
    suggestion_t meant = {.word = call_text(call, "agent")};
    const char *dash = strrchr(meant.word, '-');
    int64_t number = dash ? strtoll(dash + 1, NULL, 10) : 0;
    for (size_t i = 0; i < prepared->entries.count && !prepared->entries.items[i].is_expected; i++) {
        const char *name = nearest_name(call->arena, &prepared->entries.items[i], number);
        if (strcmp(name, meant.word) == 0) {
            return &prepared->entries.items[i];
        }
        suggestion_offer(&meant, name);
    }
    problem_write(call->problem,
                  "%s has no agent \"%s\" at its start%s; for one that was added, give a COMMAND after --",
                  call->operands[0], meant.word, suggestion_hint(&meant));
    return NULL;
}

/* A COMMAND runs in the current folder, and the agent's own program in the folder where it first ran. */
static bool choose_program(call_t *call, const link_prepared_t *prepared, spawn_t *out)
{
    if (call->rest[0]) {
        out->words = call->rest;
        return programs_locate(call->arena, call->rest[0], ".", call->problem) != NULL;
    }
    const link_planned_entry_t *entry = find_entry(call, prepared);
    if (!entry) {
        return false;
    }
    if (entry->is_sandboxed) {
        return problem_set(call->problem,
                           "%s is sandboxed, and would run outside its sandbox here; if you trust it, "
                           "give its COMMAND after --",
                           call_text(call, "agent"));
    }
    out->folder = entry->command.count > 0 ? entry->folder : NULL;
    out->words = programs_agent(call->arena, prepared->world, entry->role, entry->command.items, entry->command.count,
                                entry->folder, call->problem);
    return out->words || problem_prefix(call->problem, "give a COMMAND for %s after --: ", call_text(call, "agent"));
}

static pid_t start_replayer(call_t *call, const link_prepared_t *prepared, const char *const *variables, int verdict)
{
    const char *words[] = {programs_environment(call->arena), "replay-agent", call->operands[0],
                           call_text(call, "ticks"), NULL};
    int checkpoint = memfd_create("checkpoint", MFD_CLOEXEC);
    pid_t pid = -1;
    if (checkpoint >= 0 && file_write_all(checkpoint, prepared->checkpoint)) {
        pid = spawn_process(
            (spawn_t){.words = (char **)words, .variables = variables, .output = verdict, .link = checkpoint});
    }
    close(checkpoint);
    return pid;
}

static void show_summary(buffer_t *out, const value_t *summary)
{
    buffer_format(out, "%s answers as in the trace: %" PRId64 " turns, up to tick %" PRId64 "\n",
                  value_text_or(value_get(summary, "agent"), ""), value_int_or(value_get(summary, "turns"), 0),
                  value_int_or(value_get(summary, "ticks"), 0));
}

/* Does not wait for the agent, whose debugger may stay open. The summary is the last line; a world may print others. */
static int print_verdict(call_t *call, int verdict, int wait_status)
{
    buffer_t said = {0};
    int status =
        WIFEXITED(wait_status) && WEXITSTATUS(wait_status) <= EXIT_BAD_INPUT ? WEXITSTATUS(wait_status) : EXIT_FAILED;
    file_read(arena_format(call->arena, "/proc/self/fd/%d", verdict), VERDICT_MAX_BYTES, &said, call->problem);
    const char *text = buffer_text(&said);
    const char *last = strrchr(text, '\n');
    value_t summary;
    if (status == EXIT_DONE) {
        bool is_read = json_read(call->arena, last ? last + 1 : text, &summary, call->problem);
        status = is_read ? present_result(call, &summary, show_summary) : EXIT_FAILED;
    } else if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGTERM) {
        present_note("%s: its program ended before it joined", call_text(call, "agent"));
    } else if (WIFSIGNALED(wait_status)) {
        present_note("%sthe replay ended abnormally: %s", text, strsignal(WTERMSIG(wait_status)));
    } else {
        fputs(text, stderr);
    }
    buffer_release(&said);
    return status;
}

static int wait_for_both(call_t *call, pid_t replayer, pid_t agent, int verdict)
{
    int status = EXIT_FAILED;
    int wait_status = 0;
    for (pid_t ended = 0; (ended = wait(&wait_status)) > 0;) {
        if (ended == replayer) {
            replayer = 0;
            status = print_verdict(call, verdict, wait_status);
            if (agent && status != EXIT_DONE && (!WIFEXITED(wait_status) || status == EXIT_BAD_INPUT)) {
                kill(agent, SIGTERM); /* it may not have been sent a bye */
            }
        } else if (ended == agent) {
            agent = 0;
            if (replayer && WIFSIGNALED(wait_status)) {
                present_note("%s: %s", call_text(call, "agent"), strsignal(WTERMSIG(wait_status)));
            }
            if (replayer) {
                kill(replayer, SIGTERM);
            }
        }
    }
    return status;
}

int replay_agent(call_t *call)
{
    if (!check_flags(call) || !call_int(call, "ticks", 0, INT64_MAX, &(int64_t){0})) {
        return EXIT_BAD_INPUT;
    }
    const link_prepared_t *prepared = NULL;
    int status = prepared_from_file(call, "trace", call->operands[0], &prepared);
    spawn_t program = {.in_foreground = true};
    if (status != EXIT_DONE || !choose_program(call, prepared, &program)) {
        return status != EXIT_DONE ? status : EXIT_BAD_INPUT;
    }
    token_t token = token_new();
    contact_t contact = {.endpoint = arena_format(call->arena, "ipc://@muster-%s", token_new().text)};
    const link_planned_entry_t *entry = find_entry(call, prepared);
    call->problem->text[0] = '\0'; /* an added agent has no entry there */
    link_start_t order = {
        .agent = call_text(call, "agent"), .token = token.text, .seed = entry ? entry->seed : prepared->seed};
    program.variables = contact_variables(call->arena, &contact, &order);
    int verdict = memfd_create("verdict", MFD_CLOEXEC);
    pid_t replayer = verdict >= 0 ? start_replayer(call, prepared, program.variables, verdict) : -1;
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for the agent or its debugger */
    pid_t agent = replayer > 0 ? spawn_process(program) : -1;
    if (agent < 0) {
        return call_fail(call, EXIT_FAILED, "cannot start %s: %s", program.words[0], strerror(errno));
    }
    return wait_for_both(call, replayer, agent, verdict);
}
