#include "environment/prepare.h"

#include "common/value_checks.h"
#include "concepts/link.h"
#include "ontology/describe.h"
#include "ontology/frame.h"

#include <muster/bind.h>
#include <muster/names.h>

/* `place` is the path of the map that holds it. */
static link_planned_entry_t describe_entry(arena_t *arena, const plan_t *plan, const char *place, const char *name,
                                           const agent_entry_t *entry)
{
    problem_t origin = {""};
    bool is_recorded = !entry->deterministic && !plan_is_replaced(plan, name);
    value_blame(value_nearest(&plan->source, arena_format(arena, "%s.%s.command", place, name)), &origin);
    link_planned_entry_t planned = {.name = name,
                                    .agent = entry_agent_name(arena, name, entry, 0),
                                    .role = entry->role,
                                    .external = plan_is_external(plan, entry) || (plan_is_replay(plan) && is_recorded),
                                    .folder = plan_folder(plan, arena, entry),
                                    .origin = arena_string(arena, origin.text),
                                    .has_count = entry->has_count,
                                    .count = entry->count,
                                    .may_spawn = plan->stage->removed && entry->has_count && !entry->external,
                                    .is_confined = entry_is_confined(entry),
                                    .is_sandboxed = entry->sandbox,
                                    .seed = plan_loading_seed(plan)};
    planned.command.items = plan_command(plan, arena, entry, &planned.command.count);
    return planned;
}

/* Each stands for an entry of its one agent. */
static void list_own_programs(arena_t *arena, const plan_t *plan, buffer_t *out)
{
    for (size_t i = 0; i < plan->scenario->programs.count; i++) {
        const char *name = plan->scenario->programs.names[i];
        size_t agent = cast_index(&plan->roster, name);
        if (agent != NOBODY && !plan->roster.actors[agent].is_removed) {
            agent_entry_t entry = plan_with_program(plan->roster.actors[agent].entry, plan_own_program(plan, agent));
            entry.has_count = false;
            link_planned_entry_t planned = describe_entry(arena, plan, "programs", name, &entry);
            planned.processes = 1;
            buffer_append(out, &planned, sizeof planned);
        }
    }
}

static void list_present_entries(arena_t *arena, const plan_t *plan, buffer_t *out)
{
    const scenario_t *scenario = plan->scenario;
    link_planned_entry_t *all = ARENA_NEW(arena, link_planned_entry_t, scenario->agents.count);
    for (size_t i = 0; i < scenario->agents.count; i++) {
        all[i] = describe_entry(arena, plan, "agents", scenario->agents.names[i], &scenario->agents.items[i]);
    }
    for (const actor_t *agent = plan->roster.actors; agent < plan->roster.actors + plan->roster.count; agent++) {
        if (!agent->is_removed) {
            all[agent->entry - scenario->agents.items].agents++;
        }
    }
    for (size_t i = 0; i < scenario->agents.count; i++) {
        agent_entry_t grown = scenario->agents.items[i];
        grown.count = all[i].agents > grown.count ? all[i].agents : grown.count;
        all[i].processes = (int64_t)entry_process_count(&grown);
        if (all[i].agents > 0 || all[i].may_spawn) {
            buffer_append(out, &all[i], sizeof *all);
        }
    }
}

