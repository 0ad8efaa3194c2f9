#include "broker/server/newcomers.h"

#include "broker/core/roster.h"
#include "broker/server/keeper.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>

bool newcomers_fit(const server_t *self, const event_t *event, problem_t *problem)
{
    uintmax_t needed = self->seats.house_count + LINK_SPARE_DESCRIPTORS;
    for (size_t i = 0; i < event->add.count; i++) {
        const agent_entry_t *entry = &event->add.items[i];
        needed += entry_process_count(entry) + (self->setup->verify ? entry_agent_count(entry) : 0);
    }
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) != 0 || needed <= limit.rlim_cur ||
           problem_set(problem,
                       "too few file descriptors: at least %ju are needed, and this run has %ju; let the agents share "
                       "processes, or start the run under a higher `ulimit -n`",
                       needed, (uintmax_t)limit.rlim_cur);
}

/* A program of the user's own may have asked for the ontology, and does so only as it starts. */
static void teach_ontology(server_t *self)
{
    size_t count = self->broker->plan->ontology.count;
    for (size_t i = 0; self->vocabularies_seen < count && i < self->seats.house_count; i++) {
        house_t *house = self->seats.houses[i];
        bool is_replaceable = house->running && !house->stopping && house->host && !house->host->borrows;
        if (is_replaceable && server_entry(self, house->seats[0])->has_command) {
            keeper_start(self, house, true);
        }
    }
    self->vocabularies_seen = count;
}

void newcomers_seat(server_t *self)
{
    teach_ontology(self);
    size_t first = self->seats.house_count;
    seats_follow_cast(&self->seats, self->broker, &self->supervisor);
    for (size_t i = first; i < self->seats.house_count; i++) {
        house_t *house = self->seats.houses[i];
        if (self->replayer && !server_entry(self, house->seats[0])->deterministic) {
            house->host = NULL; /* its recorded answers stand in for it */
        }
        if (house->host) {
            keeper_start(self, house, true);
        }
    }
}

bool newcomers_is_early(const server_t *self, const char *process)
{
    for (size_t i = 0; i < self->setup->children.count; i++) {
        if (strcmp(self->setup->children.items[i].process, process) == 0) {
            return strcmp(process, ENVIRONMENT_NAME) != 0 && !seats_find_process(&self->seats, self->broker, process);
        }
    }
    return false;
}

static bool comes_with(const event_t *event, const actor_t *actor)
{
    for (size_t i = 0; i < event->add.count; i++) {
        if (strcmp(event->add.names[i], actor->entry_name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_awaited(const server_t *self, const event_t *event, size_t agent)
{
    return !self->broker->agents[agent].down && !house_is_connected(self->seats.all[agent].house) &&
           comes_with(event, &self->broker->plan->roster.actors[agent]);
}

bool newcomers_report(const server_t *self, const event_t *event, arena_t *arena, control_arrival_t *out)
{
    const cast_t *cast = &self->broker->plan->roster;
    for (size_t i = cast->initial_count; i < cast->count; i++) {
        if (is_awaited(self, event, i)) {
            return false;
        }
    }
    size_t most = cast->count - cast->initial_count;
    *out = (control_arrival_t){.paused = server_is_held(self),
                               .agents.items = ARENA_NEW(arena, const char *, most),
                               .agents_down.items = ARENA_NEW(arena, const char *, most)};
    for (size_t i = cast->initial_count; i < cast->count; i++) {
        const actor_t *actor = &cast->actors[i];
        if (!comes_with(event, actor)) {
            continue;
        }
        out->tick = actor->entry->added_at;
        out->agents.items[out->agents.count++] = actor->name;
        if (self->broker->agents[i].down) {
            out->agents_down.items[out->agents_down.count++] = actor->name;
        }
    }
    return true;
}
