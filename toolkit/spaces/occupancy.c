#include "toolkit/spaces/occupancy.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>

enum { RUN_BITS = 6 };

static unsigned bits_of_run(int level)
{
    return RUN_BITS * (unsigned)(level + 1);
}

void occupancy_init(occupancy_t *self, size_t place_count, size_t capacity)
{
    *self = (occupancy_t){
        .place_count = place_count, .capacity = capacity, .places = alloc_zeroed(place_count, sizeof(place_t))};
    for (int level = 0; level < OCCUPANCY_LEVELS; level++) {
        self->taken_in_run[level] = alloc_zeroed((place_count >> bits_of_run(level)) + 1, sizeof(uint32_t));
    }
}

void occupancy_release(occupancy_t *self)
{
    free(self->places);
    free(self->place_of);
    free(self->next);
    free(self->previous);
    for (int level = 0; level < OCCUPANCY_LEVELS; level++) {
        free(self->taken_in_run[level]);
    }
}

bool occupant_check(size_t occupant, problem_t *problem)
{
    return occupant < SPACE_MAX_OCCUPANTS ||
           problem_set(problem, "an occupant's number is from 0 to %d, not %zu", SPACE_MAX_OCCUPANTS - 1, occupant);
}

static void make_known(occupancy_t *self, size_t count)
{
    if (count > self->room) {
        self->place_of = alloc_reserve(self->place_of, &self->room, count, sizeof *self->place_of);
        self->next = alloc_resize(self->next, self->room, sizeof *self->next);
        self->previous = alloc_resize(self->previous, self->room, sizeof *self->previous);
    }
    for (; self->known < count; self->known++) {
        self->place_of[self->known] = self->next[self->known] = self->previous[self->known] = -1;
    }
}

static void count_taken(occupancy_t *self, size_t place, int change)
{
    self->taken += (size_t)change;
    for (int level = 0; level < OCCUPANCY_LEVELS; level++) {
        self->taken_in_run[level][place >> bits_of_run(level)] += (uint32_t)change;
    }
}

static bool is_full(const occupancy_t *self, size_t place)
{
    return self->capacity > 0 && self->places[place].count >= self->capacity;
}

void occupancy_remove(occupancy_t *self, size_t occupant)
{
    int64_t place = occupancy_place_of(self, occupant);
    if (place < 0) {
        return;
    }
    int64_t next = self->next[occupant];
    int32_t previous = self->previous[occupant];
    if (next >= 0) {
        self->previous[next] = previous;
    }
    if (previous >= 0) {
        self->next[previous] = next;
    } else {
        self->places[place].first = (uint32_t)next;
    }
    if (--self->places[place].count == 0) {
        count_taken(self, (size_t)place, -1);
    }
    self->place_of[occupant] = self->next[occupant] = self->previous[occupant] = -1;
    self->population--;
}

bool occupancy_put(occupancy_t *self, size_t occupant, size_t place)
{
    if (occupancy_place_of(self, occupant) == (int64_t)place) {
        return true;
    }
    if (is_full(self, place)) {
        return false;
    }
    make_known(self, occupant + 1);
    occupancy_remove(self, occupant);
    place_t *target = &self->places[place];
    if (target->count++ == 0) {
        count_taken(self, place, 1);
    } else {
        self->next[occupant] = target->first;
        self->previous[target->first] = (int32_t)occupant;
    }
    target->first = (uint32_t)occupant;
    self->place_of[occupant] = (int64_t)place;
    self->population++;
    return true;
}

void occupancy_append(const occupancy_t *self, size_t place, size_t except, occupants_t *list)
{
    size_t occupant = self->places[place].first;
    for (size_t left = self->places[place].count; left > 0; left--) {
        if (occupant != except) {
            list->items[list->count++] = occupant;
        }
        occupant = (size_t)self->next[occupant];
    }
}

occupants_t occupancy_list(const occupancy_t *self, size_t place, arena_t *arena)
{
    occupants_t list = {ARENA_NEW(arena, size_t, self->places[place].count), 0};
    occupancy_append(self, place, SPACE_NOBODY, &list);
    return list;
}

