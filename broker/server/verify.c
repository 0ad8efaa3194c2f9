#include "broker/server/verify.h"

#include "broker/server/comparison.h"
#include "broker/server/keeper.h"

#include <inttypes.h>

static void compare(server_t *self, const seat_t *twin)
{
    broker_t *broker = self->broker;
    const broker_agent_t *agent = &broker->agents[twin->agent];
    buffer_t difference = {0};
    if (twin->answer) {
        answers_differ(buffer_bytes(&agent->memory), broker_standing_wake(agent),
                       (labelled_answer_t){self->seats.all[twin->agent].answer, "in its own process"},
                       (labelled_answer_t){twin->answer, "in a fresh one"}, &difference);
    } else {
        buffer_add(&difference, "a fresh process cannot complete the turn");
    }
    if (difference.size > 0) {
        server_fail(self, "%s keeps state outside its memory: at tick %" PRId64 ", %s",
                    broker_name(broker, twin->agent), broker->tick, buffer_text(&difference));
    }
    buffer_release(&difference);
}

void verify_round(server_t *self)
{
    const broker_t *broker = self->broker;
    for (size_t i = 0; i < broker->called_count; i++) {
        const broker_agent_t *agent = &broker->agents[broker->called[i]];
        seat_t *twin = seats_twin(&self->seats, broker, broker->called[i]);
        if (twin && agent->turn == TURN_ANSWERED) {
            compare(self, twin);
        }
        if (twin && !agent->down) {
            twin->record.strikes = 0;
            keeper_start(self, twin->house, true);
        }
    }
}
