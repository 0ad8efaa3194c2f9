#pragma once

#include "concepts/treadmill.h"

static inline packet_t packet_numbered(int64_t number)
{
    return (packet_t){number, {1.5, 2.5, 3.5}, "just enough text to make up a hundred bytes in all..."};
}
