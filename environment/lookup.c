#include "environment/lookup.h"

#include "common/file.h"
#include "common/text.h"
#include "environment/override.h"
#include "environment/plugin.h"
#include "environment/scenario.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *shipped_path(arena_t *arena, const char *prefix, const char *world)
{
    return arena_format(arena, "%s/libexec/muster/%s/world.so", prefix, world);
}

const world_t *const *lookup_shipped_worlds(arena_t *arena, const char *prefix, problem_t *problem)
{
    struct dirent **entries = NULL;
    int count = scandir(path_join(arena, prefix, "libexec/muster"), &entries, NULL, alphasort);
    const world_t **worlds = ARENA_NEW(arena, const world_t *, count > 0 ? (size_t)count + 1 : 1);
    for (int i = 0, found = 0; i < count; i++) {
        const char *path = shipped_path(arena, prefix, entries[i]->d_name);
        if (worlds && access(path, F_OK) == 0) {
            worlds[found] = plugin_load_world(path, problem);
            worlds = worlds[found++] ? worlds : NULL;
        }
        free(entries[i]);
    }
    free(entries);
    return worlds;
}

/* Whether the folder's CMakeLists.txt builds the world of that name. */
static bool holds_world(arena_t *arena, const char *folder, const char *name)
{
    const char *text = file_load(arena, path_join(arena, folder, "CMakeLists.txt"), 1 << 20, &(problem_t){{0}}).data;
    return text && (strstr(text, arena_format(arena, "muster_world(%s ", name)) ||
                    strstr(text, arena_format(arena, "muster_world(%s)", name)));
}

/* The nearest folder above the file that holds that world, or NULL. The search ends at a folder of another owner, who
 * could otherwise plant a plug-in in a shared folder such as /tmp. */
static const char *world_folder(arena_t *arena, const char *file, const char *name)
{
    const char *path = path_real(arena, file);
    struct stat own, above;
    if (!path || stat(path, &own) != 0) {
        return NULL;
    }
    while (strcmp(path, "/") != 0) {
        path = path_folder(arena, path);
        if (stat(path, &above) != 0 || above.st_uid != own.st_uid || (above.st_mode & S_ISVTX)) {
            break;
        }
        if (holds_world(arena, path, name)) {
            return path;
        }
    }
    return NULL;
}

static const char *named_world(arena_t *arena, const value_t *scenario)
{
    return text_lowercase(arena, value_text_or(value_get_any_case(scenario, "world"), ""));
}

/* A build tree links to the ontology of each world that it has built. */
static bool is_built_from(arena_t *arena, const char *root, const char *name)
{
    const char *shipped =
        path_real(arena, arena_format(arena, "%s/share/muster/ontology/%s.yaml", path_of_install(arena), name));
    return shipped && strcmp(shipped, path_join(arena, root, "ontology.yaml")) == 0;
}

bool lookup_default_plugin(arena_t *arena, value_t *scenario, const char *file, problem_t *problem)
{
    const char *name = named_world(arena, scenario);
    const char *root =
        name_is_valid(name) && !value_get_any_case(scenario, "plugin") ? world_folder(arena, file, name) : NULL;
    if (!root || is_built_from(arena, root, name)) {
        return true;
    }
    const char *plugin = path_join(arena, root, "build/world.so");
    if (access(plugin, F_OK) != 0) {
        return problem_set(problem,
                           "the scenario belongs to the world in %s, which has no build/world.so; build it there, or "
                           "give --set plugin=PATH, or --set plugin=null for the installed world",
                           root);
    }
    return override_apply(arena, scenario, "plugin", value_string(plugin), problem);
}

static const world_t *load_model(const muster_language_t *language, const char *path, problem_t *problem)
{
    if (access(path, R_OK) != 0) {
        problem_write(problem, "%s: %s", path, strerror(errno));
    } else if (!language) {
        problem_write(problem, "%s is a model in Python, so it needs muster.Simulation or `muster run`", path);
    } else {
        return language->load_world(language->context, path, problem);
    }
    return NULL;
}

const world_t *lookup_world(arena_t *arena, const value_t *scenario, const char *folder,
                            const muster_language_t *language, problem_t *problem)
{
    const value_t *own = value_get_any_case(scenario, "plugin");
    if (own && own->kind == VALUE_STRING) {
        const char *file = path_join(arena, folder, own->text);
        if (plan_is_model_file(file)) {
            return load_model(language, file, problem);
        }
        const world_t *world = plugin_load_world(file, problem);
        if (!world) {
            value_blame(own, problem);
        }
        return world;
    }
    const char *prefix = path_of_install(arena);
    const char *name = named_world(arena, scenario);
    const char *path = shipped_path(arena, prefix, name);
    if (name_is_valid(name) && access(path, F_OK) == 0) {
        return plugin_load_world(path, problem);
    }
    /* It is a mistake. The rest finds the most helpful error. */
    value_t source = *scenario;
    const world_t *const *worlds = lookup_shipped_worlds(arena, prefix, problem);
    return worlds && scenario_conform(arena, &source, problem) ? scenario_find_world(&source, worlds, problem) : NULL;
}

static const char *role_program(arena_t *arena, const plan_t *plan, const char *role)
{
    const scenario_t *scenario = plan->scenario;
    const char *world = scenario->plugin ? path_join(arena, plan->folder, scenario->plugin)
                                         : shipped_path(arena, path_of_install(arena), scenario->world);
    return path_join(arena, path_folder(arena, world), role);
}

const muster_role_module_t *lookup_role(const plan_t *plan, const agent_entry_t *entry, problem_t *problem)
{
    arena_t arena = {0};
    const char *program = lookup_program(&arena, plan, entry);
    const char *path = program ? arena_format(&arena, "%s.so", program) : NULL;
    const muster_role_module_t *module = NULL;
    if (plan_is_external(plan, entry) || !path) {
        problem_write(problem, "%s", plan_is_external(plan, entry) ? "it is external" : "it has a command of its own");
    } else if (entry->command.count > 0 && access(path, F_OK) != 0) {
        problem_write(problem, "it has a command of its own, and there is no module %s", path);
    } else if (entry->command.count == 0 && !role_find(plan->roles, entry->role)) {
        problem_write(problem, "the world has no role \"%s\"", entry->role);
    } else {
        module = plugin_load_role(path, problem);
    }
    arena_release(&arena);
    return module;
}

const muster_role_t *lookup_script(const muster_language_t *language, const plan_t *plan, const agent_entry_t *entry,
                                   problem_t *problem)
{
    if (!language || !language->find_role || plan_is_external(plan, entry)) {
        return NULL;
    }
    arena_t arena = {0};
    const muster_role_t *role = language->find_role(language->context, entry, plan_folder(plan, &arena, entry),
                                                    plan_loading_seed(plan), problem);
    arena_release(&arena);
    return role;
}

const char *lookup_program(arena_t *arena, const plan_t *plan, const agent_entry_t *entry)
{
    if (entry->command.count == 0) {
        return role_program(arena, plan, entry->role);
    }
    const char *word = entry->command.items[0];
    return entry->command.count == 1 && strchr(word, '/') ? path_join(arena, plan_folder(plan, arena, entry), word)
                                                          : NULL;
}
