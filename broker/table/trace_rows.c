/* Reads a trace into a table. */
#include "broker/table/census.h"
#include "broker/table/message_rows.h"
#include "broker/trace/reader.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/cast.h>
#include <muster/names.h>
#include <stdlib.h>

struct muster_trace {
    trace_t *trace;
    const trace_facts_t *facts;
    problem_t cut, fault;

    muster_table_t *table; /* NULL unless a reading is under way */
    int64_t first_tick, last_tick, every;
    filter_t filter;
    bool has_filter;
    census_t census;
    size_t entries;    /* how many of the opening's have their agents in the census */
    size_t population; /* that those entries began with */
    arena_t arena;     /* lasts a reading */
    arena_t scratch;
};

muster_trace_t *muster_trace_open(const char *path, problem_t *problem)
{
    trace_t *trace = trace_open(path, problem);
    if (!trace) {
        return NULL;
    }
    muster_trace_t *self = alloc_zeroed(1, sizeof *self);
    self->trace = trace;
    self->facts = trace_facts(trace);
    trace_describe_cut(trace, &self->cut);
    return self;
}

muster_trace_facts_t muster_trace_facts(const muster_trace_t *self)
{
    const trace_opening_t *opening = self->facts->opening;
    return (muster_trace_facts_t){opening->world,
                                  opening->seed,
                                  opening->first_tick,
                                  self->facts->last_tick,
                                  self->facts->complete ? NULL : self->cut.text,
                                  self->fault.text[0] ? self->fault.text : NULL};
}

static words_t copy_words(arena_t *arena, const char *const *given)
{
    words_t words = {0};
    while (given && given[words.count]) {
        words.count++;
    }
    words.items = ARENA_NEW(arena, const char *, words.count);
    for (size_t i = 0; i < words.count; i++) {
        words.items[i] = arena_string(arena, given[i]);
    }
    return words;
}

static void forget_agents(muster_trace_t *self)
{
    census_release(&self->census);
    self->entries = self->population = 0;
}

bool muster_trace_select(muster_trace_t *self, muster_table_t *table, const muster_selection_t *selection,
                         problem_t *problem)
{
    muster_selection_t wanted = selection ? *selection : (muster_selection_t){0, INT64_MAX, 1};
    const trace_opening_t *opening = self->facts->opening;
    self->table = NULL;
    arena_reset(&self->arena);
    forget_agents(self);
    self->filter = (filter_t){.agents = self->facts->listing};
    words_t *patterns = self->filter.patterns;
    patterns[FILTER_AGENT] = copy_words(&self->arena, wanted.agents);
    patterns[FILTER_SUBJECT] = copy_words(&self->arena, table_kind(table) == MUSTER_MESSAGES ? wanted.subjects : NULL);
    self->has_filter = patterns[FILTER_AGENT].count + patterns[FILTER_SUBJECT].count > 0;
    if (wanted.first_tick < 0 || wanted.every < 1) {
        return problem_set(problem, "ticks count from 0, in steps of at least 1");
    }
    if (self->has_filter &&
        !filter_check(&self->filter, (words_t){opening->subjects.items, opening->subjects.count}, problem)) {
        return false;
    }
    self->table = table;
    self->first_tick = wanted.first_tick;
    self->last_tick = wanted.last_tick;
    self->every = wanted.every;
    (table_kind(table) == MUSTER_AGENTS ? trace_seek_keyframe : trace_seek)(self->trace, wanted.first_tick);
    return true;
}

static void add_agent(muster_trace_t *self, const char *name, const listed_entry_t *entry, int64_t number)
{
    if (!self->has_filter || filter_passes(&self->filter, &(message_t){.sender = name, .receiver = name})) {
        census_add(&self->census, name, (census_entry_t){entry->name, entry->role, entry->team}, number);
    }
}

/* A command adds an entry before its tick begins, and a scenario's event does so within the tick. */
static bool has_arrived(const muster_trace_t *self, size_t place, const trace_record_t *record)
{
    const listed_entry_t *entry = &self->facts->opening->agents.items[place];
    bool has = place < self->facts->first_entries || entry->added_at < record->tick;
    for (size_t i = 0; !has && entry->added_at == record->tick && i < record->changes.count; i++) {
        const event_t *event = &record->changes.items[i].event;
        has = names_find(event->add.names, event->add.count, entry->name) < event->add.count;
    }
    return has;
}

static bool add_entries(muster_trace_t *self, const trace_record_t *record, problem_t *problem)
{
    const trace_opening_t *opening = self->facts->opening;
    for (; self->entries < opening->agents.count && has_arrived(self, self->entries, record); self->entries++) {
        const listed_entry_t *entry = &opening->agents.items[self->entries];
        int64_t count = entry->has_count ? entry->count : 1;
        self->population += (size_t)count;
        if (self->population > CAST_MAX_AGENTS) {
            return table_reject(problem);
        }
        for (int64_t number = 1; number <= count; number++) {
            arena_reset(&self->scratch);
            add_agent(self, listing_agent(&self->scratch, entry, number).name, entry, number);
        }
    }
    return true;
}

