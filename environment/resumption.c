#include "environment/resumption.h"

#include "environment/override.h"
#include "ontology/conform.h"

#include <inttypes.h>
#include <muster/bind.h>

static void take_over_journal(resumption_t *self)
{
    for (size_t i = 0; i < self->journal.count; i++) {
        journal_entry_t *entry = self->journal.items[i];
        self->extra.speed = entry->has_speed ? entry->speed : self->extra.speed;
        entry->has_speed = entry->has_hold_at = entry->stop = false;
        int64_t reached = entry->tick + entry->in_round;
        self->last_tick = reached > self->last_tick ? reached : self->last_tick;
    }
}

static bool check_clock(const resumption_t *self, problem_t *problem)
{
    return (self->extra.speed >= 0 && self->extra.ticks >= 0) ||
           problem_set(problem, "the checkpoint is corrupt: its speed or its last tick is below 0");
}

bool resumption_read(resumption_t *self, arena_t *arena, const char *path, bytes_t file, const checkpoint_file_t *parts,
                     const saved_snapshot_t *snapshot, const seal_key_t *key, problem_t *problem)
{
    self->is_checkpoint = true;
    self->last_tick = snapshot->state.tick;
    const journal_extra_t *saved = bind_checked(arena, JOURNAL_EXTRA_TYPE, &snapshot->server, "server", problem);
    if (!saved) {
        return problem_prefix(problem, "the checkpoint is corrupt: ");
    }
    self->extra = *saved;
    self->extra.is_start = true;
    self->extra.stop = false;
    self->extra.trace_size = self->extra.trace_chunk = self->extra.steps = 0; /* those were the old run's files */
    if (self->drops_journal) {
        return check_clock(self, problem);
    }
    if (!checkpoint_file_read_journal(arena, path, file, parts, saved->sequence, key, &self->journal, problem)) {
        problem_t cause = *problem;
        return problem_set(problem, "%s; `muster run --from` with --without-journal begins at its tick %" PRId64,
                           cause.text, snapshot->state.tick);
    }
    self->torn_bytes = file.size - self->journal.end;
    take_over_journal(self);
    return check_clock(self, problem);
}

/* A flag says 3 where the world's settings have 3.0. */
static bool is_alike(const value_t *stored, const value_t *given)
{
    if (stored->kind == VALUE_REAL && given->kind == VALUE_INT) {
        return stored->real == (double)given->integer;
    }
    if (stored->kind != given->kind || (stored->kind != VALUE_MAP && stored->kind != VALUE_LIST)) {
        return value_equal(stored, given);
    }
    bool alike = stored->count == given->count;
    for (size_t i = 0; alike && i < stored->count; i++) {
        const value_t *other = stored->kind == VALUE_MAP ? value_get(given, value_key_at(stored, i)) : &given->items[i];
        alike = other && is_alike(stored->kind == VALUE_MAP ? value_at(stored, i) : &stored->items[i], other);
    }
    return alike;
}

static bool changes_nothing(arena_t *arena, const value_t *scenario, const char *path, value_t item)
{
    value_t changed = *scenario;
    problem_t ignored;
    return override_apply(arena, &changed, path, item, &ignored) &&
           conform(arena, SCENARIO_TYPE, &changed, "", &changed, &ignored) && is_alike(scenario, &changed);
}

bool resumption_compare(resumption_t *self, arena_t *arena, const char *path, int64_t seed, const value_t *scenario,
                        value_t *changes, problem_t *problem)
{
    bool is_same = value_int_or(value_get(scenario, "seed"), seed) == seed;
    for (size_t i = 0; is_same && i < changes->count; i++) {
        is_same = changes_nothing(arena, scenario, value_key_at(changes, i), *value_at(changes, i));
    }
    *changes = is_same ? value_map(NULL, 0) : *changes;
    self->is_fork = !is_same || self->drops_journal;
    return !self->is_fork || self->journal.count == 0 ||
           problem_set(problem,
                       "%s has a journal up to tick %" PRId64 ", which another seed or setting would lose. First run "
                       "it with --ticks %" PRId64 ", or give --without-journal",
                       path, self->last_tick, self->last_tick);
}
