#include "broker/server/placement.h"

#include "broker/link/link.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRIES_NAMED = 12 };

/* ZeroMQ aborts when the descriptors run out, so that must not happen. */
static bool check_room(const placement_t *self, uint64_t processes, bool is_birth, problem_t *problem)
{
    const char *kind = is_birth ? " with births" : self->driver->loader ? " under --in-process" : "";
    int most = kind[0] ? LINK_MAX_UNPLANNED_PROCESSES : LINK_MAX_PROCESSES;
    if (processes > (uint64_t)most) {
        return problem_set(problem,
                           "a run%s has at most %d processes; let the agents share them, as with \"per_process: all\"",
                           kind, most);
    }
    uint64_t needed = processes + LINK_SPARE_DESCRIPTORS;
    return needed <= self->driver->descriptor_limit ||
           problem_set(problem,
                       "too few file descriptors: at least %" PRIu64 " are needed, and this run has %" PRIu64
                       "; let the agents share processes, or start the run under a higher `ulimit -n`",
                       needed, self->driver->descriptor_limit);
}

/* The run would have gone on with the entry loaded, so it must not fail for want of processes. If `more` of them would
 * fill half of its room, the agents share some. */
static void share_if_crowded(placement_t *self, size_t entry, size_t more)
{
    if (self->results[entry] == LOAD_GIVEN_UP &&
        !check_room(self, 2 * (self->sessions->count + more), false, &(problem_t){{0}})) {
        sessions_crowd(self->sessions, entry);
    }
}

bool placement_check_room(const placement_t *self, const event_t *add, problem_t *problem)
{
    const loader_t *loader = self->driver->loader;
    uint64_t processes = self->sessions->count;
    for (const agent_entry_t *entry = add->add.items; entry < add->add.items + add->add.count; entry++) {
        if (!loader || !loader->has_module(loader->context, entry)) {
            processes += entry_process_count(entry) + (self->setup->verify ? entry_agent_count(entry) : 0);
        }
    }
    return check_room(self, processes, false, problem);
}

static bool needs_place(const placement_t *self, size_t index)
{
    const server_agent_t *agent = sessions_agent(self->sessions, index);
    return self->run->state != RUN_FAILED && !self->broker->plan->roster.actors[index].is_removed &&
           !placement_is_loaded(self, index) && !(agent && agent->home);
}

/* A failure comes before any of the new processes is ordered. */
static server_agent_t *place(placement_t *self, size_t index)
{
    share_if_crowded(self, plan_entry_of(self->broker->plan, index), 1);
    server_agent_t *agent = sessions_place(self->sessions, index);
    if (plan_is_replay(self->broker->plan) && plan_is_recorded(self->broker->plan, index)) {
        agent->home->host = NULL; /* its recorded answers are used instead */
    }
    problem_t problem;
    if (!check_room(self, self->sessions->count, actor_is_spawned(&self->broker->plan->roster.actors[index]),
                    &problem)) {
        run_fail(self->run, "%s cannot have a process at tick %" PRId64 ": %s", broker_name(self->broker, index),
                 self->broker->tick, problem.text);
    }
    return agent;
}

/* `old_count` entries had been placed before, so any agent of theirs that needs a place has been loaded until now. */
static void place_all(placement_t *self, size_t old_count, agent_list_t *placed)
{
    const broker_t *broker = self->broker;
    for (int is_spawned = 0; is_spawned <= 1; is_spawned++) {
        for (size_t i = 0; i < broker->agent_count; i++) {
            if (actor_is_spawned(&broker->plan->roster.actors[i]) == is_spawned && !broker->agents[i].is_newborn &&
                needs_place(self, i)) {
                server_agent_t *agent = place(self, i);
                agent->was_loaded = agent->home->entry < old_count;
                agent_list_add(placed, i);
            }
        }
    }
}

static void start_processes(placement_t *self, const agent_list_t *agents)
{
    for (size_t i = 0; i < agents->count && self->run->state != RUN_FAILED; i++) {
        const server_agent_t *agent = sessions_agent(self->sessions, agents->items[i]);
        for (; agent && !self->broker->agents[agents->items[i]].down; agent = agent->twin) {
            if (agent->session->host && !session_is_live(agent->session)) {
                processes_start(self->processes, agent->session, true);
            }
        }
    }
}

/* The line for the user: "a, b (one cause); c (another)". */
typedef struct {
    buffer_t text;
    problem_t cause; /* of the entries that were named last */
    size_t count;
} declined_t;

static void name_declined(declined_t *self, const char *entry, const problem_t *cause)
{
    if (self->count++ >= ENTRIES_NAMED) {
        return;
    }
    if (self->count > 1 && strcmp(cause->text, self->cause.text) != 0) {
        buffer_format(&self->text, " (%s); %s", self->cause.text, entry);
    } else {
        buffer_format(&self->text, "%s%s", self->count > 1 ? ", " : "running in processes: ", entry);
    }
    self->cause = *cause;
}

