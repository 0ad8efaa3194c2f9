/* What an auctioneer tells those whose bids it turns down. */
#pragma once

#include <inttypes.h>
#include <muster/agent.h>
#include <muster/maths.h>

/* It prints whole numbers, since a locale could change a real's decimal point, and with it the digest. */
static inline void reject_in_favour_of(muster_turn_t *turn, const muster_tender_t *tender, const char *winner,
                                       double distance)
{
    int64_t tenths = (int64_t)(10 * maths_min(distance, 1e15) + 0.5);
    *tender->rejection =
        arena_format(turn->arena, "%s wins with %" PRId64 ".%" PRId64 " m", winner, tenths / 10, tenths % 10);
}
