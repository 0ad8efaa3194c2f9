#include "broker/trace/writer.h"

#include "common/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <muster/file.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

/* A tick mostly repeats the one before, which even the quickest levels find. */
enum { COMPRESSION_LEVEL = -1, WINDOW_RECORDS = 4, WINDOW_MIN_LOG = 16, WINDOW_MAX_LOG = 19, BYTES_A_HASH_LOG = 5 };

bool writer_fail(writer_t *self, const char *cause, problem_t *problem)
{
    self->is_broken = true;
    return problem_set(problem, "cannot record to %s: %s", self->path, cause);
}

bool writer_open(writer_t *self, const char *path, trace_place_t place, problem_t *problem)
{
    *self = (writer_t){.path = alloc_string(path), .place = place, .compressor = ZSTD_createCCtx()};
    if (!self->compressor) {
        alloc_failed();
    }
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    self->descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (self->descriptor >= 0 && lseek(self->descriptor, 0, SEEK_END) < place.size) {
        return writer_fail(self, "the file has been cut or replaced during the run", problem);
    }
    return (self->descriptor >= 0 && ftruncate(self->descriptor, place.size) == 0) ||
           writer_fail(self, strerror(errno), problem);
}

void writer_close(writer_t *self)
{
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    ZSTD_freeCCtx(self->compressor);
    buffer_release(&self->payload);
    buffer_release(&self->block);
    free(self->path);
}

bool writer_add_plain(writer_t *self, block_t block, bytes_t payload, problem_t *problem)
{
    buffer_clear(&self->block);
    if (self->place.size == 0) {
        block_write_head(&self->block);
    }
    block_write(&self->block, block, payload);
    self->place.size += (int64_t)self->block.size;
    return file_write_all(self->descriptor, buffer_bytes(&self->block)) || writer_fail(self, strerror(errno), problem);
}

/* The agents' turns evict the processor's caches between two records, so a wider window than needed costs time. */
static void fit_window(writer_t *self, size_t record_bytes)
{
    int log = WINDOW_MIN_LOG;
    while (log < WINDOW_MAX_LOG && ((size_t)1 << log) < WINDOW_RECORDS * record_bytes) {
        log++;
    }
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_windowLog, log);
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_hashLog, log - BYTES_A_HASH_LOG);
}

bool writer_add_compressed(writer_t *self, block_t block, const bytes_t *pieces, size_t count, bool ends_chunk,
                           problem_t *problem)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += pieces[i].size;
    }
    size_t room = ZSTD_compressBound(size) + ZSTD_CStreamOutSize();
    if (room > BLOCK_MAX_BYTES) {
        return writer_fail(self, "one tick, or the scenario, holds more than 255 MiB", problem);
    }
    if (block.starts_chunk) {
        fit_window(self, size);
    }
    if (block.starts_chunk && block.kind == BLOCK_RECORD) {
        block.link = self->place.chunk;
        self->place.chunk = self->place.size;
    }
    self->payload.data = alloc_reserve(self->payload.data, &self->payload.capacity, room, 1);
    ZSTD_outBuffer out = {self->payload.data, room, 0};
    for (size_t i = 0; i < count; i++) {
        ZSTD_EndDirective end = i + 1 < count ? ZSTD_e_continue : ends_chunk ? ZSTD_e_end : ZSTD_e_flush;
        ZSTD_inBuffer in = {pieces[i].data, pieces[i].size, 0};
        size_t left = ZSTD_compressStream2(self->compressor, &out, &in, end);
        if (ZSTD_isError(left) || in.pos < in.size || (left != 0 && end != ZSTD_e_continue)) {
            return writer_fail(self, ZSTD_getErrorName(left), problem);
        }
    }
    return writer_add_plain(self, block, (bytes_t){out.dst, out.pos}, problem);
}

/* The chunks are found by their links, latest first, since earlier processes may have written most of them. */
bool writer_finish(writer_t *self, int64_t arrivals, block_t end, problem_t *problem)
{
    buffer_clear(&self->payload);
    block_t chunk = {0};
    for (int64_t offset = self->place.chunk; offset > 0; offset = chunk.link) {
        if (!block_read(self->descriptor, offset, &chunk, NULL) || chunk.link >= offset) {
            return writer_fail(self, "the file has been changed during the run", problem);
        }
        block_add_number(&self->payload, offset);
        block_add_number(&self->payload, chunk.tick);
        block_add_number(&self->payload, chunk.first_id);
    }
    end.link = self->place.size;
    block_t index = {.kind = BLOCK_INDEX, .link = arrivals};
    return writer_add_plain(self, index, buffer_bytes(&self->payload), problem) &&
           writer_add_plain(self, end, (bytes_t){0}, problem) &&
           (fsync(self->descriptor) == 0 || writer_fail(self, strerror(errno), problem));
}
