#include "broker/core/envelope.h"

#include "ontology/envelope.h"

#include <endian.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { HEADING_BYTES = 100 }; /* an encoded message's keys and numbers */

__attribute__((always_inline)) static inline char *put_text(char **room, const char *text, size_t size)
{
    char *copy = *room;
    bytes_copy_short(copy, text, size);
    *room += size;
    return copy;
}

envelope_t *envelope_new(pool_t *pool, const message_t *message, const content_facts_t *facts)
{
    size_t sender = strlen(message->sender) + 1;
    size_t receiver = strlen(message->receiver) + 1;
    size_t subject = strlen(message->subject) + 1;
    size_t conversation = message->conversation ? strlen(message->conversation) + 1 : 0;
    size_t texts = sender + receiver + subject + conversation;
    size_t needed = sizeof(envelope_t) + facts->copy_size + texts;
    envelope_t *pooled = pool ? pool_take(pool, needed) : NULL;
    envelope_t *self = pooled ? pooled : alloc_resize(NULL, 1, needed);
    size_t size = HEADING_BYTES + texts + facts->encoded_size;
    *self = (envelope_t){.message = *message, .size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX, .holders = 1, .is_pooled = pooled != NULL};
    content_copy(message->content, self + 1);
    self->message.content.data = self + 1;
    self->message.fields = (value_t){0};
    char *room = (char *)(self + 1) + facts->copy_size;
    self->message.sender = put_text(&room, message->sender, sender);
    self->message.receiver = put_text(&room, message->receiver, receiver);
    self->message.subject = put_text(&room, message->subject, subject);
    self->message.conversation = conversation ? put_text(&room, message->conversation, conversation) : NULL;
    uint64_t numbers[] = {htole64(facts->hash),
                          htole64((uint64_t)message->in_reply_to * PERFORMATIVE_COUNT + message->performative)};
    self->hash = XXH3_64bits_withSeed(self->message.sender, texts, XXH3_64bits(numbers, sizeof numbers));
    return self;
}

envelope_t *envelope_of_fields(const message_t *message)
{
    static const type_t anything = {.kind = TYPE_ANY, .size = sizeof(value_t)};
    message_t untyped = *message;
    untyped.content = (content_t){&anything, &message->fields};
    content_facts_t facts = content_measure(untyped.content);
    envelope_t *self = envelope_new(NULL, &untyped, &facts);
    self->message.fields = *(const value_t *)self->message.content.data;
    self->message.content = (content_t){0};
    return self;
}

envelope_t *envelope_keep(envelope_t *self)
{
    if (!self->is_pooled) {
        return envelope_hold(self);
    }
    content_facts_t facts = content_measure(self->message.content);
    return envelope_new(NULL, &self->message, &facts);
}

void envelope_drop(envelope_t *self)
{
    if (--self->holders > 0) {
        return;
    }
    if (self->encoded) {
        free(self->encoded);
    }
    if (!self->is_pooled) {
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
    enum { AHEAD = 4 };
    message_run_t run = {0};
    for (size_t i = 0; i < count; i++) {
        envelope_prefetch(i + AHEAD < count ? all[i + AHEAD] : NULL);
        if (all[i]->encoded || all[i]->holders > 1) {
            bytes_t encoded = envelope_bytes(all[i]);
            buffer_append(out, encoded.data, encoded.size);
        } else {
            message_encode_next(out, &all[i]->message, &run);
        }
    }
}
