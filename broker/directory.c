#include "broker/directory.h"

#include "common/alloc.h"
#include "concepts/core.h"

#include <string.h>

/* The member's count of services if it has none of that name. */
static size_t find(const member_t *member, const char *service)
{
    size_t i = 0;
    while (i < member->service_count && strcmp(member->services[i].name, service) != 0) {
        i++;
    }
    return i;
}

bool directory_register(member_t *member, const char *service)
{
    if (find(member, service) < member->service_count) {
        return true;
    }
    if (member->service_count == DIRECTORY_MAX_SERVICES) {
        return false;
    }
    member->services = alloc_resize(member->services, member->service_count + 1, sizeof *member->services);
    listing_t *listing = &member->services[member->service_count++];
    *listing = (listing_t){0};
    memcpy(listing->name, service, strnlen(service, NAME_MAX_LENGTH));
    return true;
}

static void withdraw(member_t *member, const char *service)
{
    size_t place = find(member, service);
    if (place < member->service_count) {
        listing_t *listing = &member->services[place];
        memmove(listing, listing + 1, (--member->service_count - place) * sizeof *listing);
    }
}

const char **directory_list(const member_t *member, arena_t *arena)
{
    const char **names = ARENA_NEW(arena, const char *, member->service_count);
    for (size_t i = 0; i < member->service_count; i++) {
        names[i] = member->services[i].name;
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
        withdraw(&self->members[sender], service);
    } else if (!directory_register(&self->members[sender], service)) {
        world_refuse(call, message, "an agent can offer at most %d services", DIRECTORY_MAX_SERVICES);
        return;
    }
    world_reply(call, message, MUSTER_AGREE, message->content);
}

static void search(const broker_t *self, world_call_t *call, const message_t *message)
{
    providers_t found = *as_providers(message);
    found.agents.items = ARENA_NEW(call->scratch, const char *, self->member_count);
    found.agents.count = 0;
    for (size_t i = 0; i < self->member_count && found.agents.count < (size_t)found.most; i++) {
        const member_t *member = &self->members[i];
        if (!member->down && find(member, found.service) < member->service_count) {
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
