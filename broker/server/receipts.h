/* The outcomes of the latest commands, kept so that a repeated command is answered again and not applied again. */
#pragma once

#include "broker/core/broker.h"
#include "common/token.h"
#include "concepts/journal.h"

enum { RECEIPTS_KEPT = 64 };

typedef struct {
    token_t id;
    char *error;
    buffer_t replies; /* to a `muster send` */
    size_t reply_count;
} receipt_t;

/* A zeroed receipts_t is empty and ready. */
typedef struct {
    receipt_t ring[RECEIPTS_KEPT];
    size_t count;
    receipt_t *collecting; /* takes the messages to the user while its command's mail is being delivered */
    int64_t sent_id;       /* of the message that the last `muster send` sent */
} receipts_t;

/* NULL when no recent command had that id. */
receipt_t *receipts_find(receipts_t *self, const char *id);

/* Replaces the oldest if need be. */
receipt_t *receipts_add(receipts_t *self, const char *id);

/* Call it with every message. */
void receipts_collect(receipts_t *self, const message_t *message, bytes_t annotated);

/* To and from a checkpoint. What is saved points into the receipts. */
void receipts_save(const receipts_t *self, arena_t *arena, journal_extra_t *out);
void receipts_load(receipts_t *self, const journal_extra_t *saved);

void receipts_release(receipts_t *self);
