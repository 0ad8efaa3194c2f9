/* The first byte of a piece of MessagePack, from the format table of its specification. */
#pragma once

enum {
    TAG_SHORT_MAP = 0x80, /* each of the three short forms adds its count to its tag */
    TAG_SHORT_LIST = 0x90,
    TAG_SHORT_STRING = 0xA0,
    TAG_NIL = 0xC0,
    TAG_UNUSED,
    TAG_FALSE,
    TAG_TRUE,
    TAG_BYTES8,
    TAG_BYTES32 = 0xC6,
    TAG_FLOAT = 0xCA,
    TAG_DOUBLE,
    TAG_UINT8,
    TAG_UINT32 = 0xCE,
    TAG_UINT64,
    TAG_INT8,
    TAG_INT64 = 0xD3,
    TAG_STRING8 = 0xD9,
    TAG_STRING32 = 0xDB,
    TAG_LIST16,
    TAG_MAP16 = 0xDE,
    TAG_NEGATIVE = 0xE0,
};

enum { SHORT_LIST_LIMIT = 16, SHORT_STRING_LIMIT = 32 };
