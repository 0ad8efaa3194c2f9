#include "broker/trace/births.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>

static void add_names(births_t *self, buffer_t *list, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *kept = arena_string(&self->arena, names[i]);
        buffer_append(list, &kept, sizeof kept);
    }
}

static void add_turnovers(births_t *self, const trace_record_t *record, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const trace_turnover_t *turnover = &record->turnovers.items[i];
        add_names(self, &self->born, turnover->born.items, turnover->born.count);
        add_names(self, &self->removed, turnover->removed.items, turnover->removed.count);
    }
}

void births_begin_tick(births_t *self, const trace_t *trace, const trace_record_t *record)
{
    if (record->has_keyframe) {
        births_release(self);
        add_names(self, &self->born, record->keyframe.spawned.items, record->keyframe.spawned.count);
        add_names(self, &self->removed, record->keyframe.removed.items, record->keyframe.removed.count);
    }
    add_turnovers(self, record, 0, trace_prelude(trace)->turnovers);
}

void births_end_tick(births_t *self, const trace_t *trace, const trace_record_t *record)
{
    add_turnovers(self, record, trace_prelude(trace)->turnovers, record->turnovers.count);
}

static value_t copy_list(arena_t *arena, const char *const *names, size_t count)
{
    value_t *items = ARENA_NEW(arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = value_string(arena_string(arena, names[i]));
    }
    return value_list(items, count);
}

/* A name is never used again, so a spawned agent that has been removed can be dropped from both lists. */
void births_describe(births_t *self, const trace_t *trace, arena_t *arena, value_t *spawned, value_t *removed)
{
    const char **born = (void *)self->born.data;
    const char **gone = (void *)self->removed.data;
    size_t gone_count = self->removed.size / sizeof *gone;
    if (gone_count > 0) {
        qsort(gone, gone_count, sizeof *gone, text_compare_pointed);
    }
    size_t alive = 0;
    for (size_t i = 0; i < self->born.size / sizeof *born; i++) {
        born[alive] = born[i];
        alive += gone_count == 0 || !bsearch(&born[i], gone, gone_count, sizeof *gone, text_compare_pointed);
    }
    size_t listed = 0;
    for (size_t i = 0; i < gone_count; i++) {
        int64_t number = 0;
        const listed_entry_t *entry = listing_find(trace_facts(trace)->listing, gone[i], &number);
        gone[listed] = gone[i];
        listed += entry && number <= entry->count;
    }
    self->born.size = alive * sizeof *born;
    self->removed.size = listed * sizeof *gone;
    *spawned = copy_list(arena, born, alive);
    *removed = copy_list(arena, gone, listed);
}

void births_release(births_t *self)
{
    buffer_release(&self->born);
    buffer_release(&self->removed);
    arena_release(&self->arena);
}
