#include "launch/cli/prepared.h"

#include "launch/cli/programs.h"
#include "ontology/frame.h"

#include <errno.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/json.h>
#include <string.h>
#include <sys/mman.h>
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

/* `--agent NAME -- COMMAND` as a change to the scenario. */
static const char *own_program(call_t *call)
{
    arena_t *arena = call->arena;
    value_t *words = ARENA_NEW(arena, value_t, call->rest_count);
    for (size_t i = 0; i < call->rest_count; i++) {
        words[i] = value_string(call->rest[i]);
    }
    value_t program = value_with(arena, (value_t){0}, "command", value_list(words, call->rest_count));
    program = value_with(arena, program, "folder", value_string("."));
    buffer_t text = {0};
    buffer_format(&text, "programs.%s=", call_text(call, "agent"));
    json_write(&text, &program);
    const char *change = arena_string(arena, buffer_text(&text));
    buffer_release(&text);
    return change;
}

int prepared_from_file(call_t *call, const char *kind, const char *path, const link_prepared_t **out)
{
    return prepared_from_state(call, kind, path, NULL, out);
}

int prepared_from_state(call_t *call, const char *kind, const char *path, const char *state,
                        const link_prepared_t **out)
{
    const char **words = ARENA_NEW(call->arena, const char *, 2 * call->flag_count + 5);
    const char **next = words;
    *next++ = kind;
    *next++ = strcmp(kind, "scenario") == 0 ? programs_scenario(call, path) : path;
    if (!words[1] || !call_int(call, "seed", INT64_MIN, INT64_MAX, &(int64_t){0})) {
        return EXIT_BAD_INPUT;
    }
    if (call_has(call, "trust")) {
        *next++ = "--trust";
    }
    if (call_has(call, "without-journal")) {
        *next++ = "--without-journal";
    }
    bool is_alone = call_has(call, "agent") && strcmp(kind, "trace") == 0;
    const char *const pairs[][2] = {
        {"--only", !is_alone              ? NULL
                   : call->rest_count > 0 ? ""
                                          : call_text(call, "agent")},
        {"--at", call_text(call, "at")},
        {"--answer", call_text(call, "answer")},
        {"--state", state},
        {"--agent", call_has(call, "agent") && !is_alone ? own_program(call) : NULL},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][1]) {
            *next++ = pairs[i][0];
            *next++ = pairs[i][1];
        }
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

static bool check_entry(arena_t *arena, const char *world, const link_planned_entry_t *entry, problem_t *problem)
{
    if (entry->external) {
        return true;
    }
    if (entry->command.count > 0 && access(entry->folder, X_OK) != 0) {
        return problem_set(problem, "%s runs in %s: %s", entry->agent, entry->folder, strerror(errno));
    }
    return programs_agent(arena, world, entry->role, entry->command.items, entry->command.count, entry->folder,
                          problem) ||
           problem_prefix(problem, "%s%s: ", entry->origin, entry->agent);
}

static bool check_entries(arena_t *arena, const link_prepared_t *prepared, bool also_confined, problem_t *problem)
{
    bool sound = true;
    for (size_t i = 0; sound && i < prepared->entries.count; i++) {
        const link_planned_entry_t *entry = &prepared->entries.items[i];
        sound = (entry->is_confined && !also_confined) || check_entry(arena, prepared->world, entry, problem);
    }
    return sound;
}

bool prepared_check_programs(arena_t *arena, const link_prepared_t *prepared, problem_t *problem)
{
    return check_entries(arena, prepared, true, problem);
}

bool prepared_check_needed_programs(arena_t *arena, const link_prepared_t *prepared, problem_t *problem)
{
    return check_entries(arena, prepared, false, problem);
}

void prepared_drop_checkpoint(const link_prepared_t *prepared)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    bytes_t checkpoint = prepared->checkpoint;
    size_t before = -(uintptr_t)checkpoint.data % page;
    if (checkpoint.size > before) {
        madvise((char *)checkpoint.data + before, (checkpoint.size - before) / page * page, MADV_DONTNEED);
    }
}
