#include "environment/plugin.h"

#include "agents/tables.h"
#include "common/file.h"
#include "common/install.h"
#include "common/text.h"
#include "concepts/core.h"
#include "environment/override.h"

#include <dirent.h>
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <muster/alloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REBUILD "build it again against this Muster"

static const char *missing_part(const world_t *world)
{
    const struct {
        const char *name;
        bool is_there;
    } parts[] = {
        {"name", world->name},
        {"vocabulary", world->vocabulary},
        {"settings", world->settings},
        {"state", world->state},
        {"tick_rate", world->tick_rate > 0},
        {"create", world->create},
        {"configure", world->configure},
        {"load", world->load},
        {"destroy", world->destroy},
        {"stage.handle", world->stage.handle},
        {"stage.sense", world->stage.sense || !world->stage.topics},
        {"stage.step", world->stage.step},
        {"stage.save", world->stage.save},
        {"stage.scene", world->stage.scene},
        {"stage.metrics", world->stage.metrics},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].is_there) {
            return parts[i].name;
        }
    }
    return NULL;
}

bool plugin_check_table(const world_t *world, problem_t *problem)
{
    const char *missing = missing_part(world);
    if (missing) {
        return problem_set(problem, "its world_t needs a \"%s\"", missing);
    }
    for (size_t i = 0; i < world->vocabulary->count; i++) {
        const char *name = world->vocabulary->types[i]->name;
        if (vocabulary_find(&core_vocabulary, name)) {
            return problem_set(problem, "its concept \"%s\" is one of the core's; rename it", name);
        }
    }
    return true;
}

/* Copies the members that both sides know. The plug-in's others must be unset. */
static bool copy_members(void *to, size_t known, const char *from, size_t size, const char *name, problem_t *problem)
{
    memcpy(to, from, size < known ? size : known);
    for (size_t i = known; i < size; i++) {
        if (from[i] != 0) {
            return problem_set(problem, "it sets a member of %s that only a newer Muster has; upgrade, or " REBUILD,
                               name);
        }
    }
    return true;
}

/* The plug-in's table in this version's layout, with the members that it lacks unset. The plug-in keeps the copy, so
 * there is one however often, and from however many threads, it is loaded. */
static const world_t *read_table(world_plugin_t *plugin, problem_t *problem)
{
    const char *table = (const char *)plugin->world;
    world_t *copy = alloc_zeroed(1, sizeof *copy);
    world_t *earlier = NULL;
    if (copy_members(copy, offsetof(world_t, stage), table, plugin->stage_offset, "world_t", problem) &&
        copy_members(&copy->stage, sizeof copy->stage, table + plugin->stage_offset, plugin->stage_size, "stage_t",
                     problem) &&
        plugin_check_table(copy, problem) &&
        __atomic_compare_exchange_n(&plugin->loaded, &earlier, copy, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        return copy;
    }
    free(copy);
    return earlier;
}

static bool check_contract(void *library, world_plugin_t **out, problem_t *problem)
{
    *out = dlsym(library, "muster_world_plugin");
    if (!*out || ((*out)->contract == WORLD_CONTRACT && !(*out)->world)) {
        return problem_set(problem, "it is no world; a plug-in needs the line WORLD_PLUGIN(your_world)");
    }
    return (*out)->contract == WORLD_CONTRACT ||
           problem_set(problem,
                       "it was built for version %d of the world contract, and this Muster has version %d; " REBUILD,
                       (*out)->contract, WORLD_CONTRACT);
}

static bool check_file(const char *path, problem_t *problem)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return problem_set(problem, "%s; is it built?", strerror(errno));
    }
    char magic[SELFMAG];
    bool is_elf = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, ELFMAG, sizeof magic) == 0;
    fclose(file);
    return is_elf || problem_set(problem, "it is no shared library; name the .so that you built");
}

