#include "broker/core/turns.h"

#include "common/random_stem.h"
#include "ontology/codec.h"
#include "ontology/seed.h"

#include <stdlib.h>
#include <string.h>

static int compare_teammates(const void *a, const void *b)
{
    return strcmp(((const wire_teammate_t *)a)->name, ((const wire_teammate_t *)b)->name);
}

static void list_teammates(const cast_t *roster, size_t index, arena_t *arena, wire_welcome_t *out)
{
    size_t count = 0;
    const size_t *members = roster_group(roster, arena_format(arena, "team:%s", out->team), &count);
    out->teammates.items = ARENA_NEW(arena, wire_teammate_t, count);
    for (size_t i = 0; i < count; i++) {
        const actor_t *other = &roster->actors[members[i]];
        if (members[i] != index || out->has_agents) {
            out->teammates.items[out->teammates.count++] = (wire_teammate_t){other->name, other->entry->role};
        }
    }
    if (count > 0 && members[count - 1] >= roster->initial_count) {
        qsort(out->teammates.items, out->teammates.count, sizeof *out->teammates.items, compare_teammates);
    }
}

static void write_welcome(const broker_t *self, size_t index, wire_welcome_t welcome, buffer_t *out)
{
    const scenario_t *scenario = self->plan->scenario;
    const agent_entry_t *entry = self->plan->roster.actors[index].entry;
    arena_t arena = {0};
    welcome.protocol = PROTOCOL_VERSION;
    welcome.role = entry->role;
    welcome.team = entry->team;
    welcome.world = scenario->world;
    welcome.tick_rate = scenario->tick_rate;
    welcome.settings = scenario->settings;
    welcome.own_settings = entry->settings;
    if (entry->team) {
        list_teammates(&self->plan->roster, index, &arena, &welcome);
    }
    frame_encode(out, wire_welcome_content(&welcome));
    arena_release(&arena);
}

void turns_write_welcome(const broker_t *self, size_t index, buffer_t *out)
{
    write_welcome(self, index, (wire_welcome_t){.name = broker_name(self, index)}, out);
}

void turns_write_shared_welcome(const broker_t *self, size_t index, const char *process, const char **names,
                                size_t count, buffer_t *out)
{
    write_welcome(self, index, (wire_welcome_t){.name = process, .has_agents = true, .agents = {names, count}}, out);
}

turn_input_t turns_input(const broker_t *self, size_t index)
{
    const broker_agent_t *agent = &self->agents[index];
    return (turn_input_t){self->tick,           self->round,        agent->stem, agent->first,
                          agent->mailbox.items, agent->inbox_count, {0},         buffer_bytes(&agent->memory)};
}

/* Written by hand, since the mail and the memory are encoded already. */
bytes_t turns_write_turn(const turn_input_t *turn, int64_t epoch, turn_form_t form, buffer_t *out)
{
    bool with_memory = form != TURN_PLAIN;
    uint64_t seed = random_key_from(turn->stem, turn->tick, turn->round);
    codec_begin_map(out, 8 + (size_t)with_memory + (size_t)(form == TURN_RESTARTED));
    codec_string_entry(out, "frame", WIRE_TURN_TYPE->name);
    codec_int_entry(out, "epoch", epoch);
    codec_int_entry(out, "tick", turn->tick);
    codec_int_entry(out, "round", turn->round);
    codec_int_entry(out, "seed", seed_low(seed));
    codec_int_entry(out, "seed_high", seed_high(seed));
    codec_entry(out, "first", value_bool(turn->first));
    codec_string(out, "inbox");
    size_t start = out->size;
    if (turn->encoded_inbox.size > 0) {
        buffer_append(out, turn->encoded_inbox.data, turn->encoded_inbox.size);
    } else {
        codec_begin_list(out, turn->inbox_count);
        envelope_write_all(turn->inbox, turn->inbox_count, out);
    }
    size_t size = out->size - start;
    if (with_memory && turn->memory.size == 0) {
        codec_entry(out, "memory", value_map(NULL, 0));
    } else if (with_memory) {
        codec_string(out, "memory");
        buffer_append(out, turn->memory.data, turn->memory.size);
    }
    if (form == TURN_RESTARTED) {
        codec_entry(out, "restarted", value_bool(true));
    }
    return (bytes_t){out->data + start, size};
}
