#include "launch/supervisor/logs.h"

#include "common/text.h"
#include "launch/cli/present.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <muster/file.h>
#include <muster/message.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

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

void logs_delete(const char *folder, const char *process)
{
    arena_t arena = {0};
    const char *path = path_of(&arena, folder, process);
    unlink(path);
    unlink(arena_format(&arena, "%s.1", path));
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

static bool read_process_log(const char *folder, const char *process, buffer_t *out)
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

static bool begins_with(bytes_t line, const char *start)
{
    return line.size >= strlen(start) && memcmp(line.data, start, strlen(start)) == 0;
}

/* Takes the first line, with its end, off `log`. */
static bytes_t take_line(bytes_t *log)
{
    const char *end = memchr(log->data, '\n', log->size);
    bytes_t line = {log->data, end ? (size_t)(end - log->data) + 1 : log->size};
    *log = (bytes_t){log->data + line.size, log->size - line.size};
    return line;
}

/* Appends the agent's lines from the log of a process that hosts several, and those that do not begin with `others`. */
static bool read_lines(const char *folder, const char *process, const char *agent, const char *others, buffer_t *out)
{
    arena_t arena = {0};
    buffer_t whole = {0};
    const char *own = arena_format(&arena, "[%s] ", agent);
    size_t before = out->size;
    bool has_log = read_process_log(folder, process, &whole);
    for (bytes_t rest = buffer_bytes(&whole); rest.size > 0;) {
        bytes_t line = take_line(&rest);
        size_t skipped = begins_with(line, own) ? strlen(own) : begins_with(line, others) ? line.size : 0;
        buffer_append(out, line.data + skipped, line.size - skipped);
    }
    buffer_release(&whole);
    arena_release(&arena);
    return others[0] ? has_log : out->size > before;
}

/* ENTRY-NUMBER lives in ENTRY.FIRST-LAST if the number is in that range. A newborn may be in any shared process. */
static bool read_shared_logs(const char *folder, const char *agent, const char *dash, buffer_t *out)
{
    arena_t arena = {0};
    size_t length = (size_t)(dash - agent);
    long number = strtol(dash + 1, NULL, 10);
    const char *of_entry = arena_format(&arena, "[%.*s-", (int)length, agent);
    bool found = false;
    DIR *listing = opendir(folder);
    for (const struct dirent *file = NULL; listing && (file = readdir(listing));) {
        const char *name = file->d_name;
        if (strncmp(name, agent, length) != 0 || name[length] != '.' || !isdigit((unsigned char)name[length + 1])) {
            continue;
        }
        char *end = NULL;
        long first = strtol(name + length + 1, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : 0;
        if (strcmp(end, ".log") == 0) {
            const char *process = arena_copy(&arena, name, (size_t)(end - name));
            found = read_lines(folder, process, agent, first <= number && number <= last ? of_entry : "", out) || found;
        }
    }
    if (listing) {
        closedir(listing);
    }
    arena_release(&arena);
    return found;
}

bool logs_read_agent(const char *folder, const char *agent, buffer_t *out)
{
    const char *dash = strrchr(agent, '-');
    bool was_loaded = read_lines(folder, ENVIRONMENT_NAME, agent, "", out);
    return read_process_log(folder, agent, out) || (dash && read_shared_logs(folder, agent, dash, out)) || was_loaded;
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

const char *logs_last_line(const char *folder, const char *process, arena_t *arena)
{
    enum { LONGEST = 240, MOST_LINES = 8 };
    buffer_t whole = {0};
    buffer_t last = {0};
    read_process_log(folder, process, &whole);
    for (bytes_t rest = logs_tail(buffer_bytes(&whole), MOST_LINES); rest.size > 0;) {
        bytes_t line = take_line(&rest);
        line.size -= line.data[line.size - 1] == '\n';
        bool is_remark = begins_with(line, remark_prefix);
        if (is_remark ? rest.size > 0 : line.size > 0) { /* a remark before the last precedes this process's lines */
            buffer_clear(&last);
            text_add_printable(&last, (bytes_t){line.data, is_remark ? 0 : text_cut(line, LONGEST)});
        }
    }
    const char *text = last.size > 0 ? arena_string(arena, buffer_text(&last)) : NULL;
    buffer_release(&last);
    buffer_release(&whole);
    return text;
}

/* The last few lines, or more if that completes a traceback of Python's. */
static bytes_t telling_end(bytes_t log)
{
    enum { USUAL_LINES = 8, MOST_LINES = 60 };
    bytes_t usual = logs_tail(log, USUAL_LINES);
    const char *start = usual.data;
    for (bytes_t rest = logs_tail(log, MOST_LINES); rest.size > 0;) {
        bytes_t line = take_line(&rest);
        if (begins_with(line, "Traceback (most recent call last):")) {
            start = line.data < usual.data ? line.data : usual.data;
        }
    }
    return (bytes_t){start, (size_t)(usual.data - start) + usual.size};
}

/* Takes the lines up to the next remark off `log`, and that remark. */
static bytes_t take_own_lines(bytes_t *log)
{
    bytes_t lines = {log->data, 0};
    while (log->size > 0) {
        bytes_t line = take_line(log);
        if (begins_with(line, remark_prefix)) {
            break;
        }
        lines.size += line.size;
    }
    return lines;
}

static bool is_same(bytes_t a, bytes_t b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Without the remarks, and without a process that only repeated the one before it. */
static void add_own_lines(buffer_t *out, bytes_t log)
{
    enum { LONGEST = 500 };
    for (bytes_t earlier = {0}; log.size > 0;) {
        bytes_t lines = take_own_lines(&log);
        if (lines.size == 0 || is_same(lines, earlier)) {
            continue;
        }
        for (earlier = lines; lines.size > 0;) {
            bytes_t line = take_line(&lines);
            size_t length = line.size - (line.data[line.size - 1] == '\n');
            buffer_append(out, line.data, length > LONGEST ? text_cut(line, LONGEST) : length);
            buffer_add(out, length > LONGEST ? "...\n" : "\n");
        }
    }
}

void logs_show_end(const char *folder, const char *process, uint64_t *last_shown)
{
    buffer_t whole = {0};
    buffer_t own = {0};
    buffer_t shown = {0};
    logs_read_agent(folder, process, &whole);
    add_own_lines(&own, buffer_bytes(&whole));
    present_log(&shown, telling_end(buffer_bytes(&own)), "  | ");
    uint64_t hash = XXH3_64bits_withSeed(own.data, own.size, XXH3_64bits(process, strlen(process)));
    if (hash != *last_shown) {
        file_write_all(STDERR_FILENO, buffer_bytes(&shown));
    }
    *last_shown = hash;
    buffer_release(&shown);
    buffer_release(&whole);
    buffer_release(&own);
}