static const world_t *load(const char *path, problem_t *problem)
{
    if (!check_file(path, problem)) {
        return NULL;
    }
    /* The version is read first, with functions left unresolved, since another version's may not be here. */
    world_plugin_t *plugin = NULL;
    void *trial = dlopen(path, RTLD_LAZY);
    if (trial) {
        bool fits = check_contract(trial, &plugin, problem);
        dlclose(trial);
        if (!fits) {
            return NULL;
        }
    }
    void *library = trial ? dlopen(path, RTLD_NOW) : NULL;
    if (!library) {
        const char *cause = dlerror();
        size_t named = strncmp(cause, path, strlen(path)) == 0 ? strlen(path) + 2 : 0;
        problem_write(problem, "%s; " REBUILD, cause + named);
        return NULL;
    }
    return check_contract(library, &plugin, problem) ? read_table(plugin, problem) : NULL;
}

static const world_t *const *load_all(arena_t *arena, const char *const *paths, size_t count, problem_t *problem)
{
    const world_t **worlds = ARENA_NEW(arena, const world_t *, count + 1);
    for (size_t i = 0; i < count; i++) {
        worlds[i] = load(paths[i], problem);
        if (!worlds[i]) {
            problem_write_prefix(problem, "cannot load the plug-in %s: ", paths[i]);
            return NULL;
        }
    }
    return worlds;
}

static const char *shipped_path(arena_t *arena, const char *prefix, const char *world)
{
    return arena_format(arena, "%s/libexec/muster/%s/world.so", prefix, world);
}

const world_t *const *plugin_shipped(arena_t *arena, const char *prefix, problem_t *problem)
{
    struct dirent **entries = NULL;
    int count = scandir(path_join(arena, prefix, "libexec/muster"), &entries, NULL, alphasort);
    const char **paths = ARENA_NEW(arena, const char *, count > 0 ? (size_t)count : 0);
    size_t found = 0;
    for (int i = 0; i < count; i++) {
        paths[found] = shipped_path(arena, prefix, entries[i]->d_name);
        found += access(paths[found], F_OK) == 0;
        free(entries[i]);
    }
    free(entries);
    return load_all(arena, paths, found, problem);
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

bool plugin_default(arena_t *arena, value_t *scenario, const char *folder, problem_t *problem)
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

const world_t *const *plugin_worlds(arena_t *arena, const value_t *scenario, const char *folder, problem_t *problem)
{
    const value_t *own = value_get_any_case(scenario, "plugin");
    if (own && own->kind == VALUE_STRING) {
        const world_t *const *worlds =
            load_all(arena, (const char *[]){path_join(arena, folder, own->text)}, 1, problem);
        if (!worlds) {
            value_blame(own, problem);
        }
        return worlds;
    }
    const char *prefix = path_of_install(arena);
    const char *name = text_lowercase(arena, value_text_or(value_get_any_case(scenario, "world"), ""));
    const char *path = shipped_path(arena, prefix, name);
    return name_is_valid(name) && access(path, F_OK) == 0 ? load_all(arena, &path, 1, problem)
                                                          : plugin_shipped(arena, prefix, problem);
}

bool plugin_role(const plan_t *plan, const char *role, muster_role_module_t *out, problem_t *problem)
{
    arena_t arena = {0};
    const scenario_t *scenario = plan->scenario;
    const char *world = scenario->plugin ? path_join(&arena, plan->folder, scenario->plugin)
                                         : shipped_path(&arena, path_of_install(&arena), scenario->world);
    const char *path = arena_format(&arena, "%s/%s.so", path_folder(&arena, world), role);
    void *library = dlopen(path, RTLD_NOW);
    const muster_role_module_t *module = library ? dlsym(library, "muster_role_module") : NULL;
    if (!library) {
        problem_write(problem, "%s", dlerror());
    } else if (!module) {
        problem_write(problem, "%s is no role; its source needs the line MUSTER_ROLE(your_role)", path);
    }
    arena_release(&arena);
    *out = (muster_role_module_t){.role = module ? module->role : NULL};
    return module && tables_copy(&out->sizes, sizeof out->sizes, &module->sizes, module->sizes.sizes, problem);
}

void plugin_expose_library(void)
{
    const char *library = install_own_library();
    if (library) {
        dlopen(library, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    }
}
