#include "environment/prepare.h"

#include "broker/core/events.h"
#include "broker/core/roster.h"
#include "broker/trace/reader.h"
#include "common/file.h"
#include "common/yaml.h"
#include "concepts/link.h"
#include "environment/engine.h"
#include "environment/flags.h"
#include "environment/override.h"
#include "environment/plugin.h"
#include "environment/stored.h"
#include "ontology/describe.h"
#include "ontology/frame.h"

#include <muster/bind.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Says what a file that is no YAML is for, if it is one of ours. */
static void explain_other_kind(arena_t *arena, const char *path, problem_t *problem)
{
    problem_t ignored;
    buffer_t saved = {0};
    trace_t *trace = trace_open(path, &ignored);
    if (trace) {
        problem_write(problem, "%s: not a scenario, but a trace; `muster replay` runs it again", path);
    } else if (file_read(path, SNAPSHOT_MAX_BYTES, &saved, &ignored) &&
               snapshot_read(arena, buffer_bytes(&saved), &(const char *){NULL}, &ignored)) {
        problem_write(problem, "%s: not a scenario, but a snapshot; `muster run --from` resumes it", path);
    }
    trace_destroy(&trace);
    buffer_release(&saved);
}

static muster_engine_t *from_scenario(arena_t *arena, preparation_t preparation, problem_t *problem)
{
    value_t written;
    if (!yaml_read_file(arena, preparation.path, &written, problem)) {
        struct stat status; /* a pipe cannot be read again */
        if (stat(preparation.path, &status) == 0 && S_ISREG(status.st_mode)) {
            explain_other_kind(arena, preparation.path, problem);
        }
        return NULL;
    }
    if (!flags_apply(arena, preparation.overrides, &written, problem)) {
        return NULL;
    }
    const char *folder = path_absolute(arena, path_folder(arena, preparation.path));
    const world_t *const *worlds =
        plugin_default(arena, &written, folder, problem) ? plugin_worlds(arena, &written, folder, problem) : NULL;
    return worlds ? engine_new(worlds, &written, folder, problem) : NULL;
}

/* An agent whose answers were recorded needs no process. One that joined from elsewhere runs here, if it can. */
static void deploy_for_replay(arena_t *arena, const world_t *const *worlds, value_t *scenario)
{
    const world_t *world = world_find(worlds, value_text_or(value_get(scenario, "world"), ""), &(problem_t){{0}});
    const value_t *agents = value_get(scenario, "agents");
    for (size_t i = 0; world && agents && agents->kind == VALUE_MAP && i < agents->count; i++) {
        const value_t *entry = value_at(agents, i);
        const value_t *deterministic = value_get(entry, "deterministic");
        bool has_program =
            value_get(entry, "command") || world_find_role(world, value_text_or(value_get(entry, "role"), ""));
        bool runs_here = has_program && deterministic && deterministic->kind == VALUE_BOOL && deterministic->boolean;
        override_apply(arena, scenario, arena_format(arena, "agents.%s.external", value_key_at(agents, i)),
                       value_bool(!runs_here), &(problem_t){{0}});
    }
}

/* A fork is told of its changes. A replay is not, since that very message would be its first difference. */
static bool apply_changes(muster_engine_t *engine, value_t changes, bool silently, problem_t *problem)
{
    return silently ? engine->plan.set(&engine->plan, &changes, problem)
                    : event_apply(engine->broker, &(event_t){.has_set = true, .set = changes}, problem);
}

static muster_engine_t *from_snapshot(arena_t *arena, preparation_t preparation, link_prepared_t *prepared,
                                      problem_t *problem)
{
    stored_t stored;
    if (!stored_open(arena, &preparation, &stored, problem)) {
        return NULL;
    }
    prepared->has_end_tick = preparation.is_trace;
    prepared->end_tick = stored.end_tick;
    const world_t *const *worlds = plugin_worlds(arena, &stored.snapshot.scenario, stored.snapshot.folder, problem);
    if (worlds && preparation.is_trace) {
        deploy_for_replay(arena, worlds, &stored.snapshot.scenario);
    }
    muster_engine_t *engine = worlds ? engine_resume(worlds, &stored.snapshot, problem) : NULL;
    if (!engine) {
        problem_write_prefix(problem, "%s: ", preparation.path);
    } else if (stored.changes.count > 0 && !apply_changes(engine, stored.changes, preparation.is_trace, problem)) {
        problem_write_prefix(problem, "--set: ");
        muster_engine_close(&engine);
    } else if (strcmp(stored.made_by, MUSTER_VERSION) != 0) {
        problem_write(problem, "%s was made by Muster %s, and this is %s; the digest may differ", preparation.path,
                      stored.made_by, MUSTER_VERSION);
        fprintf(stderr, "muster: %s\n", problem->text);
    }
    return engine;
}

