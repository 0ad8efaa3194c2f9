/* A message inside the broker: one allocation that holds its content as a struct. Every mailbox that it is in shares
 * it, and it is encoded only for those who need bytes. */
#pragma once

#include "broker/core/pool.h"
#include "ontology/content.h"

#include <muster/message.h>

typedef struct envelope {
    message_t message;
    union {
        struct envelope *next; /* until it is posted: the sender's next draft */
        bytes_t *encoded;      /* afterwards: NULL, or its encoding */
    };
    uint64_t hash; /* of all but its id, tick and round */
    uint32_t size; /* what the limits count: about that of its encoding, or more if its struct is far larger */
    uint32_t holders : 28;
    bool is_in_burst : 1;
    bool is_pooled : 1;
    bool perishable : 1;  /* a percept, which is of no use later */
    bool is_rejected : 1; /* a draft that is ill-typed; see drafts.h */
} envelope_t;

/* Copies a message, whose `content` has those facts. The caller is its first holder. It may run on any thread. `pool`
 * is NULL unless the envelope will be dropped within the round, and the message's sender, receiver and subject last as
 * long. */
envelope_t *envelope_new(pool_t *pool, const message_t *message, const content_facts_t *facts);

/* Consecutive messages of one answer that differ only in their content. They go the same way and are dropped together,
 * so they share their texts and their allocations. A zeroed burst_t is ready, and needs no release. */
typedef struct {
    struct burst_block *block;
    char *next;
    size_t left;
    size_t count;
    message_t heading; /* with its texts in the block */
    size_t text_size;
} burst_t;

/* As envelope_new(). None of the burst's envelopes may have been dropped. */
envelope_t *envelope_new_in_burst(burst_t *burst, const message_t *message, const content_facts_t *facts);

/* The `size` that its encoding alone would give it. */
uint32_t envelope_plain_size(const envelope_t *self);

/* As envelope_new(), for a message that has `fields` in place of `content`, as one from a snapshot does. It has the
 * plain size. */
envelope_t *envelope_of_fields(const message_t *message);

static inline envelope_t *envelope_hold(envelope_t *self)
{
    self->holders++;
    return self;
}

/* For a loop that holds or drops each of many envelopes, which outgrow the processor's cache. */
__attribute__((always_inline)) static inline void envelope_prefetch_ahead(envelope_t *const *all, size_t index,
                                                                          size_t count)
{
    enum { AHEAD = 24 };
    if (index + AHEAD < count) {
        __builtin_prefetch(&all[index + AHEAD]->size, 1);
        __builtin_prefetch(&all[index + AHEAD]->encoded);
        __builtin_prefetch((const char *)all[index + AHEAD] - sizeof(void *)); /* where free() or a burst looks */
    }
}

void envelope_drop(envelope_t *self);

/* Frees a list of drafts that will not be posted. */
void envelope_drop_drafts(envelope_t *first);

/* The encoding of a message that has been posted, which is then kept as long as the envelope. */
bytes_t envelope_bytes(envelope_t *self);

/* Appends that of each, and keeps it only if other holders may ask for it. */
void envelope_write_all(envelope_t *const *all, size_t count, buffer_t *out);
