#include "broker/trace/block.h"

#include "ontology/codec.h"

#include <endian.h>
#include <fcntl.h>
#include <muster/alloc.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { STARTS_CHUNK = 1 << 8, ENDS_TICK = 1 << 9, CHECKED_BYTES = BLOCK_HEADER_BYTES - 8 };

static const char format_name[] = "muster-trace";
enum { NAME_AT = 2, VERSION_AT = NAME_AT + sizeof format_name - 1 };

/* The head is the MessagePack list [format, version, made_by]. */
void block_write_head(buffer_t *out)
{
    const value_t parts[] = {value_string(format_name), value_int(TRACE_VERSION), value_string(MUSTER_VERSION)};
    value_t head = value_list(parts, COUNT_OF(parts));
    codec_encode(out, &head);
}

bool block_read_head(int descriptor, int64_t *offset, problem_t *problem)
{
    enum { SHORT_STRING = 0xa0, LENGTH_BITS = 0x1f };
    unsigned char head[VERSION_AT + 2] = {0};
    ssize_t size = pread(descriptor, head, sizeof head, 0);
    if (size < VERSION_AT || memcmp(head + NAME_AT, format_name, sizeof format_name - 1) != 0) {
        bool is_snapshot = memmem(head, sizeof head, "muster-", 7) != NULL && memmem(head, sizeof head, "format", 6);
        return problem_set(problem, "not a Muster trace%s",
                           is_snapshot ? ", but a snapshot; `muster run --from` resumes it" : "");
    }
    if (size > VERSION_AT && (head[VERSION_AT] < 1 || head[VERSION_AT] > TRACE_VERSION)) {
        return problem_set(problem, "the trace has format version %d, and this Muster reads up to version %d",
                           head[VERSION_AT], TRACE_VERSION);
    }
    *offset = (int64_t)sizeof head + (head[VERSION_AT + 1] & LENGTH_BITS);
    return (head[VERSION_AT + 1] & ~LENGTH_BITS) == SHORT_STRING ||
           problem_set(problem, "the trace is cut short or corrupt in its head");
}

int block_read_version(int descriptor)
{
    unsigned char version = 0;
    return pread(descriptor, &version, 1, VERSION_AT) == 1 ? version : 0;
}

void block_add_number(buffer_t *out, int64_t number)
{
    uint64_t little = htole64((uint64_t)number);
    buffer_append(out, &little, sizeof little);
}

int64_t block_number_at(const char *data)
{
    uint64_t little = 0;
    memcpy(&little, data, sizeof little);
    return (int64_t)le64toh(little);
}

static int64_t checksum(const char *header, bytes_t payload)
{
    return (int64_t)XXH3_64bits_withSeed(payload.data, payload.size, XXH3_64bits(header, CHECKED_BYTES));
}

void block_write(buffer_t *out, block_t block, bytes_t payload)
{
    size_t start = out->size;
    uint64_t flags =
        (uint64_t)block.kind | (block.starts_chunk ? STARTS_CHUNK : 0U) | (block.ends_tick ? ENDS_TICK : 0U);
    block_add_number(out, (int64_t)(flags | (uint64_t)payload.size << 32));
    block_add_number(out, block.tick);
    block_add_number(out, block.first_id);
    block_add_number(out, block.link);
    block_add_number(out, checksum(out->data + start, payload));
    buffer_append(out, payload.data, payload.size);
}

bool block_read(int descriptor, int64_t offset, block_t *out, buffer_t *payload)
{
    char header[BLOCK_HEADER_BYTES];
    if (offset < 0 || pread(descriptor, header, sizeof header, offset) != sizeof header) {
        return false;
    }
    uint64_t first = (uint64_t)block_number_at(header);
    *out =
        (block_t){(block_kind_t)(first & 0xff), first & STARTS_CHUNK,         first & ENDS_TICK,           first >> 32,
                  block_number_at(header + 8),  block_number_at(header + 16), block_number_at(header + 24)};
    if (!payload) {
        return true;
    }
    struct stat status;
    if (out->size > BLOCK_MAX_BYTES || fstat(descriptor, &status) != 0 ||
        (int64_t)out->size > status.st_size - offset) {
        return false;
    }
    payload->data = alloc_reserve(payload->data, &payload->capacity, out->size + 1, 1);
    payload->size = out->size;
    return pread(descriptor, payload->data, out->size, offset + BLOCK_HEADER_BYTES) == (ssize_t)out->size &&
           checksum(header, buffer_bytes(payload)) == block_number_at(header + CHECKED_BYTES);
}

bool trace_is_at(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    bool is = block_read_head(descriptor, &(int64_t){0}, &(problem_t){{0}});
    close(descriptor);
    return is;
}
