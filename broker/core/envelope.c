#include "broker/core/envelope.h"

#include "ontology/message_codec.h"
#include "ontology/structs.h"

#include <endian.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_PERFORMATIVES = MUSTER_REJECT_PROPOSAL + 1, /* those of Muster 0.1.0 */
    HEADING_BYTES = 100,                              /* an encoded message's keys and numbers */
    VALUE_BYTES_COUNTED = 4, /* at least, since a struct has room for fields that its encoding leaves out */
    BURST_BLOCK_BYTES = 8192 /* small, since one envelope that stays keeps the whole block */
};

/* Followed by the texts of the heading, and then by the envelopes, each behind a pointer to the block. */
typedef struct burst_block {
    size_t envelope_count;
} burst_block_t;

typedef struct {
    size_t sender, receiver, subject, conversation, protocol, all;
} text_sizes_t;

static inline text_sizes_t measure_texts(const message_t *message)
{
    text_sizes_t sizes = {strlen(message->sender) + 1, strlen(message->receiver) + 1, strlen(message->subject) + 1,
                          message->conversation ? strlen(message->conversation) + 1 : 0,
                          message->protocol ? strlen(message->protocol) + 1 : 0};
    sizes.all = sizes.sender + sizes.receiver + sizes.subject + sizes.conversation + sizes.protocol;
    return sizes;
}

__attribute__((always_inline)) static inline char *put_text(char **room, const char *text, size_t size)
{
    char *copy = *room;
    bytes_copy_short(copy, text, size);
    *room += size;
    return copy;
}

/* They lie one after another, the sender first. */
__attribute__((always_inline)) static inline void move_texts(message_t *message, text_sizes_t sizes, char *room)
{
    message->sender = put_text(&room, message->sender, sizes.sender);
    message->receiver = put_text(&room, message->receiver, sizes.receiver);
    message->subject = put_text(&room, message->subject, sizes.subject);
    message->conversation = sizes.conversation ? put_text(&room, message->conversation, sizes.conversation) : NULL;
    message->protocol = sizes.protocol ? put_text(&room, message->protocol, sizes.protocol) : NULL;
}

/* What later versions added to a heading is hashed only where it is used, so that other runs keep their digests. The
 * protocol's text is hashed with the others, and would pass for a conversation without its flag. */
__attribute__((noinline, cold)) static uint64_t hash_additions(const message_t *message, uint64_t hash)
{
    uint64_t numbers[] = {htole64(message->performative), htole64(message->protocol != NULL),
                          htole64((uint64_t)message->reply_by)};
    return XXH3_64bits_withSeed(numbers, sizeof numbers, hash);
}

/* Fills in all but the heading, which is in place with its texts. */
__attribute__((always_inline)) static inline void seal(envelope_t *self, size_t texts, content_t content,
                                                       const content_facts_t *facts)
{
    size_t least = VALUE_BYTES_COUNTED * facts->value_count;
    size_t size = HEADING_BYTES + texts + (facts->encoded_size > least ? facts->encoded_size : least);
    self->next = NULL;
    self->size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    self->holders = 1;
    self->is_pooled = self->is_in_burst = self->perishable = self->is_rejected = false;
    content_copy(content, self + 1);
    message_t *message = &self->message;
    message->content.data = self + 1;
    message->fields = (value_t){0};
    uint64_t numbers[] = {htole64(facts->hash),
                          htole64((uint64_t)message->in_reply_to * FIRST_PERFORMATIVES + message->performative)};
    self->hash = XXH3_64bits_withSeed(message->sender, texts, XXH3_64bits(numbers, sizeof numbers));
    if (message->protocol || message->reply_by != 0 || message->performative > MUSTER_REJECT_PROPOSAL) {
        self->hash = hash_additions(message, self->hash);
    }
}

__attribute__((flatten)) envelope_t *envelope_new(pool_t *pool, const message_t *message, const content_facts_t *facts)
{
    text_sizes_t texts = measure_texts(message);
    size_t needed = sizeof(envelope_t) + facts->copy_size + texts.all;
    envelope_t *pooled = pool ? pool_take(pool, needed) : NULL;
    envelope_t *self = pooled ? pooled : alloc_resize(NULL, 1, needed);
    self->message = *message;
    move_texts(&self->message, texts, (char *)(self + 1) + facts->copy_size);
    seal(self, texts.all, message->content, facts);
    self->is_pooled = pooled != NULL;
    if (pooled && !message->conversation && !message->protocol) { /* the copies were needed only for the hash */
        self->message.sender = message->sender;
        self->message.receiver = message->receiver;
        self->message.subject = message->subject;
        pool_give_back(pool, texts.all);
    }
    return self;
}

