#include "environment/lookup.h"

#include "common/file.h"
#include "common/text.h"
#include "environment/override.h"
#include "environment/plugin.h"
#include "environment/scenario.h"

#include <dirent.h>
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

/* The folder above `scenarios` if it is a world's, or else NULL. One user must own both, so that another cannot plant a
 * plug-in in a shared folder such as /tmp. */
static const char *world_folder(arena_t *arena, const char *scenarios)
{
    const char *real = path_real(arena, scenarios);
    if (!real || strcmp(strrchr(real, '/'), "/scenarios") != 0) {
        return NULL;
    }
    const char *root = path_folder(arena, real);
    struct stat own, above;
    bool is_world = access(path_join(arena, root, "ontology.yaml"), F_OK) == 0 &&
                    access(path_join(arena, root, "environment"), F_OK) == 0;
    return is_world && stat(real, &own) == 0 && stat(root, &above) == 0 && own.st_uid == above.st_uid ? root : NULL;
}

/* A build tree links to the ontology of each world that it has built. */
static bool is_built_from(arena_t *arena, const char *root)
{
    const char *shipped = path_real(
        arena, arena_format(arena, "%s/share/muster/ontology%s.yaml", path_of_install(arena), strrchr(root, '/')));
    return shipped && strcmp(shipped, path_join(arena, root, "ontology.yaml")) == 0;
}

bool lookup_default_plugin(arena_t *arena, value_t *scenario, const char *folder, problem_t *problem)
{
    const char *root = world_folder(arena, folder);
    if (!root || scenario->kind != VALUE_MAP || value_get_any_case(scenario, "plugin") || is_built_from(arena, root)) {
        return true;
    }
    if (access(path_join(arena, root, "build/world.so"), F_OK) != 0) {
        return problem_set(problem,
                           "the scenario belongs to the world in %s, which has no build/world.so; build it there, or "
                           "give --set plugin=PATH",
                           root);
    }
    return override_apply(arena, scenario, "plugin", value_string("../build/world.so"), problem);
}

const world_t *lookup_world(arena_t *arena, const value_t *scenario, const char *folder, problem_t *problem)
{
    const value_t *own = value_get_any_case(scenario, "plugin");
    if (own && own->kind == VALUE_STRING) {
        const world_t *world = plugin_load_world(path_join(arena, folder, own->text), problem);
        if (!world) {
            value_blame(own, problem);
        }
        return world;
    }
    const char *prefix = path_of_install(arena);
    const char *name = text_lowercase(arena, value_text_or(value_get_any_case(scenario, "world"), ""));
    const char *path = shipped_path(arena, prefix, name);
    if (name_is_valid(name) && access(path, F_OK) == 0) {
        return plugin_load_world(path, problem);
    }
    /* It is a mistake. The rest finds the most helpful error. */
    value_t source = *scenario;
    const world_t *const *worlds = lookup_shipped_worlds(arena, prefix, problem);
    return worlds && scenario_conform(arena, &source, problem) ? scenario_find_world(&source, worlds, problem) : NULL;
}

const muster_role_module_t *lookup_role(const plan_t *plan, const char *role, problem_t *problem)
{
    arena_t arena = {0};
    const scenario_t *scenario = plan->scenario;
    const char *world = scenario->plugin ? path_join(&arena, plan->folder, scenario->plugin)
                                         : shipped_path(&arena, path_of_install(&arena), scenario->world);
    const muster_role_module_t *module =
        plugin_load_role(arena_format(&arena, "%s/%s.so", path_folder(&arena, world), role), problem);
    arena_release(&arena);
    return module;
}