occupants_t occupancy_everyone(const occupancy_t *self, arena_t *arena)
{
    occupants_t list = {ARENA_NEW(arena, size_t, self->population), 0};
    for (size_t occupant = 0; occupant < self->known; occupant++) {
        if (self->place_of[occupant] >= 0) {
            list.items[list.count++] = occupant;
        }
    }
    return list;
}

/* The last run of a level may reach past the last place. That does no harm, since the wanted place comes before. */
int64_t occupancy_random_empty(const occupancy_t *self, random_t *random)
{
    if (self->taken == self->place_count) {
        return -1;
    }
    size_t to_skip = random_below(random, self->place_count - self->taken);
    size_t place = 0;
    for (int level = OCCUPANCY_LEVELS - 1; level >= 0; level--) {
        size_t length = (size_t)1 << bits_of_run(level);
        const uint32_t *taken = &self->taken_in_run[level][place >> bits_of_run(level)];
        for (; to_skip >= length - *taken; taken++) {
            to_skip -= length - *taken;
            place += length;
        }
    }
    for (; to_skip > 0 || self->places[place].count > 0; place++) {
        to_skip -= self->places[place].count == 0;
    }
    return (int64_t)place;
}

muster_saved_occupants_t occupancy_save(const occupancy_t *self)
{
    return (muster_saved_occupants_t){.places = {self->place_of, self->known}, .next = {self->next, self->known}};
}

/* Notes who comes before whom. Each may follow only one other, of its own place. */
static bool load_links(occupancy_t *self, const muster_saved_occupants_t *saved, const char *noun, problem_t *problem)
{
    for (size_t occupant = 0; occupant < self->known; occupant++) {
        int64_t place = self->place_of[occupant] = saved->places.items[occupant];
        int64_t next = self->next[occupant] = saved->next.items[occupant];
        if (place < -1 || place >= (int64_t)self->place_count) {
            return problem_set(problem, "occupant %zu has %s %" PRId64 ", but there are only %zu", occupant, noun,
                               place, self->place_count);
        }
        if (next == -1) {
            continue;
        }
        if (place < 0 || next < 0 || next >= (int64_t)self->known || saved->places.items[next] != place ||
            self->previous[next] >= 0) {
            return problem_set(problem, "occupant %" PRId64 " cannot follow occupant %zu in its %s", next, occupant,
                               noun);
        }
        self->previous[next] = (int32_t)occupant;
    }
    return true;
}

/* Walks the list that begins with an occupant. */
static bool load_place(occupancy_t *self, size_t first, const char *noun, problem_t *problem)
{
    size_t place = (size_t)self->place_of[first];
    if (self->places[place].count > 0) {
        return problem_set(problem, "the occupants of %s %zu are not in one list", noun, place);
    }
    self->places[place].first = (uint32_t)first;
    count_taken(self, place, 1);
    for (int64_t occupant = (int64_t)first; occupant >= 0; occupant = self->next[occupant]) {
        if (is_full(self, place)) {
            return problem_set(problem, "%s %zu has more occupants than its capacity of %zu", noun, place,
                               self->capacity);
        }
        self->places[place].count++;
        self->population++;
    }
    return true;
}

bool occupancy_load(occupancy_t *self, const muster_saved_occupants_t *saved, const char *noun, problem_t *problem)
{
    size_t count = saved->places.count;
    if (saved->next.count != count) {
        return problem_set(problem, "\"places\" has %zu occupants, but \"next\" has %zu", count, saved->next.count);
    }
    if (count > 0 && !occupant_check(count - 1, problem)) {
        return false;
    }
    occupancy_t old = *self;
    occupancy_init(self, old.place_count, old.capacity);
    occupancy_release(&old);
    make_known(self, count);
    if (!load_links(self, saved, noun, problem)) {
        return false;
    }
    size_t placed = 0;
    for (size_t occupant = 0; occupant < count; occupant++) {
        bool is_placed = self->place_of[occupant] >= 0;
        placed += is_placed;
        if (is_placed && self->previous[occupant] < 0 && !load_place(self, occupant, noun, problem)) {
            return false;
        }
    }
    return placed == self->population ||
           problem_set(problem, "the occupants of a %s follow each other in a ring", noun);
}