/* A block has room for about as many envelopes as the burst has had, so at most half of a burst's room is unused. */
__attribute__((noinline)) static void add_block(burst_t *self, const message_t *message, size_t needed)
{
    text_sizes_t texts = measure_texts(message);
    size_t head = sizeof(burst_block_t) + copy_room(texts.all);
    self->left = self->count * needed < BURST_BLOCK_BYTES ? self->count * needed : BURST_BLOCK_BYTES;
    self->left = self->left < needed ? needed : self->left;
    self->block = alloc_resize(NULL, 1, head + self->left);
    self->block->envelope_count = 0;
    self->next = (char *)self->block + head;
    self->heading = *message;
    self->text_size = texts.all;
    move_texts(&self->heading, texts, (char *)(self->block + 1));
}

__attribute__((flatten)) envelope_t *envelope_new_in_burst(burst_t *burst, const message_t *message,
                                                           const content_facts_t *facts)
{
    size_t needed = sizeof(burst_block_t *) + sizeof(envelope_t) + facts->copy_size;
    if (burst->left < needed) {
        add_block(burst, message, needed);
    }
    burst_block_t **owner = (burst_block_t **)burst->next;
    *owner = burst->block;
    burst->block->envelope_count++;
    burst->next += needed;
    burst->left -= needed;
    burst->count++;
    envelope_t *self = (envelope_t *)(owner + 1);
    self->message = burst->heading;
    seal(self, burst->text_size, message->content, facts);
    self->is_in_burst = true;
    return self;
}

static const type_t anything = {.kind = TYPE_ANY, .size = sizeof(value_t)};

uint32_t envelope_plain_size(const envelope_t *self)
{
    const message_t *message = &self->message;
    content_t content = message->content.type ? message->content : (content_t){&anything, &message->fields};
    return (uint32_t)(HEADING_BYTES + measure_texts(message).all + content_measure(content).encoded_size);
}

envelope_t *envelope_of_fields(const message_t *message)
{
    message_t untyped = *message;
    untyped.content = (content_t){&anything, &message->fields};
    content_facts_t facts = content_measure(untyped.content);
    facts.value_count = 0; /* only the concept could tell */
    envelope_t *self = envelope_new(NULL, &untyped, &facts);
    self->message.fields = *(const value_t *)self->message.content.data;
    self->message.content = (content_t){0};
    return self;
}

void envelope_drop(envelope_t *self)
{
    if (self->holders > 1) {
        self->holders--; /* NOLINT(bugprone-narrowing-conversions): a bit-field */
        return;
    }
    if (self->encoded) {
        free(self->encoded);
    }
    if (self->is_in_burst) {
        burst_block_t *block = ((burst_block_t **)self)[-1];
        if (--block->envelope_count == 0) {
            free(block);
        }
    } else if (!self->is_pooled) {
        free(self);
    }
}

void envelope_drop_drafts(envelope_t *first)
{
    while (first) {
        envelope_t *next = first->next;
        first->encoded = NULL;
        envelope_drop(first);
        first = next;
    }
}

bytes_t envelope_bytes(envelope_t *self)
{
    if (!self->encoded) {
        enum { SLACK = 40 }; /* for large numbers */
        buffer_t block = {0};
        buffer_grow(&block, sizeof(bytes_t) + self->size + SLACK);
        block.size = sizeof(bytes_t);
        message_encode(&block, &self->message);
        self->encoded = (bytes_t *)block.data;
        *self->encoded = (bytes_t){block.data + sizeof(bytes_t), block.size - sizeof(bytes_t)};
    }
    return *self->encoded;
}

void envelope_write_all(envelope_t *const *all, size_t count, buffer_t *out)
{
    message_run_t run = {0};
    for (size_t i = 0; i < count; i++) {
        if (all[i]->encoded || all[i]->holders > 1) {
            bytes_t encoded = envelope_bytes(all[i]);
            buffer_append(out, encoded.data, encoded.size);
        } else {
            message_encode_next(out, &all[i]->message, &run);
        }
    }
}