static void tell_declined(placement_t *self, declined_t *declined)
{
    if (declined->count > 0 && self->run->state != RUN_FAILED) {
        buffer_format(&declined->text, " (%s)", declined->cause.text);
        if (declined->count > ENTRIES_NAMED) {
            buffer_format(&declined->text, "; and %zu more entries", declined->count - ENTRIES_NAMED);
        }
        link_unloaded_t unloaded = {buffer_text(&declined->text)};
        self->driver->tell_supervisor(self->driver->context, link_unloaded_content(&unloaded), true);
    }
    buffer_release(&declined->text);
}

static size_t count_agents(const plan_t *plan, size_t entry)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->roster.count; i++) {
        count += !plan->roster.actors[i].is_removed && plan_entry_of(plan, i) == entry;
    }
    return count;
}

/* Asks the loader about the new entries, and about those that it has had until now. */
static void review_entries(placement_t *self)
{
    const loader_t *loader = self->driver->loader;
    const scenario_t *scenario = self->broker->plan->scenario;
    declined_t declined = {0};
    self->results = alloc_resize(self->results, scenario->agents.count + 1, sizeof *self->results);
    for (size_t i = 0; i < scenario->agents.count; i++) {
        if (i < self->entry_count && self->results[i] != LOAD_DONE) {
            continue;
        }
        problem_t cause = {""};
        self->results[i] = loader ? loader->load(loader->context, i, &cause) : LOAD_DECLINED;
        if (self->results[i] == LOAD_GIVEN_UP) {
            share_if_crowded(self, i, count_agents(self->broker->plan, i));
        }
        if (self->results[i] == LOAD_BROKEN && !*self->run->has_begun) {
            run_fail(self->run, "cannot load %s: %s", scenario->agents.names[i], cause.text);
        } else if (cause.text[0]) {
            name_declined(&declined, scenario->agents.names[i], &cause);
        }
    }
    self->entry_count = scenario->agents.count;
    tell_declined(self, &declined);
}

void placement_start(placement_t *self)
{
    agent_list_t placed = {0};
    self->population_told = self->broker->population;
    review_entries(self);
    place_all(self, 0, &placed);
    free(placed.items);
    if (self->run->state != RUN_FAILED) {
        processes_adopt(self->processes);
    }
}

void placement_follow_roster(placement_t *self)
{
    agent_list_t placed = {0};
    size_t old_count = self->entry_count;
    processes_follow_ontology(self->processes);
    review_entries(self);
    place_all(self, old_count, &placed);
    start_processes(self, &placed);
    free(placed.items);
}

void placement_play_loaded(placement_t *self)
{
    const loader_t *loader = self->driver->loader;
    agent_list_t *loaded = &self->dispatch->loaded;
    while (loaded->count > 0 && self->run->state != RUN_FAILED && !loader->answer(loader->context, loaded)) {
        placement_follow_roster(self);
        dispatch_review_loaded(self->dispatch);
    }
    loaded->count = 0;
}

void placement_follow_restart(placement_t *self, size_t index)
{
    const loader_t *loader = self->driver->loader;
    if (placement_is_loaded(self, index) &&
        loader->unload_if_rebuilt(loader->context, plan_entry_of(self->broker->plan, index))) {
        placement_follow_roster(self);
    }
}

void placement_note_birth(placement_t *self)
{
    enum { GROWTH_SHARE = 64 };
    if (self->broker->population > self->population_told + self->population_told / GROWTH_SHARE) {
        self->population_told = self->broker->population;
        transport_tell_supervisor(self->driver, link_grown_content(&(link_grown_t){(int64_t)self->population_told}));
    }
}

void placement_note_removal(placement_t *self, size_t index)
{
    self->removals++;
    dispatch_cancel(self->dispatch, index);
}

/* Ends a removed agent's own processes. Returns whether it has left a place in a shared one. */
static bool dismiss(placement_t *self, size_t index)
{
    const server_agent_t *agent = index < self->sessions->agent_capacity ? self->sessions->agents[index] : NULL;
    bool has_shared = agent && agent->home && agent->home->is_shared;
    for (; agent; agent = agent->twin) {
        if (agent->own) {
            processes_dismiss(self->processes, agent->own);
        }
    }
    sessions_vacate(self->sessions, index);
    return has_shared;
}

void placement_settle(placement_t *self)
{
    const broker_t *broker = self->broker;
    bool has_vacancy = false;
    for (size_t i = 0; i < broker->removed.count; i++) {
        has_vacancy = dismiss(self, broker->removed.items[i]) || has_vacancy;
    }
    for (size_t i = 0; i < broker->born.count; i++) {
        if (needs_place(self, broker->born.items[i])) {
            place(self, broker->born.items[i]);
        }
    }
    start_processes(self, &broker->born);
    for (size_t i = 0; has_vacancy && i < self->sessions->count; i++) {
        session_t *session = self->sessions->items[i];
        if (session->is_shared && !session_is_needed(session, broker)) {
            processes_reconcile(self->processes, session);
        }
    }
}

void placement_release(placement_t *self)
{
    free(self->results);
}
