/* The seal on a record's changes. They are all of a record that acts on a replay; the rest is only compared. Each
 * record has its own seal, so that a trace which is cut short keeps them. */
#pragma once

#include "common/seal.h"
#include "concepts/trace.h"

/* Leaves it without a seal if it has no changes, or `key` is NULL. */
void changes_seal(const seal_key_t *key, arena_t *arena, trace_record_t *record);

/* `record` is as it was decoded, without the defaults that a later Muster may have added. True if it has no changes. */
bool changes_are_sealed(const seal_key_t *key, const value_t *record);
