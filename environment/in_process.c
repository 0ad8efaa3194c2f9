#include "environment/in_process.h"

#include "broker/link/folder.h"
#include "common/alloc.h"
#include "common/file.h"
#include "environment/lookup.h"
#include "environment/plugin.h"
#include "environment/turn_watch.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double stall_seconds = 2; /* a turn that long gains nothing from being loaded */

/* Several entries may have the same module. */
typedef struct module {
    const muster_role_module_t *table;
    const char *files[2]; /* its own, and its program's */
    struct stat loaded[2];
    globals_t globals;
    bool writes_globals;
    struct module *next;
} module_t;

typedef struct {
    module_t *module;  /* NULL until it is loaded */
    const char *cause; /* NULL, or why it has been given up */
} loaded_entry_t;

struct in_process {
    loader_t loader;
    muster_engine_t *engine;
    const link_setup_t *setup;
    turn_watch_t watch;
    loaded_entry_t *entries;
    size_t entry_capacity;
    module_t *modules;
    const char *folder; /* NULL, or the working folder that a loaded program of the user's has asked for */
    arena_t arena;
};

/* NULL if the entry can be loaded: from `program`.so, unless it is a model's own. */
static const char *find_obstacle(in_process_t *self, const agent_entry_t *entry, const char **program)
{
    const plan_t *plan = &self->engine->plan;
    arena_t *arena = &self->arena;
    if (self->setup->verify) {
        return "--verify needs processes";
    }
    if (plan_is_external(plan, entry) || !entry->deterministic) {
        return entry->deterministic ? "external" : "not deterministic";
    }
    if (entry_is_confined(entry)) {
        return entry->sandbox ? "a sandbox needs a process" : "a budget needs a process";
    }
    if (entry->has_deadline || self->setup->has_deadline_s) {
        return "a deadline needs a process";
    }
    if (plan_is_played_by_model(plan, entry)) {
        return NULL;
    }
    if (!(*program = lookup_program(arena, plan, entry))) {
        return "its command is not just the path of a program";
    }
    if (access(arena_format(arena, "%s.so", *program), F_OK) != 0) {
        return arena_format(arena, "there is no module %s.so", *program);
    }
    const char *folder = plan_folder(plan, arena, entry);
    bool is_elsewhere =
        self->folder && (entry->has_command || plan->scenario->plugin) && strcmp(folder, self->folder) != 0;
    return is_elsewhere ? "it runs in another folder than the loaded agents" : NULL;
}

static bool has_module(void *context, const agent_entry_t *entry)
{
    return !find_obstacle(context, entry, &(const char *){NULL});
}

static module_t *add_module(in_process_t *self, const muster_role_module_t *table, const char *path,
                            const char *program)
{
    module_t *module = ARENA_NEW(&self->arena, module_t, 1);
    *module = (module_t){table, {path, program}, .next = self->modules};
    for (size_t i = 0; i < COUNT_OF(module->files); i++) {
        stat(module->files[i], &module->loaded[i]);
    }
    return self->modules = module;
}

static module_t *open_script(in_process_t *self, const agent_entry_t *entry, problem_t *cause)
{
    const plan_t *plan = &self->engine->plan;
    muster_role_module_t *table = ARENA_NEW(&self->arena, muster_role_module_t, 1);
    *table = (muster_role_module_t){lookup_script(self->engine->players.language, plan, entry, cause), MUSTER_SIZES};
    const char *path = path_join(&self->arena, plan->folder, plan->scenario->plugin);
    return table->role ? add_module(self, table, path, path) : NULL;
}

static module_t *open_module(in_process_t *self, const char *program, problem_t *cause)
{
    const char *path = arena_format(&self->arena, "%s.so", program);
    const muster_role_module_t *table = plugin_load_role(path, cause);
    module_t *module = self->modules;
    while (module && module->table != table) {
        module = module->next;
    }
    if (module || !table) {
        return module;
    }
    module = add_module(self, table, path, program);
    globals_open(&module->globals, table);
    return module;
}

static bool is_rebuilt(const module_t *module)
{
    for (size_t i = 0; i < COUNT_OF(module->files); i++) {
        struct stat now = {0};
        stat(module->files[i], &now);
        if (now.st_ino != module->loaded[i].st_ino || now.st_mtim.tv_sec != module->loaded[i].st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != module->loaded[i].st_mtim.tv_nsec) {
            return true;
        }
    }
    return false;
}

