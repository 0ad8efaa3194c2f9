#include "commands.h"
#include "common/file.h"
#include "common/text.h"
#include "common/yaml.h"
#include "launch/cli/client.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/supervisor/logs.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <string.h>

/* Each of these flags gives the entry's key of that name, as a scenario would. */
static bool read_keys(call_t *call, value_t *entry)
{
    static const char *const keys[][2] = {{"role", "role"},         {"team", "team"},
                                          {"count", "count"},       {"per-process", "per_process"},
                                          {"deadline", "deadline"}, {"settings", "settings"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *text = call_text(call, keys[i][0]);
        value_t item;
        if (!text) {
            continue;
        }
        if (!yaml_read_flag(call->arena, text, arena_format(call->arena, "--%s", keys[i][0]), &item, call->problem)) {
            return false;
        }
        *entry = value_with(call->arena, *entry, keys[i][1], item);
    }
    *entry = value_with(call->arena, *entry, "deterministic", value_bool(!call_has(call, "nondeterministic")));
    return true;
}

/* The command runs here, and its program is the one on this PATH, whichever the supervisor has. */
static bool read_command(call_t *call, value_t *entry)
{
    const char *folder = path_absolute(call->arena, ".");
    size_t count = call->rest_count;
    value_t *words = ARENA_NEW(call->arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        const char *word = i > 0 ? call->rest[i] : programs_locate(call->arena, call->rest[0], folder, call->problem);
        if (!word) {
            return false;
        }
        if (!text_is_valid(bytes_of_string(word)) || !text_is_valid(bytes_of_string(folder))) {
            return problem_set(call->problem, "the command, and the name of this folder, must be UTF-8 text");
        }
        words[i] = value_string(word);
    }
    if (count > 0) {
        *entry = value_with(call->arena, *entry, "command", value_list(words, count));
        *entry = value_with(call->arena, *entry, "folder", value_string(folder));
    }
    return true;
}

static agent_entry_t *read_entry(call_t *call)
{
    value_t entry = {0};
    if (!name_is_valid(call->operands[0])) {
        problem_write(call->problem, "\"%s\" is no name; one has up to %d ASCII letters, digits, - and _",
                      call->operands[0], NAME_MAX_LENGTH);
    } else if (!call_has(call, "role")) {
        problem_write(call->problem, "add needs --role, as in: %s", call->command->example);
    } else if (read_keys(call, &entry) && read_command(call, &entry)) {
        return bind_checked(call->arena, AGENT_ENTRY_TYPE, &entry, "", call->problem);
    }
    return NULL;
}

static bool read_ontologies(call_t *call, event_t *event)
{
    static const origin_t origin = {.file = "--ontology"};
    size_t count = 0;
    const char **paths = call_all(call, "ontology", &count);
    value_t *files = ARENA_NEW(call->arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        files[i] = value_string(paths[i]);
        files[i].origin = &origin; /* with an origin, conform() reads the file */
    }
    value_t written = value_with(call->arena, (value_t){0}, "tick", value_int(0));
    written = value_with(call->arena, written, "ontologies", value_list(files, count));
    const event_t *read = bind_checked(call->arena, EVENT_TYPE, &written, "", call->problem);
    if (read) {
        event->has_ontologies = count > 0;
        event->ontologies = read->ontologies;
    }
    return read != NULL;
}

static int report(call_t *call, const deployment_t *deployment, const value_t *result)
{
    const control_arrival_t *arrival = bind_value(call->arena, CONTROL_ARRIVAL_TYPE, result);
    if (arrival->agents_down.count > 0) {
        const char *agent = arrival->agents_down.items[0];
        present_note("%s failed as it joined, and is down; once it is mended, use `muster restart %s`", agent, agent);
        logs_show_end(deployment->logs, agent, &(uint64_t){0});
        call->problem->text[0] = '\0';
        return EXIT_FAILED;
    }
    size_t count = arrival->agents.count;
    if (count > 0 && !call_has(call, "json")) {
        present_note("%s%s%s joined at tick %" PRId64, arrival->agents.items[0], count > 1 ? " to " : "",
                     count > 1 ? arrival->agents.items[count - 1] : "", arrival->tick);
    }
    value_t shown = value_without(call->arena, *result, "agents_down");
    return present_result(call, &shown, NULL);
}

static int add(call_t *call)
{
    agent_entry_t *entry = read_entry(call);
    event_t event = {.has_add = true, .add = {entry, 1, call->operands}};
    deployment_t deployment;
    int status = entry && read_ontologies(call, &event) ? deployment_find(call, false, &deployment) : EXIT_BAD_INPUT;
    if (status != EXIT_DONE) {
        return status;
    }
    control_request_t request = {.command = CONTROL_COMMAND_CHANGE, .has_event = true, .event = event};
    value_t result;
    status = client_ask_of(call, &deployment, request, &result);
    return status == EXIT_DONE ? report(call, &deployment, &result) : status;
}

const command_t add_command = {
    .name = "add",
    .operands = "AGENT [-- COMMAND...]",
    .min_operands = 1,
    .max_operands = 1,
    .takes_rest = true,
    .summary = "Bring a new agent into a run",
    .details = "It comes between two ticks, and the command returns once it has joined. COMMAND runs in this folder;\n"
               "without one, the role is one of the world's.",
    .example = "muster add scout --role scout -- python3 agent.py",
    .flags =
        (const flag_t[]){
            {"role", "ROLE", "One of the world's, or any name if there is a COMMAND"},
            {"team", "TEAM", "Its team"},
            {"count", "N", "Add AGENT-1 to AGENT-N"},
            {"per-process", "N", "How many of them share a process: a number, or all"},
            {"settings", "YAML", "Its own settings"},
            {"deadline", "SECONDS", "Replace its process if a turn takes longer (default: as the run does)"},
            {"ontology", "FILE", "Concepts that it brings. May be repeated"},
            {"nondeterministic", NULL, "Journal its answers, as for `deterministic: false`"},
            FLAG_NAME,
            FLAG_JSON,
            {0},
        },
    .run = add,
};
