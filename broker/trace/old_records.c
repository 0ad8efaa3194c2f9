#include "broker/trace/old_records.h"

static const char *name_of(const trace_opening_t *opening, const char *name, int64_t place)
{
    return name ? name : (size_t)place < opening->agents.count ? opening->agents.items[place].name : "";
}

static void name_memories(const trace_opening_t *opening, trace_memory_t *memories, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        memories[i].name = name_of(opening, memories[i].name, memories[i].agent);
    }
}

void old_record_upgrade(trace_record_t *record, const trace_opening_t *opening, arena_t *arena)
{
    trace_keyframe_t *keyframe = &record->keyframe;
    if (record->all_memories.count > 0) {
        record->has_keyframe = true;
        keyframe->memories.count = record->all_memories.count;
        keyframe->memories.items = ARENA_NEW(arena, trace_memory_t, keyframe->memories.count);
        for (size_t i = 0; i < keyframe->memories.count; i++) {
            keyframe->memories.items[i] =
                (trace_memory_t){.agent = (int64_t)i, .memory = record->all_memories.items[i]};
        }
    }
    name_memories(opening, keyframe->memories.items, keyframe->memories.count);
    name_memories(opening, record->memories.items, record->memories.count);
    for (trace_turn_t *turn = record->turns.items; turn < record->turns.items + record->turns.count; turn++) {
        turn->name = name_of(opening, turn->name, turn->agent);
    }
}