static const char writes_globals[] = "its role writes to a global variable, which loaded agents would share";
static const char rebuilt[] = "it has been built again, and a module cannot be replaced";

/* A role may open files by relative paths, so the environment works where the role's process would. */
static bool enter_folder(in_process_t *self, const agent_entry_t *entry)
{
    const plan_t *plan = &self->engine->plan;
    if (self->folder || plan_is_played_by_model(plan, entry) || !(entry->has_command || plan->scenario->plugin)) {
        return true;
    }
    const char *folder = plan_folder(plan, &self->arena, entry);
    self->folder = chdir(folder) == 0 ? folder : NULL;
    return self->folder != NULL;
}

static load_result_t load_new(in_process_t *self, size_t place, problem_t *cause)
{
    const agent_entry_t *entry = &self->engine->plan.scenario->agents.items[place];
    const char *program = NULL;
    const char *obstacle = find_obstacle(self, entry, &program);
    if (obstacle || !enter_folder(self, entry)) {
        problem_write(cause, "%s", obstacle ? obstacle : "its folder is missing");
        return LOAD_DECLINED;
    }
    turn_mark_begin(self->watch.file->marks, place); /* a module may run code as it is loaded */
    module_t *module = program ? open_module(self, program, cause) : open_script(self, entry, cause);
    turn_mark_end(self->watch.file->marks);
    if (!module) {
        return LOAD_BROKEN;
    }
    if (module->globals.other_state) {
        problem_write(cause, "its role uses %s, whose state loaded agents would share", module->globals.other_state);
        return LOAD_DECLINED;
    }
    if (is_rebuilt(module) || globals_have_changed(&module->globals)) {
        problem_write(cause, "%s", is_rebuilt(module) ? rebuilt : writes_globals);
        return LOAD_DECLINED;
    }
    if (!players_assign(&self->engine->players, place, module->table, &module->globals, cause)) {
        problem_write_prefix(cause, "%s was ", module->files[0]);
        return LOAD_BROKEN;
    }
    self->entries[place].module = module;
    return LOAD_DONE;
}

static load_result_t load(void *context, size_t place, problem_t *cause)
{
    in_process_t *self = context;
    if (place >= TURN_WATCH_MAX_ENTRIES) {
        problem_write(cause, "only the first %d entries are loaded", TURN_WATCH_MAX_ENTRIES);
        return LOAD_DECLINED;
    }
    self->entries = alloc_reserve_zeroed(self->entries, &self->entry_capacity, place + 1, sizeof *self->entries);
    const loaded_entry_t *entry = &self->entries[place];
    uint8_t *state = &self->watch.file->states[place];
    load_result_t result = *state == ENTRY_DECLINED ? LOAD_DECLINED : LOAD_GIVEN_UP;
    if (*state == ENTRY_CRASHED) {
        problem_write(cause, "it crashed the environment");
    } else if (*state == ENTRY_STALLED) {
        problem_write(cause, "a turn took more than %g s", self->watch.patience_s);
    } else if (*state == ENTRY_LOADABLE && entry->cause) {
        problem_write(cause, "%s", entry->cause);
        result = entry->module->writes_globals ? LOAD_DECLINED : LOAD_GIVEN_UP;
    } else if (*state == ENTRY_LOADABLE) {
        result = entry->module ? LOAD_DONE : load_new(self, place, cause);
    }
    *state = result == LOAD_DONE ? ENTRY_LOADABLE : result == LOAD_GIVEN_UP ? ENTRY_GIVEN_UP : ENTRY_DECLINED;
    return result;
}

static void give_up(in_process_t *self, size_t place, const char *cause)
{
    if (self->entries[place].cause) {
        return;
    }
    self->entries[place].cause = arena_string(&self->arena, cause);
    for (size_t i = 0; i < self->engine->plan.roster.count; i++) {
        if (!self->engine->plan.roster.actors[i].is_removed && plan_entry_of(&self->engine->plan, i) == place) {
            players_forget(&self->engine->players, i);
        }
    }
}