static void add_births(muster_trace_t *self, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int64_t number = 0;
        const listed_entry_t *entry = listing_find(self->facts->listing, names[i], &number);
        if (entry) {
            add_agent(self, names[i], entry, number);
        }
    }
}

static void remove_agents(muster_trace_t *self, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        census_agent_t *agent = census_find(&self->census, bytes_of_string(names[i]));
        if (agent) {
            agent->is_removed = true;
            buffer_release(&agent->memory);
        }
    }
}

static void set_memories(muster_trace_t *self, const trace_memory_t *memories, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        census_agent_t *agent = census_find(&self->census, bytes_of_string(memories[i].name));
        if (agent && !agent->is_removed) {
            buffer_assign(&agent->memory, memories[i].memory);
        }
    }
}

static void take_turnovers(muster_trace_t *self, const trace_record_t *record, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const trace_turnover_t *turnover = &record->turnovers.items[i];
        add_births(self, turnover->born.items, turnover->born.count);
        remove_agents(self, turnover->removed.items, turnover->removed.count);
    }
}

/* Starting anew at each keyframe drops the removed, so the census does not grow with the number of births. */
static bool reach_tick(muster_trace_t *self, const trace_record_t *record, problem_t *problem)
{
    const trace_keyframe_t *keyframe = &record->keyframe;
    const trace_prelude_t *prelude = trace_prelude(self->trace);
    if (record->has_keyframe) {
        forget_agents(self);
    }
    if (!add_entries(self, record, problem)) {
        return false;
    }
    add_births(self, keyframe->spawned.items, keyframe->spawned.count);
    remove_agents(self, keyframe->removed.items, keyframe->removed.count);
    set_memories(self, keyframe->memories.items, 0, keyframe->memories.count);
    take_turnovers(self, record, 0, prelude->turnovers);
    set_memories(self, record->memories.items, 0, prelude->memories);
    return true;
}

static bool pass_tick(muster_trace_t *self, const trace_record_t *record, problem_t *problem)
{
    const trace_prelude_t *prelude = trace_prelude(self->trace);
    if (!add_entries(self, &(trace_record_t){.tick = record->tick + 1}, problem)) {
        return false;
    }
    take_turnovers(self, record, prelude->turnovers, record->turnovers.count);
    set_memories(self, record->memories.items, prelude->memories, record->memories.count);
    return true;
}

static bool write_agents(muster_trace_t *self, const trace_record_t *record, problem_t *problem)
{
    for (size_t i = 0; i < record->agents_down.count; i++) {
        census_agent_t *agent = census_find(&self->census, bytes_of_string(record->agents_down.items[i]));
        if (agent) {
            agent->is_down = true;
        }
    }
    return census_write(&self->census, self->table, record->tick, record->entities, problem);
}

static bool take_tick(muster_trace_t *self, const trace_record_t *record, problem_t *problem)
{
    bool is_wanted = record->tick >= self->first_tick && (record->tick - self->first_tick) % self->every == 0;
    if (table_kind(self->table) == MUSTER_AGENTS) {
        return reach_tick(self, record, problem) && (!is_wanted || write_agents(self, record, problem)) &&
               pass_tick(self, record, problem);
    }
    if (table_kind(self->table) == MUSTER_METRICS) {
        return !is_wanted ||
               table_add_metrics(self->table, record->tick, trace_prelude(self->trace)->metrics_before, problem);
    }
    const filter_t *filter = self->has_filter ? &self->filter : NULL;
    for (size_t i = 0; is_wanted && i < record->messages.count; i++) {
        if (!message_rows_add(self->table, record->messages.items[i], filter, &self->scratch, problem)) {
            return false;
        }
    }
    return true;
}

static void note_fault(muster_trace_t *self, const trace_record_t *record)
{
    for (size_t i = 0; !self->fault.text[0] && i < record->changes.count; i++) {
        const trace_change_t *change = &record->changes.items[i];
        if (change->has_fault) {
            problem_write(&self->fault, "%s has a fault at tick %" PRId64 ", so its results cannot be trusted: %s",
                          self->facts->path, change->fault.tick, change->fault.text);
        }
    }
}

bool muster_trace_read(muster_trace_t *self, bool *is_over, problem_t *problem)
{
    const trace_record_t *record = NULL;
    trace_result_t result = self->table ? trace_next(self->trace, &record, problem) : TRACE_END;
    bool is_read = result != TRACE_CORRUPT;
    *is_over = result != TRACE_TICK || record->tick > self->last_tick;
    if (!*is_over) {
        note_fault(self, record);
        is_read = take_tick(self, record, problem) ||
                  problem_prefix(problem, "%s: tick %" PRId64 ": ", self->facts->path, record->tick);
    }
    if (*is_over || !is_read || record->tick == self->last_tick) {
        self->table = NULL;
    }
    return is_read;
}

void muster_trace_close(muster_trace_t **self)
{
    muster_trace_t *trace = *self;
    if (trace) {
        trace_destroy(&trace->trace);
        census_release(&trace->census);
        arena_release(&trace->arena);
        arena_release(&trace->scratch);
        free(trace);
        *self = NULL;
    }
}
