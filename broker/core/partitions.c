#include "broker/core/partitions.h"

#include <stdlib.h>
#include <string.h>

enum { SET_WORDS = 4 }; /* scenario.yaml allows 256 partitions */

/* A bit for each partition. */
typedef struct {
    uint64_t words[SET_WORDS];
} partition_set_t;

typedef enum { BY_NAME, BY_TEAM, BY_ROLE } address_kind_t; /* `all` counts as a name, which no agent can have */

typedef struct {
    address_kind_t kind;
    const char *name;
    partition_set_t isolated_by;
} address_t;

struct partitions {
    int64_t revision;     /* the scenario's, when the addresses were listed */
    address_t *addresses; /* sorted, and each only once */
    size_t count;
    int64_t tick;
    partition_set_t active; /* in that tick */
};

static int compare_addresses(const void *a, const void *b)
{
    const address_t *first = a;
    const address_t *second = b;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind : strcmp(first->name, second->name);
}

static void add_partition(partition_set_t *self, size_t place)
{
    self->words[place / 64] |= UINT64_C(1) << place % 64;
}

static void add_all(partition_set_t *self, const partition_set_t *other)
{
    for (size_t i = 0; i < SET_WORDS; i++) {
        self->words[i] |= other->words[i];
    }
}

static address_t read_address(const char *text)
{
    const char *colon = address_is_group(text) ? strchr(text, ':') : NULL;
    return colon ? (address_t){text[0] == 't' ? BY_TEAM : BY_ROLE, colon + 1} : (address_t){BY_NAME, text};
}

static partitions_t *list_addresses(const radio_t *radio, int64_t revision)
{
    partitions_t *self = alloc_zeroed(1, sizeof *self);
    *self = (partitions_t){.revision = revision, .tick = -1};
    size_t listed = 0;
    size_t capacity = 0;
    for (size_t i = 0; i < radio->partitions.count; i++) {
        const partition_t *partition = &radio->partitions.items[i];
        self->addresses =
            alloc_reserve(self->addresses, &capacity, listed + partition->isolate.count, sizeof(address_t));
        for (size_t j = 0; j < partition->isolate.count; j++) {
            self->addresses[listed] = read_address(partition->isolate.items[j]);
            add_partition(&self->addresses[listed++].isolated_by, i);
        }
    }
    qsort(self->addresses, listed, sizeof(address_t), compare_addresses);
    for (const address_t *address = self->addresses; address < self->addresses + listed; address++) {
        if (self->count > 0 && compare_addresses(address, &self->addresses[self->count - 1]) == 0) {
            add_all(&self->addresses[self->count - 1].isolated_by, &address->isolated_by);
        } else {
            self->addresses[self->count++] = *address;
        }
    }
    return self;
}

static const partitions_t *bring_up_to_date(broker_t *broker)
{
    const radio_t *radio = &broker->plan->scenario->radio;
    if (!broker->partitions || broker->partitions->revision != broker->scenario_revision) {
        partitions_destroy(&broker->partitions);
        broker->partitions = list_addresses(radio, broker->scenario_revision);
    }
    partitions_t *self = broker->partitions;
    if (self->tick != broker->tick) {
        self->tick = broker->tick;
        self->active = (partition_set_t){0};
        for (size_t i = 0; i < radio->partitions.count; i++) {
            const partition_t *partition = &radio->partitions.items[i];
            if (self->tick >= partition->from && (!partition->has_until || self->tick < partition->until)) {
                add_partition(&self->active, i);
            }
        }
    }
    return self;
}

static partition_set_t isolating(const partitions_t *self, const actor_t *agent)
{
    const address_t own[] = {
        {BY_NAME, "all"}, {BY_NAME, agent->name}, {BY_ROLE, agent->entry->role}, {BY_TEAM, agent->entry->team}};
    partition_set_t set = {0};
    for (size_t i = 0; i < COUNT_OF(own) && own[i].name; i++) {
        const address_t *found = bsearch(&own[i], self->addresses, self->count, sizeof *found, compare_addresses);
        if (found) {
            add_all(&set, &found->isolated_by);
        }
    }
    return set;
}

bool partitions_separate(broker_t *broker, size_t a, size_t b)
{
    if (broker->plan->scenario->radio.partitions.count == 0) {
        return false;
    }
    const partitions_t *self = bring_up_to_date(broker);
    partition_set_t first = isolating(self, &broker->plan->roster.actors[a]);
    partition_set_t second = isolating(self, &broker->plan->roster.actors[b]);
    uint64_t separating = 0;
    for (size_t i = 0; i < SET_WORDS; i++) {
        separating |= (first.words[i] ^ second.words[i]) & self->active.words[i];
    }
    return separating != 0;
}

void partitions_destroy(partitions_t **self)
{
    if (*self) {
        free((*self)->addresses);
        free(*self);
        *self = NULL;
    }
}
