#include "broker/server/seats.h"

#include "broker/core/roster.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/clock.h>
#include <stdlib.h>
#include <string.h>

static house_t *add_house(seats_t *self, const char *process, size_t seat_count, host_t *host)
{
    house_t *house = ARENA_NEW(self->arena, house_t, 1);
    house->process = process;
    house->index = self->house_count;
    house->seats = ARENA_NEW(self->arena, seat_t *, seat_count);
    house->seat_count = seat_count;
    house->host = host;
    house->since = clock_now();
    return self->houses[self->house_count++] = house;
}

house_t *seats_own_house(seats_t *self, const broker_t *broker, seat_t *seat)
{
    if (!seat->own) {
        const char *process =
            arena_format(self->arena, seat->twin ? "%s.verify" : "%s", broker_name(broker, seat->agent));
        seat->own = add_house(self, process, 1, NULL);
        seat->own->seats[0] = seat;
    }
    return seat->own;
}

static size_t numbered_agent(const cast_t *cast, const char *entry, int64_t number)
{
    arena_t arena = {0};
    size_t agent = cast_index(cast, arena_format(&arena, "%s-%" PRId64, entry, number));
    arena_release(&arena);
    return agent;
}

static house_t *give_home(seats_t *self, const broker_t *broker, seat_t *seat)
{
    const cast_t *cast = &broker->plan->roster;
    const actor_t *actor = &cast->actors[seat->agent];
    int64_t first = 0;
    int64_t last = 0;
    if (seat->twin || !roster_process_range(actor, &first, &last)) {
        return seat->home = seat->house = seats_own_house(self, broker, seat);
    }
    const char *process = arena_format(self->arena, "%s.%" PRId64 "-%" PRId64, actor->entry_name, first, last);
    house_t *house = add_house(self, process, (size_t)(last - first + 1), NULL);
    house->hosts = true;
    seat->home = house;
    for (size_t i = 0; i < house->seat_count; i++) {
        seat_t *mate = house->seats[i] = &self->all[numbered_agent(cast, actor->entry_name, first + (int64_t)i)];
        mate->home = mate->house = house;
        mate->place = i;
    }
    return house;
}

static seat_t *seat_in(seat_t *all, size_t agent_count, const seat_t *like)
{
    return &all[like->agent + (like->twin ? agent_count : 0)];
}

/* Moves the seats to a table for `agent_count` agents, and leaves the new ones blank. */
static void widen(seats_t *self, size_t agent_count)
{
    size_t count = agent_count * (self->twins ? 2 : 1);
    seat_t *all = alloc_zeroed(count + 1, sizeof *all);
    for (size_t i = 0; i < self->count; i++) {
        *seat_in(all, agent_count, &self->all[i]) = self->all[i];
    }
    for (size_t index = 0; index < self->house_count; index++) {
        house_t *house = self->houses[index];
        for (size_t i = 0; i < house->seat_count; i++) {
            house->seats[i] = seat_in(all, agent_count, house->seats[i]);
        }
        for (size_t i = 0; i < house->called_count; i++) {
            house->called[i] = seat_in(all, agent_count, house->called[i]);
        }
        house->doubted = house->doubted ? seat_in(all, agent_count, house->doubted) : NULL;
    }
    free(self->all);
    self->all = all;
    self->count = count;
    size_t most_houses = count + agent_count;
    self->houses = alloc_resize(self->houses, most_houses + 1, sizeof(house_t *));
    self->connected = alloc_resize(self->connected, most_houses + 1, sizeof(house_t *));
}

void seats_follow_cast(seats_t *self, const broker_t *broker, host_t *supervisor)
{
    widen(self, broker->agent_count);
    for (size_t i = 0; i < self->count; i++) {
        seat_t *seat = &self->all[i];
        seat->twin = i >= broker->agent_count;
        seat->agent = seat->twin ? i - broker->agent_count : i;
        if (!seat->home) {
            const agent_entry_t *entry = broker->plan->roster.actors[seat->agent].entry;
            give_home(self, broker, seat);
            seat->home->host = entry->external || (seat->twin && !entry->deterministic) ? NULL : supervisor;
        }
    }
}

seats_t seats_new(arena_t *arena, const broker_t *broker, host_t *supervisor, bool twins)
{
    seats_t self = {.arena = arena, .twins = twins};
    seats_follow_cast(&self, broker, supervisor);
    return self;
}

void seats_release(seats_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        arena_release(&self->all[i].answer_arena);
        recheck_release(&self->all[i].recheck);
    }
    for (size_t i = 0; i < self->house_count; i++) {
        free(self->houses[i]->called);
    }
    free(self->all);
    free(self->houses);
    free(self->connected);
}

/* Where `route` is, or would go. */
static size_t place_of(const seats_t *self, const route_t *route)
{
    size_t low = 0;
    for (size_t high = self->connected_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (route_compare(&self->connected[middle]->route, route) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

house_t *seats_on_route(const seats_t *self, const route_t *route)
{
    size_t place = place_of(self, route);
    bool found = place < self->connected_count && route_compare(&self->connected[place]->route, route) == 0;
    return found ? self->connected[place] : NULL;
}

seat_t *seats_twin(const seats_t *self, const broker_t *broker, size_t agent)
{
    size_t index = broker->agent_count + agent;
    return index < self->count && self->all[index].house->host ? &self->all[index] : NULL;
}

house_t *seats_find_process(const seats_t *self, const broker_t *broker, const char *process)
{
    const cast_t *cast = &broker->plan->roster;
    token_t stem = token_of(process);
    size_t length = strcspn(stem.text, ".");
    stem.text[length] = '\0';
    int64_t first = process[length] ? strtoll(process + length + 1, NULL, 10) : 0;
    size_t agent = first ? numbered_agent(cast, stem.text, first) : cast_index(cast, stem.text);
    if (agent == NOBODY) {
        return NULL;
    }
    const seat_t *seat = process[length] && !first ? seats_twin(self, broker, agent) : &self->all[agent];
    house_t *house = !seat ? NULL : first ? seat->home : seat->own;
    return house && strcmp(house->process, process) == 0 ? house : NULL;
}

void house_forget_turns(house_t *self)
{
    for (size_t i = 0; i < self->seat_count; i++) {
        self->seats[i]->recheck.has_turn = false;
        buffer_clear(&self->seats[i]->recheck.pending);
    }
}

void seats_connect(seats_t *self, house_t *house, const route_t *route)
{
    seats_disconnect(self, house);
    size_t place = place_of(self, route);
    memmove(&self->connected[place + 1], &self->connected[place], (self->connected_count++ - place) * sizeof house);
    self->connected[place] = house;
    house->route = *route;
    house->revision = -1;
    house->since = clock_now();
    for (size_t i = 0; i < house->seat_count; i++) {
        house->seats[i]->memory_stale = true;
    }
}

void seats_disconnect(seats_t *self, house_t *house)
{
    if (!house_is_connected(house)) {
        return;
    }
    size_t place = place_of(self, &house->route);
    memmove(&self->connected[place], &self->connected[place + 1], (--self->connected_count - place) * sizeof house);
    house->route.size = 0;
    house->since = clock_now();
    for (size_t i = 0; i < house->called_count; i++) {
        house->called[i]->dispatched = house->called[i]->dispatched && house->called[i]->house != house;
    }
    house->sent_count = house->dispatched_count = 0;
    house->doubted = NULL;
}
