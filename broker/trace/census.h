/* A decoded value takes some twenty times the byte that can encode it, and zstd hides a quarter of a gigabyte of such
 * bytes in a few kilobytes. So a trace's values are counted before room is made for them. */
#pragma once

#include <muster/buffer.h>
#include <stdint.h>

/* How many items, keys and values the lists and maps of some MessagePack announce. It checks nothing else. */
uint64_t census_take(bytes_t encoded);
