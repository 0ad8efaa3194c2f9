#include "broker/server/verify.h"

#include <inttypes.h>

static void compare(const broker_t *broker, const server_agent_t *agent, run_t *run)
{
    const broker_agent_t *state = &broker->agents[agent->index];
    buffer_t difference = {0};
    if (agent->twin->answer) {
        recheck_compare(buffer_bytes(&state->memory), broker_standing_wake(state),
                        (labelled_answer_t){agent->answer, "in its own process"},
                        (labelled_answer_t){agent->twin->answer, "in a fresh one"}, &difference);
    } else {
        buffer_add(&difference, "a fresh process cannot complete the turn");
    }
    if (difference.size > 0 && run->state != RUN_FAILED) {
        run_fail(run, "%s keeps state outside its memory: at tick %" PRId64 ", %s", agent_name(agent, broker),
                 broker->tick, buffer_text(&difference));
    }
    buffer_release(&difference);
}

static void renew(server_agent_t *twin, processes_t *processes)
{
    twin->failures.errors = 0;
    if (twin->session->is_shared) {
        twin->needs_reset = twin->session->is_used = true;
    } else {
        processes_start(processes, twin->session, true);
    }
}

void verify_round(const sessions_t *sessions, processes_t *processes, run_t *run)
{
    const broker_t *broker = sessions->broker;
    for (size_t i = 0; i < broker->called.count; i++) {
        const server_agent_t *agent = sessions->agents[broker->called.items[i]];
        if (agent->twin && broker->agents[agent->index].turn == TURN_ANSWERED) {
            compare(broker, agent, run);
        }
        if (agent->twin && !broker->agents[agent->index].down) {
            renew(agent->twin, processes);
        }
    }
}

void verify_end_tick(const sessions_t *sessions, processes_t *processes)
{
    for (size_t i = 0; i < sessions->count; i++) {
        session_t *session = sessions->items[i];
        if (session->is_used && session_is_live(session)) {
            processes_start(processes, session, true);
        }
        session->is_used = false;
    }
}
