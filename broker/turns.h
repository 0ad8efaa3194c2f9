/* The frames that make an agent a function of (configuration, memory, turn). Both append to `out`. */
#pragma once

#include "broker/broker.h"

void turns_write_welcome(const broker_t *self, size_t index, buffer_t *out);

/* The member's turn in the open round; the same however often it is asked for. */
void turns_write_turn(const broker_t *self, size_t index, int64_t epoch, bool with_memory, buffer_t *out);
