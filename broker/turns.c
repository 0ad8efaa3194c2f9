#include "broker/turns.h"

#include "ontology/bind.h"
#include "ontology/codec.h"

#include <string.h>

void turns_write_welcome(const broker_t *self, size_t index, buffer_t *out)
{
    const cast_t *cast = &self->plan->cast;
    const scenario_t *scenario = self->plan->scenario;
    const agent_entry_t *entry = cast->actors[index].entry;
    arena_t arena = {0};
    wire_welcome_t welcome = {.protocol = PROTOCOL_VERSION,
                              .name = cast->actors[index].name,
                              .role = entry->role,
                              .team = entry->team,
                              .teammates.items = ARENA_NEW(&arena, wire_teammate_t, entry->team ? cast->count : 0),
                              .world = scenario->world,
                              .tick_rate = scenario->tick_rate,
                              .settings = scenario->settings,
                              .own_settings = entry->settings};
    for (size_t i = 0; entry->team && i < cast->count; i++) {
        const actor_t *other = &cast->actors[i];
        if (i != index && other->entry->team && strcmp(other->entry->team, entry->team) == 0) {
            welcome.teammates.items[welcome.teammates.count++] = (wire_teammate_t){other->name, other->entry->role};
        }
    }
    frame_encode(out, wire_welcome_content(&welcome));
    arena_release(&arena);
}

/* Written by hand, since the mail and the memory are encoded already. */
void turns_write_turn(const broker_t *self, size_t index, int64_t epoch, bool with_memory, buffer_t *out)
{
    const member_t *member = &self->members[index];
    uint64_t seed = random_key(self->plan->scenario->seed, broker_name(self, index), self->tick, self->round);
    codec_begin_map(out, with_memory ? 8 : 7);
    codec_entry(out, "frame", value_string(WIRE_TURN_TYPE->name));
    codec_entry(out, "epoch", value_int(epoch));
    codec_entry(out, "tick", value_int(self->tick));
    codec_entry(out, "round", value_int(self->round));
    codec_entry(out, "seed", value_int((int64_t)seed));
    codec_entry(out, "first", value_bool(member->first));
    codec_string(out, "inbox");
    codec_begin_list(out, member->inbox_count);
    for (size_t i = 0; i < member->inbox_count; i++) {
        buffer_append(out, member->mailbox.items[i]->data, member->mailbox.items[i]->size);
    }
    if (with_memory && member->memory.size == 0) {
        codec_entry(out, "memory", value_map(NULL, 0));
    } else if (with_memory) {
        codec_string(out, "memory");
        buffer_append(out, member->memory.data, member->memory.size);
    }
}

const wire_done_t *turns_read_done(arena_t *arena, const frame_t *frame, problem_t *problem)
{
    value_t rest = value_without(arena, frame->fields, "outbox");
    wire_done_t *done = bind_checked(arena, WIRE_DONE_TYPE, &rest, "", problem);
    const value_t *outbox = value_get(&frame->fields, "outbox");
    if (done && outbox && outbox->kind != VALUE_NIL) {
        done->outbox = *outbox;
    }
    return done;
}