/* `place` is the path of the map that holds its entry. */
static link_planned_agent_t describe_agent(arena_t *arena, const plan_t *plan, const actor_t *actor, const char *place)
{
    const agent_entry_t *entry = actor->entry;
    int64_t first = 0;
    int64_t last = 0;
    bool shares = roster_process_range(actor, &first, &last) && actor->number != first;
    problem_t origin = {""};
    value_blame(value_nearest(&plan->source, arena_format(arena, "%s.%s.command", place, actor->entry_name)), &origin);
    link_planned_agent_t planned = {.name = actor->name,
                                    .role = entry->role,
                                    .external = entry->external,
                                    .folder = plan_folder(plan, arena, entry),
                                    .origin = arena_string(arena, origin.text),
                                    .shares = shares};
    planned.command.items = plan_command(plan, arena, entry, &planned.command.count);
    return planned;
}

static void describe_planned_adds(arena_t *arena, const muster_engine_t *engine, link_prepared_t *prepared)
{
    const plan_t *plan = &engine->plan;
    buffer_t expected = {0};
    for (size_t i = 0; i < plan->scenario->events.count; i++) {
        const event_t *event = &plan->scenario->events.items[i];
        for (size_t j = 0; event->tick >= engine->broker->tick && j < event->add.count; j++) {
            actor_t first = {event->add.names[j], event->add.names[j], &event->add.items[j], 1};
            link_planned_agent_t planned =
                describe_agent(arena, plan, &first, arena_format(arena, "events.%zu.add", i));
            buffer_append(&expected, &planned, sizeof planned);
            prepared->expected_processes += (int64_t)entry_process_count(first.entry);
        }
    }
    prepared->expected.count = expected.size / sizeof *prepared->expected.items;
    prepared->expected.items =
        arena_extend(arena, expected.data, prepared->expected.count, sizeof *prepared->expected.items);
    buffer_release(&expected);
}

static value_t describe_metrics(arena_t *arena, const muster_engine_t *engine)
{
    const plan_t *plan = &engine->plan;
    content_t content = plan->stage->metrics(plan->world, arena);
    value_t metrics = value_with(arena, lift_content(arena, content), "reports", (value_t){0});
    for (size_t i = 0; i < content.type->count; i++) {
        const char *key = content.type->fields[i].key.text;
        metrics = value_get(&metrics, key) ? metrics : value_with(arena, metrics, key, (value_t){0});
    }
    return metrics;
}

static void write_prepared(arena_t *arena, const muster_engine_t *engine, const link_prepared_t *source, buffer_t *out)
{
    const plan_t *plan = &engine->plan;
    buffer_t checkpoint = {0};
    saved_snapshot_t start = snapshot_take(engine->broker, arena);
    start.trusted = plan->is_trusted;
    snapshot_encode(&start, plan->seal_key, &checkpoint);
    link_prepared_t prepared = {
        .scenario = scenario_outline(arena, &plan->source),
        .ontology = describe_ontology(arena, &plan->ontology),
        .world = plan->scenario->world,
        .seed = plan->scenario->seed,
        .tick = engine->broker->tick,
        .has_end_tick = source->has_end_tick,
        .end_tick = source->end_tick,
        .agents = {ARENA_NEW(arena, link_planned_agent_t, plan->roster.count), plan->roster.count},
        .metrics = describe_metrics(arena, engine),
        .checkpoint = buffer_bytes(&checkpoint)};
    for (size_t i = 0; i < plan->roster.count; i++) {
        prepared.agents.items[i] = describe_agent(arena, plan, &plan->roster.actors[i], "agents");
    }
    describe_planned_adds(arena, engine, &prepared);
    frame_encode(out, link_prepared_content(&prepared));
    buffer_release(&checkpoint);
}

bool prepare_run(preparation_t preparation, buffer_t *out, problem_t *problem)
{
    arena_t arena = {0};
    link_prepared_t source = {0};
    muster_engine_t *engine = preparation.is_snapshot || preparation.is_trace
                                  ? from_snapshot(&arena, preparation, &source, problem)
                                  : from_scenario(&arena, preparation, problem);
    bool prepared = engine != NULL;
    if (prepared) {
        engine->plan.is_trusted = preparation.is_trace && preparation.is_trusted;
        /* A solo replay writes no file, and the commands of its other agents have not been shown to the user. */
        engine->plan.seal_key = preparation.solo ? NULL : seal_key_load(&arena, &(problem_t){{0}});
        write_prepared(&arena, engine, &source, out);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
    return prepared;
}