static void list_planned_adds(arena_t *arena, const broker_t *broker, buffer_t *out)
{
    const plan_t *plan = broker->plan;
    for (size_t i = 0; i < plan->scenario->events.count; i++) {
        const event_t *event = &plan->scenario->events.items[i];
        for (size_t j = 0; event->tick >= broker->tick && j < event->add.count; j++) {
            const agent_entry_t *entry = &event->add.items[j];
            link_planned_entry_t planned =
                describe_entry(arena, plan, arena_format(arena, "events.%zu.add", i), event->add.names[j], entry);
            planned.is_expected = true;
            planned.agents = (int64_t)entry_agent_count(entry);
            planned.processes = (int64_t)entry_process_count(entry);
            buffer_append(out, &planned, sizeof planned);
        }
    }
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

/* `source` with each file's path in place of its content. */
static value_t without_files(arena_t *arena, const value_t *source)
{
    const value_t *content = value_get(source, "content");
    if (content && content->kind == VALUE_BYTES && value_get(source, "path")) {
        return *value_get(source, "path");
    }
    if (source->kind != VALUE_MAP && source->kind != VALUE_LIST) {
        return *source;
    }
    size_t count = value_child_count(source);
    value_t *items = ARENA_NEW(arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = without_files(arena, &source->items[i]);
    }
    value_t copy = *source;
    copy.items = items;
    return copy;
}

static void list_sources(arena_t *arena, const value_t *source, link_prepared_t *out)
{
    const char *file = source->origin && source->origin->line > 0 ? source->origin->file : NULL;
    size_t count = out->sources.count;
    if (file && !plan_is_model_file(file) && names_find(out->sources.items, count, file) == count) {
        out->sources.items = arena_extend(arena, out->sources.items, count, sizeof file);
        out->sources.items[out->sources.count++] = file;
    }
    for (size_t i = 0; source->kind >= VALUE_LIST && i < source->count; i++) {
        list_sources(arena, source->kind == VALUE_MAP ? value_at(source, i) : &source->items[i], out);
    }
}

static link_resumed_t describe_resumption(arena_t *arena, const resumption_t *resumption)
{
    buffer_t journal = {0};
    for (size_t i = 0; i < resumption->journal.count; i++) {
        records_add_entry(&journal, 0, resumption->journal.items[i]);
    }
    link_resumed_t resumed = {.is_fork = resumption->is_fork,
                              .has_ticks = resumption->extra.has_ticks,
                              .ticks = resumption->extra.ticks,
                              .speed = resumption->extra.speed,
                              .last_tick = resumption->last_tick,
                              .journal = {arena_copy(arena, buffer_bytes(&journal).data, journal.size), journal.size}};
    buffer_release(&journal);
    return resumed;
}

/* `end_tick` is NULL unless the run follows a trace. */
static void write_prepared(arena_t *arena, const muster_engine_t *engine, const open_request_t *request,
                           const int64_t *end_tick, buffer_t *out)
{
    const plan_t *plan = &engine->plan;
    const resumption_t *resumption = request->resumption;
    buffer_t checkpoint = {0};
    saved_snapshot_t start = snapshot_take(engine->broker, arena);
    snapshot_add_following(&start, plan);
    start.has_server = resumption->is_checkpoint && !resumption->is_fork;
    start.server = lift_content(arena, journal_extra_content(&resumption->extra));
    snapshot_encode(&start, engine->broker, plan->seal_key, &checkpoint);
    buffer_t entries = {0};
    list_own_programs(arena, plan, &entries);
    list_present_entries(arena, plan, &entries);
    list_planned_adds(arena, engine->broker, &entries);
    link_prepared_t prepared = {
        .scenario = without_files(arena, &plan->source),
        .ontology = describe_ontology(arena, &plan->ontology),
        .world = plan->scenario->world,
        .is_model = plan_is_model(plan),
        .can_finish = plan->stage->finished != NULL,
        .score =
            request->asks_for_score && plan->stage->scenery ? plan->stage->scenery(plan->world, arena).score : NULL,
        .seed = plan->scenario->seed,
        .tick = engine->broker->tick,
        .has_end_tick = end_tick != NULL,
        .end_tick = end_tick ? *end_tick : 0,
        .entries = {(link_planned_entry_t *)entries.data, entries.size / sizeof(link_planned_entry_t)},
        .agents = (int64_t)engine->broker->population,
        .metrics = describe_metrics(arena, engine),
        .has_resumed = resumption->is_checkpoint,
        .resumed = describe_resumption(arena, resumption),
        .checkpoint = buffer_bytes(&checkpoint)};
    list_sources(arena, &plan->source, &prepared);
    frame_encode(out, link_prepared_content(&prepared));
    buffer_release(&entries);
    buffer_release(&checkpoint);
}

/* Nobody could join the replay before a fork, which has no name. */
static bool check_nobody_must_join(const plan_t *plan, const char *trace, problem_t *problem)
{
    for (size_t i = 0; i < plan->roster.count; i++) {
        const actor_t *agent = &plan->roster.actors[i];
        if (!agent->is_removed && plan_is_external(plan, agent->entry) && !plan_is_recorded(plan, i) &&
            !plan_own_program(plan, i)) {
            return problem_set(problem,
                               "%s has neither the answers nor the program of %s, which must play up to the fork; "
                               "give --set 'agents.%s.command=[PROGRAM, ...]'",
                               trace, agent->name, agent->entry_name);
        }
    }
    return true;
}

bool prepare_run(const open_request_t *request, buffer_t *out, problem_t *problem)
{
    int64_t end_tick = 0;
    muster_engine_t *engine = open_engine(request, &end_tick, problem);
    if (!engine ||
        (request->fork && request->is_trace && !check_nobody_must_join(&engine->plan, request->path, problem))) {
        muster_engine_close(&engine);
        return false;
    }
    /* A replay of one agent writes no file, and the commands of the others have not been shown to the user. */
    engine->plan.seal_key = request->only_agent ? NULL : seal_key_load(&engine->arena, &(problem_t){{0}});
    if (request->resumption->torn_bytes > 0) {
        problem_write(problem, "%s ends in %zu bytes of a write that was cut short, which are ignored", request->path,
                      request->resumption->torn_bytes);
        logger_write(&request->warnings, NULL, problem->text);
    }
    write_prepared(&engine->arena, engine, request, engine->plan.following.trace ? &end_tick : NULL, out);
    muster_engine_close(&engine);
    return true;
}
