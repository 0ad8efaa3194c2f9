#include "broker/server/seats.h"

#include "common/clock.h"

#include <string.h>

seats_t seats_new(arena_t *arena, const broker_t *broker, host_t *supervisor, bool twins)
{
    size_t count = broker->member_count * (twins ? 2 : 1);
    seats_t self = {ARENA_NEW(arena, seat_t, count), count, ARENA_NEW(arena, seat_t *, count), 0};
    for (size_t i = 0; i < count; i++) {
        seat_t *seat = &self.all[i];
        seat->twin = i >= broker->member_count;
        seat->member = seat->twin ? i - broker->member_count : i;
        const actor_t *actor = &broker->plan->cast.actors[seat->member];
        seat->process = arena_format(arena, seat->twin ? "%s.verify" : "%s", actor->name);
        seat->host = actor->entry->external || (seat->twin && !actor->entry->deterministic) ? NULL : supervisor;
        seat->since = clock_now();
    }
    return self;
}

void seats_release(seats_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        arena_release(&self->all[i].answer_arena);
    }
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

seat_t *seats_on_route(const seats_t *self, const route_t *route)
{
    size_t place = place_of(self, route);
    bool found = place < self->connected_count && route_compare(&self->connected[place]->route, route) == 0;
    return found ? self->connected[place] : NULL;
}

seat_t *seats_twin(const seats_t *self, const broker_t *broker, size_t member)
{
    size_t index = broker->member_count + member;
    return index < self->count && self->all[index].host ? &self->all[index] : NULL;
}

seat_t *seats_of_process(const seats_t *self, const broker_t *broker, const char *process)
{
    token_t name = token_of(process);
    name.text[strcspn(name.text, ".")] = '\0';
    size_t member = cast_index(&broker->plan->cast, name.text);
    if (member == NOBODY) {
        return NULL;
    }
    return strchr(process, '.') ? seats_twin(self, broker, member) : &self->all[member];
}

void seats_connect(seats_t *self, seat_t *seat, const route_t *route)
{
    seats_disconnect(self, seat);
    size_t place = place_of(self, route);
    memmove(&self->connected[place + 1], &self->connected[place], (self->connected_count++ - place) * sizeof seat);
    self->connected[place] = seat;
    seat->route = *route;
}

void seats_disconnect(seats_t *self, seat_t *seat)
{
    if (!seat_is_connected(seat)) {
        return;
    }
    size_t place = place_of(self, &seat->route);
    memmove(&self->connected[place], &self->connected[place + 1], (--self->connected_count - place) * sizeof seat);
    seat->route.size = 0;
    seat->dispatched = false;
    seat->since = clock_now();
}
