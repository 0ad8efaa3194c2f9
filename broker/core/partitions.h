/* Tells whether the radio's partitions separate two agents, without a walk over all the addresses that they list. */
#pragma once

#include "broker/core/broker.h"

typedef struct partitions partitions_t;

/* In the tick under way. */
bool partitions_separate(broker_t *broker, size_t a, size_t b);

void partitions_destroy(partitions_t **self);
