/* random_key() in two steps, so that the seed and the owner's name are hashed only once for many keys. */
#pragma once

#include <stdint.h>

uint64_t random_stem(int64_t seed, const char *owner);
uint64_t random_key_from(uint64_t stem, int64_t tick, int64_t round);
