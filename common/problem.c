#include "common/problem.h"

#include "common/text.h"

#include <muster/buffer.h>
#include <string.h>

static void store(problem_t *self, const char *cause, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

static void store(problem_t *self, const char *cause, const char *format, va_list arguments)
{
    buffer_t raw = {0};
    buffer_t safe = {0};
    buffer_vformat(&raw, format, arguments);
    buffer_add(&raw, cause);
    text_add_printable(&safe, buffer_bytes(&raw));
    if (safe.size >= sizeof self->text) {
        safe.size = text_cut(buffer_bytes(&safe), sizeof self->text - sizeof "...");
        buffer_add(&safe, "...");
    }
    memcpy(self->text, buffer_text(&safe), safe.size + 1);
    buffer_release(&raw);
    buffer_release(&safe);
}

void problem_vwrite(problem_t *self, const char *format, va_list arguments)
{
    store(self, "", format, arguments);
}

void problem_write(problem_t *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store(self, "", format, arguments);
    va_end(arguments);
}

void problem_write_prefix(problem_t *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store(self, self->text, format, arguments);
    va_end(arguments);
}
