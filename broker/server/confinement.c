#include "broker/server/confinement.h"

#include "broker/core/entries.h"
#include "common/file.h"

#include <muster/names.h>

static void add_path(arena_t *arena, buffer_t *paths, const char *path)
{
    const char *absolute = path_absolute(arena, path);
    size_t count = paths->size / sizeof absolute;
    if (names_find((const char *const *)paths->data, count, absolute) == count) {
        buffer_append(paths, &absolute, sizeof absolute);
    }
}

static void add_folders(const plan_t *plan, const agent_entry_t *entries, size_t count, arena_t *arena, buffer_t *paths)
{
    for (size_t i = 0; i < count; i++) {
        if (entries[i].has_command || entries[i].folder) {
            add_path(arena, paths, plan_folder(plan, arena, &entries[i]));
        }
    }
}

/* The agent's own folder is among them. A sandbox shows that all the same. */
static link_sandbox_t describe_sandbox(const plan_t *plan, const agent_entry_t *entry, arena_t *arena)
{
    const scenario_t *scenario = plan->scenario;
    buffer_t paths = {0};
    add_folders(plan, scenario->agents.items, scenario->agents.count, arena, &paths);
    for (size_t i = 0; i < scenario->events.count; i++) {
        add_folders(plan, scenario->events.items[i].add.items, scenario->events.items[i].add.count, arena, &paths);
    }
    for (size_t i = 0; i < scenario->programs.count; i++) {
        agent_entry_t played = plan_with_program(entry, &scenario->programs.items[i]);
        add_folders(plan, &played, 1, arena, &paths);
    }
    for (size_t i = 0; i < entry->hide.count; i++) {
        add_path(arena, &paths, path_join(arena, plan->folder, entry->hide.items[i]));
    }
    size_t count = paths.size / sizeof(const char *);
    link_sandbox_t sandbox = {{arena_extend(arena, paths.data, count, sizeof(const char *)), count}};
    buffer_release(&paths);
    if (plan_is_played_by_model(plan, entry)) {
        sandbox.model = path_absolute(arena, path_join(arena, plan->folder, scenario->plugin));
    }
    return sandbox;
}

void confinement_describe(const plan_t *plan, size_t entry, arena_t *arena, link_start_t *order)
{
    const agent_entry_t *written = &plan->scenario->agents.items[entry];
    order->has_limits = entry_is_confined(written);
    order->limits = (link_limits_t){.entry = plan->scenario->agents.names[entry],
                                    .has_cpu_s = written->budget.has_cpu_s,
                                    .cpu_s = written->budget.cpu_s,
                                    .has_memory_mb = written->budget.has_memory_mb,
                                    .memory_mb = written->budget.memory_mb};
    order->has_sandbox = written->sandbox;
    if (written->sandbox) {
        order->sandbox = describe_sandbox(plan, written, arena);
    }
}