/* Any answer that the module has just given may have read the variable, so all of them are taken back. */
static void give_up_module(in_process_t *self, module_t *module, const agent_list_t *agents)
{
    module->writes_globals = true;
    for (size_t i = 0; i < agents->count; i++) {
        broker_agent_t *agent = &self->engine->broker->agents[agents->items[i]];
        if (agent->turn == TURN_ANSWERED &&
            self->entries[plan_entry_of(&self->engine->plan, agents->items[i])].module == module) {
            envelope_drop_drafts(agent->answer.drafts);
            agent->answer = (response_t){0};
            agent->turn = TURN_AWAITED;
        }
    }
    for (size_t i = 0; i < self->entry_capacity; i++) {
        if (self->entries[i].module == module) {
            give_up(self, i, writes_globals);
        }
    }
}

static bool answer(void *context, const agent_list_t *agents)
{
    in_process_t *self = context;
    problem_t problem;
    size_t failed = players_answer(&self->engine->players, self->engine->broker, agents, &problem);
    bool is_complete = failed == NOBODY;
    for (module_t *module = self->modules; module; module = module->next) {
        bool is_due = failed != NOBODY || !globals_are_small(&module->globals);
        if (is_due && !module->writes_globals && globals_have_changed(&module->globals)) {
            give_up_module(self, module, agents);
            is_complete = false;
        }
    }
    if (failed != NOBODY) {
        give_up(self, plan_entry_of(&self->engine->plan, failed), problem.text);
    }
    return is_complete;
}

static bool unload_if_rebuilt(void *context, size_t place)
{
    in_process_t *self = context;
    bool is_outdated = is_rebuilt(self->entries[place].module);
    if (is_outdated) {
        give_up(self, place, rebuilt);
    }
    return is_outdated;
}

static void start_call(void *context, const open_call_t *call)
{
    const in_process_t *self = context;
    muster_engine_t *engine = self->engine;
    self->watch.file->is_calling[plan_entry_of(&engine->plan, call->agent)] = true;
    players_start_call(&engine->players, engine->broker, call);
}

static call_pool_t *calls_of(void *context)
{
    return ((in_process_t *)context)->engine->players.calls;
}

static void offer_outcomes(void *context, call_taker_t *take, void *taker)
{
    call_pool_offer(calls_of(context), take, taker);
}

static void settle_call(void *context, const char *ticket)
{
    const in_process_t *self = context;
    call_pool_settle(calls_of(context), ticket);
    if (call_pool_is_idle(calls_of(context))) {
        memset(self->watch.file->is_calling, 0, sizeof self->watch.file->is_calling);
    }
}

static void wait_beside_calls(void *context, void (*block)(void *argument, int descriptor), void *argument)
{
    call_pool_wait(calls_of(context), block, argument);
}

/* In the form that a shared process uses, so that `muster logs` finds the agent's lines. */
static void log_line(void *context, const char *agent, const char *text)
{
    const in_process_t *self = context;
    fprintf(stderr, "[%s] tick %" PRId64 ": %s\n", agent, self->engine->broker->tick, text);
}

in_process_t *in_process_new(muster_engine_t *engine, const link_setup_t *setup, problem_t *problem)
{
    in_process_t *self = alloc_zeroed(1, sizeof *self);
    *self = (in_process_t){
        {self, load, has_module, answer, unload_if_rebuilt, start_call, offer_outcomes, settle_call, wait_beside_calls},
        engine,
        setup};
    if (!turn_watch_open(&self->watch, path_join(&self->arena, setup->folder_name, FOLDER_LOADED), setup->has_crashed,
                         fmin(stall_seconds, setup->turn_timeout_s), problem)) {
        arena_release(&self->arena);
        free(self);
        return NULL;
    }
    engine->players.marks = self->watch.file->marks;
    engine->players.logger = (logger_t){log_line, self};
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that the log has what a role printed before a crash */
    return self;
}

void in_process_destroy(in_process_t **self)
{
    in_process_t *in_process = *self;
    if (!in_process) {
        return;
    }
    in_process->engine->players.marks = NULL;
    in_process->engine->players.logger = (logger_t){0};
    turn_watch_close(&in_process->watch);
    for (module_t *module = in_process->modules; module; module = module->next) {
        globals_release(&module->globals);
    }
    free(in_process->entries);
    arena_release(&in_process->arena);
    free(in_process);
    *self = NULL;
}

const loader_t *in_process_loader(const in_process_t *self)
{
    return self ? &self->loader : NULL;
}
