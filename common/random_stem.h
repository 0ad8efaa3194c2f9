/* random_key() in two steps, for an owner that needs many keys. */
#pragma once

#include <stdint.h>

uint64_t random_stem(int64_t seed, const char *owner);
uint64_t random_key_from(uint64_t stem, int64_t tick, int64_t round);
