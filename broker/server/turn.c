#include "broker/server/turn.h"

#include "broker/server/session.h"

#include <muster/alloc.h>

void turn_queue(server_agent_t *agent, bool may_be_listed)
{
    turn_queue_t *queue = &agent->session->turns;
    if (queue->owed_count++ == 0) {
        queue->count = queue->next = 0;
        queue->one_by_one = false;
    }
    agent->turn = AGENT_QUEUED;
    agent->answer = NULL;
    for (size_t i = 0; may_be_listed && i < queue->count; i++) {
        if (queue->agents[i] == agent) {
            queue->next = 0;
            return;
        }
    }
    queue->agents = alloc_reserve(queue->agents, &queue->capacity, queue->count + 1, sizeof agent);
    queue->agents[queue->count++] = agent;
}

void turn_sent(server_agent_t *agent, bool is_recheck)
{
    agent->turn = is_recheck ? AGENT_RECHECKING : AGENT_SENT;
    agent->position = agent->session->turns.next;
    agent->needs_memory = is_recheck;
    agent->needs_reset = false;
    agent->session->turns.sent_count++;
}

void turn_requeue(server_agent_t *agent)
{
    turn_queue_t *queue = &agent->session->turns;
    queue->sent_count--;
    queue->next = agent->position < queue->next ? agent->position : queue->next;
    agent->turn = AGENT_QUEUED;
    agent->needs_memory = true;
}

void turn_requeue_all(session_t *session)
{
    for (size_t i = 0; i < session->turns.count; i++) {
        server_agent_t *agent = session->turns.agents[i];
        if (agent->session == session && turn_is_sent(agent)) {
            turn_requeue(agent);
        }
    }
}

void turn_settle(server_agent_t *agent)
{
    agent->session->turns.owed_count -= agent->turn != AGENT_IDLE;
    agent->session->turns.sent_count -= turn_is_sent(agent);
    agent->turn = AGENT_IDLE;
}
