#include "launch/supervisor/logs.h"

#include "common/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char remark_prefix[] = "[muster] ";

static const char *path_of(arena_t *arena, const char *folder, const char *process)
{
    return arena_format(arena, "%s/%s.log", folder, process);
}

void logs_append(const char *folder, const char *process, bytes_t text)
{
    arena_t arena = {0};
    const char *path = path_of(&arena, folder, process);
    struct stat status;
    if (stat(path, &status) == 0 && (size_t)status.st_size + text.size > LOG_MAX_BYTES) {
        rename(path, arena_format(&arena, "%s.1", path));
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (descriptor >= 0) {
        file_write_all(descriptor, text);
        close(descriptor);
    }
    arena_release(&arena);
}

static bool ends_in_mid_line(const char *folder, const char *process)
{
    arena_t arena = {0};
    int descriptor = open(path_of(&arena, folder, process), O_RDONLY | O_CLOEXEC);
    arena_release(&arena);
    if (descriptor < 0) {
        return false;
    }
    char last = 0;
    bool unfinished = lseek(descriptor, -1, SEEK_END) >= 0 && read(descriptor, &last, 1) == 1 && last != '\n';
    close(descriptor);
    return unfinished;
}

void logs_remark(const char *folder, const char *process, const char *format, ...)
{
    buffer_t line = {0};
    buffer_add(&line, ends_in_mid_line(folder, process) ? "\n" : "");
    buffer_add(&line, remark_prefix);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&line, format, arguments);
    va_end(arguments);
    buffer_add(&line, "\n");
    logs_append(folder, process, buffer_bytes(&line));
    buffer_release(&line);
}

bool logs_read(const char *folder, const char *process, buffer_t *out)
{
    arena_t arena = {0};
    buffer_t part = {0};
    bool found = false;
    for (int older = 1; older >= 0; older--) {
        const char *path = arena_format(&arena, "%s/%s.log%s", folder, process, older ? ".1" : "");
        if (file_read(path, (size_t)2 * LOG_MAX_BYTES, &part, &(problem_t){{0}})) {
            buffer_append(out, part.data, part.size);
            found = true;
        }
    }
    buffer_release(&part);
    arena_release(&arena);
    return found;
}

bytes_t logs_tail(bytes_t log, size_t count)
{
    size_t start = log.size;
    for (; start > 0 && count > 0; count--) {
        const char *end = memrchr(log.data, '\n', start - 1);
        start = end ? (size_t)(end - log.data) + 1 : 0;
    }
    return start ? (bytes_t){log.data + start, log.size - start} : log;
}

void logs_read_own(const char *folder, const char *process, size_t count, buffer_t *out)
{
    enum { LONGEST = 500 };
    buffer_t whole = {0};
    buffer_t own = {0};
    logs_read(folder, process, &whole);
    for (size_t start = 0; start < whole.size;) {
        const char *line = whole.data + start;
        const char *end = memchr(line, '\n', whole.size - start);
        size_t length = end ? (size_t)(end - line) : whole.size - start;
        if (length < strlen(remark_prefix) || memcmp(line, remark_prefix, strlen(remark_prefix)) != 0) {
            buffer_append(&own, line, length < LONGEST ? length : LONGEST);
            buffer_add(&own, length > LONGEST ? "...\n" : "\n");
        }
        start += length + 1;
    }
    bytes_t tail = logs_tail(buffer_bytes(&own), count);
    buffer_append(out, tail.data, tail.size);
    buffer_release(&whole);
    buffer_release(&own);
}
