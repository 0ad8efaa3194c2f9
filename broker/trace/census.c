#include "broker/trace/census.h"

/* What follows a first byte: a big-endian number of `width` bytes, unless the byte itself holds the number. */
typedef struct {
    unsigned width;
    uint64_t number;
    unsigned bytes_each;  /* for a string or bytes */
    unsigned values_each; /* for a list or a map */
} token_t;

/* Extension types count as one byte, since the decoder stops at them. */
static token_t token_of(unsigned first)
{
    static const struct {
        unsigned first, last, narrowest, bytes_each, values_each;
    } families[] = {
        {0x80, 0x8f, 0, 0, 2}, {0x90, 0x9f, 0, 0, 1}, {0xa0, 0xbf, 0, 1, 0}, /* short map, list and string */
        {0xde, 0xdf, 2, 0, 2}, {0xdc, 0xdd, 2, 0, 1}, {0xd9, 0xdb, 1, 1, 0}, /* the long ones */
        {0xc4, 0xc6, 1, 1, 0},                                               /* bytes */
        {0xca, 0xcb, 4, 0, 0}, {0xcc, 0xcf, 1, 0, 0}, {0xd0, 0xd3, 1, 0, 0}, /* numbers */
    };
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        if (first >= families[i].first && first <= families[i].last) {
            unsigned place = first - families[i].first;
            unsigned narrowest = families[i].narrowest;
            return (token_t){narrowest ? narrowest << place : 0, narrowest ? 0 : place, families[i].bytes_each,
                             families[i].values_each};
        }
    }
    return (token_t){0};
}

uint64_t census_take(bytes_t encoded)
{
    const unsigned char *data = (const unsigned char *)encoded.data;
    uint64_t values = 0;
    for (uint64_t at = 0; at < encoded.size;) {
        token_t token = token_of(data[at++]);
        for (unsigned i = 0; i < token.width && at < encoded.size; i++) {
            token.number = token.number << 8 | data[at++];
        }
        at += token.number * token.bytes_each;
        values += token.number * token.values_each;
    }
    return values;
}
