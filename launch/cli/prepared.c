#include "launch/cli/prepared.h"

#include "launch/cli/programs.h"
#include "ontology/frame.h"

#include <errno.h>
#include <muster/bind.h>
#include <string.h>
#include <unistd.h>

int prepared_ask(call_t *call, const char *const *words, const link_prepared_t **out)
{
    size_t count = command_count_words(words);
    const char **all = ARENA_NEW(call->arena, const char *, count + 2);
    all[0] = programs_environment(call->arena);
    memcpy(all + 1, words, count * sizeof *words);
    buffer_t printed = {0};
    int status = programs_capture(call, (char **)all, &printed);
    frame_t frame;
    if (status == EXIT_DONE && frame_decode(call->arena, buffer_bytes(&printed), &frame, call->problem)) {
        *out = bind_value(call->arena, LINK_PREPARED_TYPE, &frame.fields);
    } else if (status == EXIT_DONE) {
        status = EXIT_FAILED;
    }
    buffer_release(&printed);
    return status;
}

int prepared_from_file(call_t *call, const char *kind, const char *path, const link_prepared_t **out)
{
    const char **words = ARENA_NEW(call->arena, const char *, 2 * call->flag_count + 3);
    const char **next = words;
    *next++ = kind;
    *next++ = strcmp(kind, "scenario") == 0 ? programs_scenario(call, path) : path;
    if (!words[1] || !call_int(call, "seed", INT64_MIN, INT64_MAX, &(int64_t){0})) {
        return EXIT_BAD_INPUT;
    }
    if (call_has(call, "trust")) {
        *next++ = "--trust";
    }
    if (call_has(call, "agent")) {
        *next++ = "--agent";
        *next++ = call->rest_count > 0 ? "" : call_text(call, "agent");
    }
    size_t count = 0;
    const char **overrides = call_all(call, "set", &count);
    for (size_t i = 0; i < count; i++) {
        *next++ = "--set";
        *next++ = overrides[i];
    }
    if (call_has(call, "seed")) {
        *next++ = "--seed";
        *next++ = arena_format(call->arena, "seed=%s", call_text(call, "seed"));
    }
    return prepared_ask(call, words, out);
}

static bool check_agent(arena_t *arena, const char *world, const link_planned_agent_t *agent, problem_t *problem)
{
    if (agent->external || agent->shares) {
        return true;
    }
    if (agent->command.count > 0 && access(agent->folder, X_OK) != 0) {
        return problem_set(problem, "%s runs in %s: %s", agent->name, agent->folder, strerror(errno));
    }
    return programs_agent(arena, world, agent->role, agent->command.items, agent->command.count, agent->folder,
                          problem) ||
           problem_prefix(problem, "%s%s: ", agent->origin, agent->name);
}

bool prepared_check_programs(arena_t *arena, const link_prepared_t *prepared, problem_t *problem)
{
    bool sound = true;
    for (size_t i = 0; sound && i < prepared->agents.count; i++) {
        sound = check_agent(arena, prepared->world, &prepared->agents.items[i], problem);
    }
    for (size_t i = 0; sound && i < prepared->expected.count; i++) {
        sound = check_agent(arena, prepared->world, &prepared->expected.items[i], problem);
    }
    return sound;
}
