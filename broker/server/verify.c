#include "broker/server/verify.h"

#include "broker/server/keeper.h"
#include "common/difference.h"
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

static void compare(server_t *self, const seat_t *twin)
{
    broker_t *broker = self->broker;
    const member_t *member = &broker->members[twin->member];
    buffer_t difference = {0};
    if (twin->answer) {
        static const char *const parts[] = {"outbox", "memory", "wake"};
        const wire_done_t *answer = self->seats.all[twin->member].answer;
        const value_t own[] = {answer->outbox, memory_after(member, answer, &broker->scratch),
                               value_int(wake_after(member, answer))};
        const value_t fresh[] = {twin->answer->outbox, memory_after(member, twin->answer, &broker->scratch),
                                 value_int(wake_after(member, twin->answer))};
        for (size_t i = 0; i < 3 && difference.size == 0; i++) {
            if (!value_equal(&own[i], &fresh[i])) {
                buffer_add(&difference, parts[i]);
                difference_describe(&difference, &own[i], "in its own process", &fresh[i], "in a fresh one");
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
            twin->record.strikes = 0;
            keeper_start(self, twin->house, true);
        }
    }
}
