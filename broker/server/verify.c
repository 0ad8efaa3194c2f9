#include "broker/server/verify.h"

#include "broker/server/keeper.h"
#include "ontology/codec.h"

#include <inttypes.h>

static value_t memory_after(const member_t *member, const wire_done_t *done, arena_t *arena)
{
    value_t memory = done->has_memory ? done->memory : value_map(NULL, 0);
    if (!done->has_memory && member->memory.size > 0) {
        codec_decode(arena, buffer_bytes(&member->memory), &memory, &(problem_t){{0}});
    }
    return memory;
}

static int64_t wake_after(const member_t *member, const wire_done_t *done)
{
    return done->has_wake ? done->wake : member->woken ? WAKE_NEVER : member->wake;
}

static bool have_same_shape(const value_t *a, const value_t *b)
{
    bool same = a->kind == b->kind && a->count == b->count && (a->kind == VALUE_MAP || a->kind == VALUE_LIST);
    for (size_t i = 0; same && a->kind == VALUE_MAP && i < a->count; i++) {
        same = value_equal(&a->items[2 * i], &b->items[2 * i]);
    }
    return same;
}

/* Goes on from a place in `out` to the first part in which the two differ, and shows both. */
static void describe_difference(buffer_t *out, const value_t *own, const value_t *fresh)
{
    for (size_t i = 0; have_same_shape(own, fresh) && i < own->count; i++) {
        size_t item = own->kind == VALUE_MAP ? 2 * i + 1 : i;
        if (value_equal(&own->items[item], &fresh->items[item])) {
            continue;
        }
        if (own->kind == VALUE_MAP) {
            buffer_format(out, ".%s", value_key_at(own, i));
        } else {
            buffer_format(out, ".%zu", i);
        }
        describe_difference(out, &own->items[item], &fresh->items[item]);
        return;
    }
    buffer_add(out, " is ");
    value_render(out, own);
    buffer_add(out, " in its own process and ");
    value_render(out, fresh);
    buffer_add(out, " in a fresh one");
}

static void compare(server_t *self, const seat_t *twin)
{
    broker_t *broker = self->broker;
    const member_t *member = &broker->members[twin->member];
    buffer_t difference = {0};
    if (twin->answer) {
        static const char *const parts[] = {"outbox", "memory", "wake"};
        const value_t own[] = {member->answer.outbox, memory_after(member, &member->answer, &broker->scratch),
                               value_int(wake_after(member, &member->answer))};
        const value_t fresh[] = {twin->answer->outbox, memory_after(member, twin->answer, &broker->scratch),
                                 value_int(wake_after(member, twin->answer))};
        for (size_t i = 0; i < 3 && difference.size == 0; i++) {
            if (!value_equal(&own[i], &fresh[i])) {
                buffer_add(&difference, parts[i]);
                describe_difference(&difference, &own[i], &fresh[i]);
            }
        }
    } else {
        buffer_add(&difference, "a fresh process cannot complete the turn");
    }
    if (difference.size > 0) {
        server_fail(self, "%s keeps state outside its memory: at tick %" PRId64 ", %s",
                    broker_name(broker, twin->member), broker->tick, buffer_text(&difference));
    }
    buffer_release(&difference);
}

void verify_round(server_t *self)
{
    const broker_t *broker = self->broker;
    for (size_t i = 0; i < broker->called_count; i++) {
        const member_t *member = &broker->members[broker->called[i]];
        seat_t *twin = seats_twin(&self->seats, broker, broker->called[i]);
        if (twin && member->turn == TURN_ANSWERED) {
            compare(self, twin);
        }
        if (twin && !member->down) {
            twin->strikes = 0;
            keeper_start(self, twin, true);
        }
    }
}
