#include "broker/trace/block.h"
#include "broker/trace/parting.h"
#include "broker/trace/replayer_parts.h"
#include "common/difference.h"

#include <inttypes.h>
#include <string.h>

#define SIDES(self) ((const side_t[]){{(self)->trace, "in the trace"}, {(self)->trace, "in the replay"}})

/* Notes that a fork is as its trace only up to so many of this tick's messages. */
static void part_after(replayer_t *self, int64_t messages)
{
    saved_following_t *following = self->following;
    following->has_parted_after = true;
    following->parted_after = self->record->first_id + messages - 1;
    if (following->has_call && following->call > following->parted_after && !self->verdict.text[0]) {
        problem_write(&self->verdict,
                      "the fork parts from its trace at tick %" PRId64 ", before call #%" PRId64
                      ", so it has no such call to answer; let it begin at the call's tick",
                      self->tick, following->call);
    }
}

bool replayer_compares(const replayer_t *self)
{
    return self && !self->following->has_parted_after && !self->verdict.text[0];
}

static bool compares_state(const replayer_t *self)
{
    return replayer_compares(self) && !self->state_difference.text[0];
}

static void report_messages(replayer_t *self, int64_t tick, bytes_t recorded, bytes_t replayed)
{
    parting_t parting;
    if (self->following->is_fork) {
        part_after(self, self->following->messages);
    } else if (parting_of_messages(&self->arena, SIDES(self), (bytes_t[]){recorded, replayed}, &parting,
                                   &self->verdict)) {
        problem_write(&self->verdict, "the replay differs at tick %" PRId64 ", %s%s%s", tick, parting.text,
                      self->state_difference.text[0] ? ". Before that, at " : "", self->state_difference.text);
    }
}

static void report_state(replayer_t *self, int64_t tick, parting_t parting)
{
    if (self->following->is_fork) {
        part_after(self, self->following->messages);
    } else {
        problem_write(&self->state_difference, "tick %" PRId64 ", %s", tick, parting.text);
    }
}

/* This is noticed late, and the memory may have held the arguments of a call whose message was the same. */
static void report_missing_memory(replayer_t *self, const char *agent)
{
    if (self->following->is_fork) {
        part_after(self, 0);
    } else {
        report_state(self, self->record->tick, parting_of_lone_memory(&self->arena, SIDES(self)[0], agent));
    }
}

/* The recorded run may have been stopped in mid-tick. A replay does not mind what the trace then lacks. */
static bool may_lack(const replayer_t *self)
{
    return !self->record->has_next_digest && !self->following->is_fork;
}

void replayer_check_message(replayer_t *self, bytes_t annotated)
{
    if (!replayer_compares(self)) {
        return;
    }
    const trace_record_t *record = self->record;
    size_t place = (size_t)self->following->messages;
    bytes_t recorded = place < record->messages.count ? record->messages.items[place] : (bytes_t){0};
    if (bytes_equal(recorded, annotated)) {
        self->following->messages++;
    } else if (recorded.size || !may_lack(self)) {
        report_messages(self, self->broker->tick, recorded, annotated);
    }
}

/* Whether the trace has this change of memory further on. */
static bool comes_later(const replayer_t *self, const char *name)
{
    for (size_t i = (size_t)self->following->memories; i < self->record->memories.count; i++) {
        const trace_memory_t *change = &self->record->memories.items[i];
        if (change->round == self->broker->round && strcmp(change->name, name) == 0) {
            return true;
        }
    }
    return false;
}

void replayer_check_memory(replayer_t *self, size_t agent)
{
    if (!compares_state(self)) {
        return;
    }
    const char *name = broker_name(self->broker, agent);
    int64_t tick = self->record->tick;
    if (!comes_later(self, name)) {
        if (!may_lack(self)) {
            report_state(self, tick, parting_of_lone_memory(&self->arena, SIDES(self)[1], name));
        }
        return;
    }
    const trace_memory_t *recorded = &self->record->memories.items[self->following->memories++];
    const bytes_t both[] = {recorded->memory, buffer_bytes(&self->broker->agents[agent].memory)};
    parting_t parting;
    if (strcmp(recorded->name, name) != 0) {
        report_missing_memory(self, recorded->name);
    } else if (!bytes_equal(both[0], both[1]) &&
               parting_of_memories(&self->arena, SIDES(self), name, both, &parting, &self->verdict)) {
        report_state(self, tick, parting);
    }
}

static bool has_inbox(const broker_t *broker, const trace_turn_t *turn)
{
    size_t index = cast_index(&broker->plan->roster, turn->name);
    const broker_agent_t *agent = index == NOBODY ? NULL : &broker->agents[index];
    bool is_same = agent && agent->turn != TURN_NONE && agent->inbox_count == turn->inbox.count;
    for (size_t i = 0; is_same && i < turn->inbox.count; i++) {
        is_same = agent->mailbox.items[i]->message.id == turn->inbox.items[i];
    }
    return is_same;
}

/* What only the trace has would otherwise go unnoticed until something else comes in its place. */
void replayer_check_round(replayer_t *self)
{
    const trace_record_t *record = self->record;
    int64_t round = self->broker->round;
    size_t memory = (size_t)self->following->memories;
    if (memory < record->memories.count && record->memories.items[memory].round < round) {
        report_missing_memory(self, record->memories.items[memory].name);
        return;
    }
    if (self->broker->phase == BROKER_RESTING) {
        return;
    }
    bool is_same = true;
    for (; is_same && self->turns < record->turns.count && record->turns.items[self->turns].round <= round;
         self->turns++) {
        const trace_turn_t *turn = &record->turns.items[self->turns];
        is_same = turn->round < round || has_inbox(self->broker, turn);
    }
    if (!is_same) {
        part_after(self, self->following->messages);
    }
}

void replayer_check_metrics(replayer_t *self)
{
    arena_t *arena = &self->tick_arena;
    value_t both[2];
    if (trace_facts(self->trace)->version >= TRACE_FIRST_WITH_TODAYS_DIGEST ||
        self->record->tick != self->broker->tick || !compares_state(self) ||
        !trace_decode(self->trace, arena, trace_prelude(self->trace)->metrics_before, &both[0], &self->verdict)) {
        return;
    }
    value_t all = broker_metrics(self->broker, arena);
    both[1] = difference_drop_new_keys(arena, &both[0], &all);
    if (!value_equal(&both[0], &both[1])) {
        report_state(self, self->broker->tick - 1, parting_of_values(arena, SIDES(self), "state", "metrics", both));
    }
}

void replayer_check_end_of_tick(replayer_t *self)
{
    const trace_record_t *record = self->record;
    size_t message = (size_t)self->following->messages;
    size_t memory = (size_t)self->following->memories;
    arena_t *arena = &self->arena;
    if (replayer_compares(self) && message < record->messages.count) {
        report_messages(self, record->tick, record->messages.items[message], (bytes_t){0});
    }
    if (compares_state(self) && memory < record->memories.count) {
        report_missing_memory(self, record->memories.items[memory].name);
    }
    uint64_t digest = self->broker->digest;
    if (compares_state(self) && trace_facts(self->trace)->version >= TRACE_FIRST_WITH_TODAYS_DIGEST &&
        (uint64_t)record->next_digest != digest) {
        report_state(self, record->tick, parting_of_digests(arena, SIDES(self), (uint64_t)record->next_digest, digest));
    }
}
