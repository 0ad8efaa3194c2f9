#include "environment/plugin.h"

#include "agents/tables.h"
#include "common/install.h"
#include "concepts/core.h"
#include "ontology/ontology.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <muster/alloc.h>
#include <muster/learning.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REBUILD "build it again against this Muster"

static const char *missing_part(const world_t *world)
{
    const world_learning_t *learning = world->stage.learning;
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
        {"admit", world->admit || !world->populate},
        {"load", world->load},
        {"destroy", world->destroy},
        {"stage.handle", world->stage.handle},
        {"stage.sense", world->stage.sense || !world->stage.topics},
        {"stage.step", world->stage.step},
        {"stage.save", world->stage.save},
        {"stage.scene", world->stage.scene},
        {"stage.metrics", world->stage.metrics},
        {"stage.learning->spaces", !learning || learning->spaces},
        {"stage.learning->observe", !learning || learning->observe},
        {"stage.learning->act", !learning || learning->act},
        {"stage.learning->reward", !learning || learning->reward || learning->score},
        {"stage.learning->state_size", !learning || learning->state_size || !learning->state},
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
    for (const world_role_t *role = world->roles; role && role->name; role++) {
        if (role->percept && ontology_find_topic(world->stage.topics, role->percept->name) != role->percept) {
            return problem_set(problem, "the percept of its role \"%s\" is not among \"stage.topics\"", role->name);
        }
    }
    for (size_t i = 0; i < world->vocabulary->count; i++) {
        const char *name = world->vocabulary->types[i]->name;
        if (vocabulary_find(&core_vocabulary, name)) {
            return problem_set(problem, "its concept \"%s\" is one of the core's; rename it", name);
        }
    }
    return true;
}

static bool reject_member(const char *table, problem_t *problem)
{
    return problem_set(problem, "it sets a member of %s that only a newer Muster has; upgrade, or " REBUILD, table);
}

/* The plug-in's table in this version's layout, with the members that it lacks unset. The plug-in keeps the copy, so
 * there is one however often, and from however many threads, it is loaded. */
static const world_t *read_table(world_plugin_t *plugin, problem_t *problem)
{
    const char *table = (const char *)plugin->world;
    world_t *copy = alloc_zeroed(1, sizeof *copy);
    world_t *earlier = NULL;
    if ((tables_copy(copy, offsetof(world_t, stage), table, plugin->stage_offset) ||
         reject_member("world_t", problem)) &&
        (tables_copy(&copy->stage, sizeof copy->stage, table + plugin->stage_offset, plugin->stage_size) ||
         reject_member("stage_t", problem)) &&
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

/* A plug-in links nothing of ours, and finds our functions in the process. This lets it, even if they are in a library
 * that was loaded with RTLD_LOCAL, as Python loads libmuster and environment.so. */
static void expose_library(void)
{
    const char *library = install_own_library();
    if (library) {
        dlopen(library, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    }
}

static const world_t *load(const char *path, problem_t *problem)
{
    expose_library();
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

const world_t *plugin_load_world(const char *path, problem_t *problem)
{
    const world_t *world = check_file(path, problem) ? load(path, problem) : NULL;
    if (!world) {
        problem_write_prefix(problem, "cannot load the plug-in %s: ", path);
    }
    return world;
}

const muster_role_module_t *plugin_load_role(const char *path, problem_t *problem)
{
    expose_library();
    void *library = dlopen(path, RTLD_NOW);
    const muster_role_module_t *module = library ? dlsym(library, "muster_role_module") : NULL;
    if (!library) {
        problem_write(problem, "%s%s", dlerror(), access(path, F_OK) == 0 ? "; " REBUILD : "");
    } else if (!module) {
        problem_write(problem, "%s is no role; its source needs the line MUSTER_ROLE(your_role)", path);
    }
    return module;
}
