#include "broker/server/receipts.h"

#include "common/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { SAVED_REPLY_BYTES = 64 << 10 };

receipt_t *receipts_find(receipts_t *self, const char *id)
{
    for (size_t i = 0; i < RECEIPTS_KEPT; i++) {
        if (strcmp(self->ring[i].id.text, id) == 0) {
            return &self->ring[i];
        }
    }
    return NULL;
}

receipt_t *receipts_add(receipts_t *self, const char *id)
{
    receipt_t *receipt = &self->ring[self->count++ % RECEIPTS_KEPT];
    free(receipt->error);
    buffer_release(&receipt->replies);
    *receipt = (receipt_t){token_of(id)};
    self->collecting = self->collecting == receipt ? NULL : self->collecting;
    return receipt;
}

void receipts_collect(receipts_t *self, const message_t *message, bytes_t annotated)
{
    receipt_t *receipt = self->collecting;
    bool answers_earlier = message->in_reply_to > 0 && message->in_reply_to < self->sent_id;
    if (receipt && !answers_earlier && strcmp(message->receiver, USER_NAME) == 0 &&
        receipt->replies.size < MAILBOX_MAX_BYTES) {
        buffer_append(&receipt->replies, annotated.data, annotated.size);
        receipt->reply_count++;
    }
}

void receipts_save(const receipts_t *self, arena_t *arena, journal_extra_t *out)
{
    out->receipts.items = ARENA_NEW(arena, journal_receipt_t, RECEIPTS_KEPT);
    for (size_t i = 0; i < RECEIPTS_KEPT; i++) {
        const receipt_t *receipt = &self->ring[(self->count + i) % RECEIPTS_KEPT];
        bool small = receipt->replies.size <= SAVED_REPLY_BYTES;
        if (receipt->id.text[0]) {
            out->receipts.items[out->receipts.count++] = (journal_receipt_t){
                receipt->id.text, receipt->error, small ? buffer_bytes(&receipt->replies) : (bytes_t){0},
                small ? (int64_t)receipt->reply_count : 0};
        }
    }
}

void receipts_load(receipts_t *self, const journal_extra_t *saved)
{
    for (size_t i = 0; i < saved->receipts.count; i++) {
        const journal_receipt_t *kept = &saved->receipts.items[i];
        receipt_t *receipt = receipts_add(self, kept->id);
        receipt->error = kept->error ? alloc_string(kept->error) : NULL;
        buffer_assign(&receipt->replies, kept->replies);
        receipt->reply_count = (size_t)kept->reply_count;
    }
}

void receipts_release(receipts_t *self)
{
    for (size_t i = 0; i < RECEIPTS_KEPT; i++) {
        free(self->ring[i].error);
        buffer_release(&self->ring[i].replies);
    }
}
