#include "broker/core/directory.h"

#include "common/tree.h"
#include "concepts/core.h"

#include <muster/alloc.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    size_t agent;
    char name[];
} listing_t;

/* A search for the first listing of a service by `first_agent` or a later one. */
typedef struct {
    const char *name;
    size_t first_agent;
    const listing_t *found;
} query_t;

static int compare_listings(const void *a, const void *b)
{
    const listing_t *first = a;
    const listing_t *second = b;
    int order = strcmp(first->name, second->name);
    return order != 0 ? order : (first->agent > second->agent) - (first->agent < second->agent);
}

/* It never reports a match, so tfind() goes all the way down, and the last candidate on that way is the lowest. */
static int approach(const void *context, const void *node)
{
    query_t *query = (query_t *)context;
    const listing_t *listing = node;
    int order = strcmp(query->name, listing->name);
    if (order == 0 && query->first_agent <= listing->agent) {
        query->found = listing;
        return -1;
    }
    return order != 0 ? order : 1;
}

static const listing_t *next_listing(const broker_t *self, const char *service, size_t first_agent)
{
    query_t query = {service, first_agent, NULL};
    tfind(&query, &self->directory, approach);
    return query.found;
}

/* The agent's count of services if it has none of that name. */
static size_t find(const broker_agent_t *agent, const char *service)
{
    size_t i = 0;
    while (i < agent->service_count && strcmp(agent->services[i]->name, service) != 0) {
        i++;
    }
    return i;
}

bool directory_register(broker_t *self, size_t index, const char *service)
{
    broker_agent_t *agent = &self->agents[index];
    if (find(agent, service) < agent->service_count) {
        return true;
    }
    if (agent->service_count == DIRECTORY_MAX_SERVICES) {
        return false;
    }
    size_t size = strlen(service) + 1;
    listing_t *listing = alloc_resize(NULL, 1, sizeof *listing + size);
    listing->agent = index;
    memcpy(listing->name, service, size);
    tree_add(&self->directory, listing, compare_listings);
    agent->services = alloc_resize(agent->services, agent->service_count + 1, sizeof(listing_t *));
    agent->services[agent->service_count++] = listing;
    return true;
}

static void withdraw(broker_t *self, broker_agent_t *agent, size_t place)
{
    if (place < agent->service_count) {
        listing_t **listing = &agent->services[place];
        tdelete(*listing, &self->directory, compare_listings);
        free(*listing);
        memmove(listing, listing + 1, (--agent->service_count - place) * sizeof(listing_t *));
    }
}

void directory_withdraw_all(broker_t *self, size_t index)
{
    broker_agent_t *agent = &self->agents[index];
    while (agent->service_count > 0) {
        withdraw(self, agent, agent->service_count - 1);
    }
    free(agent->services);
    agent->services = NULL;
}

const char **directory_list(const broker_agent_t *agent, arena_t *arena)
{
    const char **names = ARENA_NEW(arena, const char *, agent->service_count);
    for (size_t i = 0; i < agent->service_count; i++) {
        names[i] = agent->services[i]->name;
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
        withdraw(self, &self->agents[sender], find(&self->agents[sender], service));
    } else if (!directory_register(self, sender, service)) {
        world_refuse(call, message, "an agent can offer at most %d services", DIRECTORY_MAX_SERVICES);
        return;
    }
    world_reply(call, message, MUSTER_AGREE, message->content);
}

static void search(const broker_t *self, world_call_t *call, const message_t *message)
{
    providers_t found = *as_providers(message);
    found.agents.items = NULL;
    found.agents.count = 0;
    size_t capacity = 0;
    for (const listing_t *listing = next_listing(self, found.service, 0);
         listing && found.agents.count < (size_t)found.most;
         listing = next_listing(self, found.service, listing->agent + 1)) {
        if (!self->agents[listing->agent].down) {
            found.agents.items = alloc_reserve(found.agents.items, &capacity, found.agents.count + 1, sizeof(char *));
            found.agents.items[found.agents.count++] = broker_name(self, listing->agent);
        }
    }
    world_reply(call, message, MUSTER_INFORM, providers_content(&found));
    free(found.agents.items);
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
