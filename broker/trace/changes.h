/* Seals a record's changes (see common/seal.h). Only the changes act on a replay; the rest of a record is just
 * compared. Each record has its own seal, so a trace that is cut short stays sealed. */
#pragma once

#include "common/seal.h"
#include "concepts/trace.h"

/* Leaves it without a seal if it has no changes, or `key` is NULL. */
void changes_seal(const seal_key_t *key, arena_t *arena, trace_record_t *record);

/* `record` is as it was decoded, without the defaults that a later Muster may have added. True if it has no changes. */
bool changes_are_sealed(const seal_key_t *key, const value_t *record);
