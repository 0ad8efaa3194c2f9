#include "environment/open.h"

#include "broker/core/events.h"
#include "broker/trace/reader.h"
#include "common/file.h"
#include "common/yaml.h"
#include "environment/flags.h"
#include "environment/following.h"
#include "environment/fork.h"
#include "environment/lookup.h"
#include "environment/model.h"
#include "environment/override.h"
#include "environment/stored.h"

#include <string.h>
#include <sys/stat.h>

/* Says what a file that is no YAML is for, if it is one of ours. */
static void explain_other_kind(arena_t *arena, const char *path, problem_t *problem)
{
    problem_t ignored;
    buffer_t file = {0};
    trace_t *trace = trace_open(path, &ignored);
    if (trace) {
        problem_write(problem, "%s: not a scenario, but a trace; `muster replay` runs it again", path);
    } else if (snapshot_read_file(arena, path, &file, &ignored)) {
        problem_write(problem, "%s: not a scenario, but a snapshot; `muster run --from` resumes it", path);
    } else if (checkpoint_file_is(buffer_bytes(&file))) {
        problem_write(problem, "%s: not a scenario, but a checkpoint; `muster run --from` resumes it", path);
    }
    buffer_release(&file);
    trace_destroy(&trace);
}

static bool read_scenario(arena_t *arena, const open_request_t *request, value_t *out, problem_t *problem)
{
    const char *path = arena_string(arena, request->path); /* the values' origins point at it */
    if (request->text) {
        return yaml_read(arena, bytes_of_string(request->text), path, out, problem);
    }
    if (plan_is_model_file(path)) {
        *out = model_scenario(arena, path);
        return true;
    }
    if (yaml_read_file(arena, path, out, problem)) {
        return true;
    }
    struct stat status; /* a pipe cannot be read again */
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        explain_other_kind(arena, path, problem);
    }
    return false;
}

static const world_t *find_world(arena_t *arena, const open_request_t *request, const value_t *scenario,
                                 const char *folder, problem_t *problem)
{
    return request->world ? request->world : lookup_world(arena, scenario, folder, request->language, problem);
}

static muster_engine_t *from_scenario(arena_t *arena, const open_request_t *request, problem_t *problem)
{
    value_t written;
    if (!read_scenario(arena, request, &written, problem) ||
        !flags_apply(arena, request->overrides, &written, NULL, problem)) {
        return NULL;
    }
    const char *folder = path_absolute(arena, path_folder(arena, request->path));
    if (!request->world && !lookup_default_plugin(arena, &written, request->path, problem)) {
        return NULL;
    }
    const world_t *world = find_world(arena, request, &written, folder, problem);
    if (world && world->populate && !value_get_any_case(&written, "world")) {
        written = value_with(arena, written, "world", value_string(world->name));
    }
    return world ? engine_new(world, &written, folder, problem) : NULL;
}

/* The world of a fork is told of the changes. That of a replay is not, since what it then sent would differ from the
 * trace. */
static bool apply_changes(muster_engine_t *engine, value_t changes, bool silently, problem_t *problem)
{
    return silently ? engine->plan.set(&engine->plan, &changes, problem)
                    : event_apply(engine->broker, &(event_t){.has_set = true, .set = changes}, problem);
}

static void warn_of_version(const open_request_t *request, const stored_t *stored)
{
    problem_t text = {""};
    if (stored->has_old_digest) {
        problem_write(&text, "%s was made by Muster %s, with an older definition of the digest, so %s", request->path,
                      stored->made_by,
                      request->is_trace && !request->fork ? "the digest is not compared"
                                                          : "the digest will differ from that version's");
    } else if (strcmp(stored->made_by, MUSTER_VERSION) != 0) {
        problem_write(&text, "%s was made by Muster %s, and this is %s; the digest may differ", request->path,
                      stored->made_by, MUSTER_VERSION);
    }
    if (text.text[0]) {
        logger_write(&request->warnings, NULL, text.text);
    }
}

static muster_engine_t *from_snapshot(arena_t *arena, const open_request_t *request, problem_t *problem)
{
    stored_t stored;
    if (!stored_open(arena, request, &stored, problem)) {
        buffer_release(&stored.file);
        return NULL;
    }
    const world_t *world = find_world(arena, request, &stored.snapshot.scenario, stored.snapshot.folder, problem);
    muster_engine_t *engine = world ? engine_resume(world, &stored.snapshot, problem) : NULL;
    if (!engine) {
        problem_write_prefix(problem, "%s: ", request->path);
    } else if (!scenario_check_programs(arena, engine->loaded, &engine->plan.roster, problem) ||
               !following_prepare(engine, request, &stored, problem)) {
        muster_engine_close(&engine);
    } else if (stored.changes.count > 0 && !apply_changes(engine, stored.changes, request->is_trace, problem)) {
        problem_write_prefix(problem, "%s: ", request->overrides[0]);
        muster_engine_close(&engine);
    } else {
        warn_of_version(request, &stored);
    }
    buffer_release(&stored.file);
    return engine;
}

muster_engine_t *open_engine(const open_request_t *request, int64_t *end_tick, problem_t *problem)
{
    arena_t arena = {0};
    open_request_t past;
    bool is_past = request->fork && request->is_trace;
    muster_engine_t *engine = NULL;
    if (!is_past || fork_plan_replay(&arena, request, &past, end_tick, problem)) {
        engine = request->is_snapshot || request->is_trace ? from_snapshot(&arena, is_past ? &past : request, problem)
                                                           : from_scenario(&arena, request, problem);
    }
    if (engine) {
        *end_tick = is_past ? *end_tick : engine->plan.following.end_tick;
        engine->source_arena = arena;
    } else {
        arena_release(&arena);
    }
    return engine;
}
