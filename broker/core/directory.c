#include "broker/core/directory.h"

#include "concepts/core.h"

#include <muster/alloc.h>
#include <string.h>

/* The agent's count of services if it has none of that name. */
static size_t find(const broker_agent_t *agent, const char *service)
{
    size_t i = 0;
    while (i < agent->service_count && strcmp(agent->services[i].name, service) != 0) {
        i++;
    }
    return i;
}

bool directory_register(broker_agent_t *agent, const char *service)
{
    if (find(agent, service) < agent->service_count) {
        return true;
    }
    if (agent->service_count == DIRECTORY_MAX_SERVICES) {
        return false;
    }
    agent->services = alloc_resize(agent->services, agent->service_count + 1, sizeof *agent->services);
    offered_service_t *offered = &agent->services[agent->service_count++];
    *offered = (offered_service_t){0};
    memcpy(offered->name, service, strnlen(service, NAME_MAX_LENGTH));
    return true;
}

static void withdraw(broker_agent_t *agent, const char *service)
{
    size_t place = find(agent, service);
    if (place < agent->service_count) {
        offered_service_t *offered = &agent->services[place];
        memmove(offered, offered + 1, (--agent->service_count - place) * sizeof *offered);
    }
}

const char **directory_list(const broker_agent_t *agent, arena_t *arena)
{
    const char **names = ARENA_NEW(arena, const char *, agent->service_count);
    for (size_t i = 0; i < agent->service_count; i++) {
        names[i] = agent->services[i].name;
    }
    return names;
}

static void change(broker_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const char *service = as_service(message)->name;
    if (sender == NOBODY) {
        world_refuse(call, message, "only an agent can offer a service");
        return;
    }
    if (message->performative == MUSTER_CANCEL) {
        withdraw(&self->agents[sender], service);
    } else if (!directory_register(&self->agents[sender], service)) {
        world_refuse(call, message, "an agent can offer at most %d services", DIRECTORY_MAX_SERVICES);
        return;
    }
    world_reply(call, message, MUSTER_AGREE, message->content);
}

static void search(const broker_t *self, world_call_t *call, const message_t *message)
{
    providers_t found = *as_providers(message);
    found.agents.items = ARENA_NEW(call->scratch, const char *, self->agent_count);
    found.agents.count = 0;
    for (size_t i = 0; i < self->agent_count && found.agents.count < (size_t)found.most; i++) {
        const broker_agent_t *agent = &self->agents[i];
        if (!agent->down && find(agent, found.service) < agent->service_count) {
            found.agents.items[found.agents.count++] = broker_name(self, i);
        }
    }
    world_reply(call, message, MUSTER_INFORM, providers_content(&found));
}

bool directory_handle(broker_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    if (as_service(message) && message->performative != MUSTER_AGREE) {
        change(self, call, sender, message);
        return true;
    }
    if (as_providers(message) && message->performative == MUSTER_QUERY_REF) {
        search(self, call, message);
        return true;
    }
    return false;
}
