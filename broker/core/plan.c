#include "broker/core/plan.h"

#include "broker/core/addresses.h"
#include "common/file.h"

#include <muster/alloc.h>
#include <muster/names.h>
#include <stdlib.h>

void plan_show_roster(plan_t *self)
{
    self->cast = self->roster;
    if (!self->admits && !roster_has_spawned(&self->roster)) {
        self->cast.count = self->roster.initial_count;
    }
}

const world_role_t *role_find(const world_role_t *roles, const char *name)
{
    for (const world_role_t *role = roles; role && role->name; role++) {
        if (strcmp(role->name, name) == 0) {
            return role;
        }
    }
    return NULL;
}

bool plan_is_model_file(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".py") == 0;
}

bool plan_is_model(const plan_t *self)
{
    return self->scenario->plugin && plan_is_model_file(self->scenario->plugin);
}

bool plan_is_played_by_model(const plan_t *self, const agent_entry_t *entry)
{
    return plan_is_model(self) && entry->command.count == 0 && !plan_is_external(self, entry);
}

const char **plan_python_command(arena_t *arena, size_t more, size_t *count)
{
    const char *given = getenv("MUSTER_PYTHON");
    /* -P keeps the working folder's files from taking the place of the package, or of Python's own modules. */
    const char *const first[] = {given && given[0] ? given : "python3", "-P", "-m", "muster.host"};
    *count = COUNT_OF(first);
    return memcpy(ARENA_NEW(arena, const char *, *count + more), first, sizeof first);
}

const char **plan_model_command(arena_t *arena, const char *model, const char *role, size_t *count)
{
    const char **words = plan_python_command(arena, 3, count);
    words[(*count)++] = "agent";
    words[(*count)++] = model;
    words[(*count)++] = role;
    return words;
}

const char **plan_command(const plan_t *self, arena_t *arena, const agent_entry_t *entry, size_t *count)
{
    *count = entry->command.count;
    if (*count > 0 || !self->scenario->plugin || !role_find(self->roles, entry->role)) {
        return entry->command.items;
    }
    const char *plugin = path_join(arena, self->folder, self->scenario->plugin);
    if (plan_is_model(self)) {
        return plan_model_command(arena, plugin, entry->role, count);
    }
    const char **words = ARENA_NEW(arena, const char *, 1);
    words[(*count)++] = path_join(arena, path_folder(arena, plugin), entry->role);
    return words;
}

const char *plan_folder(const plan_t *self, arena_t *arena, const agent_entry_t *entry)
{
    if (!entry->folder && plan_is_played_by_model(self, entry)) {
        return "."; /* its processes all load one file, which must find the same files as in the environment */
    }
    return entry->folder ? path_join(arena, self->folder, entry->folder) : self->folder;
}

int64_t plan_entry_seed(const plan_t *self, const char *entry_name)
{
    return self->scenario->secret_seed ? seal_derive(self->scenario->seed, entry_name) : self->scenario->seed;
}

int64_t plan_loading_seed(const plan_t *self)
{
    return plan_entry_seed(self, "");
}

bool plan_is_sandboxed(const plan_t *self, const char *agent)
{
    size_t entry = roster_entry_of(&self->roster, agent, &(int64_t){0});
    return entry != NOBODY && self->scenario->agents.items[entry].sandbox;
}

bool plan_world_awaits(const plan_t *self, size_t agent)
{
    return self->stage->awaits && !self->roster.actors[agent].is_removed && plan_world_knows(self, agent) &&
           self->stage->awaits(self->world, agent);
}

size_t plan_outbox_limit(const plan_t *self, const char *agent)
{
    size_t limit = (size_t)self->scenario->limits.outbox;
    return limit > SANDBOX_MAX_OUTBOX && plan_is_sandboxed(self, agent) ? SANDBOX_MAX_OUTBOX : limit;
}

const agent_program_t *plan_own_program(const plan_t *self, size_t agent)
{
    const scenario_t *scenario = self->scenario;
    size_t count = scenario->programs.count;
    const char *name = count > 0 && agent < self->roster.count ? self->roster.actors[agent].name : NULL;
    size_t place = name ? names_find(scenario->programs.names, count, name) : count;
    return place < count ? &scenario->programs.items[place] : NULL;
}

agent_entry_t plan_with_program(const agent_entry_t *entry, const agent_program_t *program)
{
    agent_entry_t copy = *entry;
    if (program) {
        copy.has_command = true;
        copy.command.items = program->command.items;
        copy.command.count = program->command.count;
        copy.folder = program->folder;
        copy.external = false;
    }
    return copy;
}

bool plan_is_external(const plan_t *self, const agent_entry_t *entry)
{
    return entry->external && !(plan_is_replay(self) && (entry->has_command || role_find(self->roles, entry->role)));
}

bool plan_is_replaced(const plan_t *self, const char *name)
{
    size_t count = self->following.replaced.count;
    return names_find(self->following.replaced.items, count, name) < count;
}

static bool is_chosen(const saved_following_t *following, const actor_t *agent)
{
    size_t place = 0;
    while (place < following->chosen.count && !agent_matches(agent, following->chosen.items[place])) {
        place++;
    }
    return place < following->chosen.count;
}

bool plan_has_recorded_program(const plan_t *self, size_t agent)
{
    const saved_following_t *following = &self->following;
    const actor_t *actor = &self->roster.actors[agent];
    bool is_worlds = !actor->entry->has_command && !plan_is_external(self, actor->entry) &&
                     role_find(self->roles, actor->entry->role);
    return !(following->has_new_world && is_worlds) &&
           (following->have_chosen_played || !is_chosen(following, actor)) && !plan_is_replaced(self, actor->name) &&
           !plan_is_replaced(self, actor->entry_name);
}

bool plan_is_recorded(const plan_t *self, size_t agent)
{
    const saved_following_t *following = &self->following;
    const actor_t *actor = &self->roster.actors[agent];
    return following->trace && !actor->entry->deterministic && !following->has_parted_after &&
           !following->has_new_inputs && !is_chosen(following, actor) && plan_has_recorded_program(self, agent);
}

listed_entry_t *plan_list_entries(const plan_t *self, arena_t *arena)
{
    listed_entry_t *items = ARENA_NEW(arena, listed_entry_t, self->scenario->agents.count);
    for (size_t i = 0; i < self->scenario->agents.count; i++) {
        const agent_entry_t *entry = &self->scenario->agents.items[i];
        bool spawns = entry->has_count && self->stage->removed;
        items[i] = (listed_entry_t){.name = self->scenario->agents.names[i],
                                    .role = entry->role,
                                    .team = entry->team,
                                    .has_added_at = entry->has_added_at,
                                    .added_at = entry->added_at,
                                    .has_count = entry->has_count,
                                    .count = entry->count,
                                    .has_spawns = spawns,
                                    .spawns = spawns};
    }
    return items;
}
