#include "broker/sniffer/diagram.h"

#include "common/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_PARTICIPANTS = 1000, CONTENT_SHOWN = 72 };

void diagram_begin(buffer_t *out)
{
    buffer_add(out, "sequenceDiagram\n");
}

/* Mermaid reads "#", ";", "<", "%" and more as syntax or markup, so all but plain characters become entity codes. */
static void add_text(buffer_t *out, bytes_t text)
{
    buffer_t printable = {0};
    text_add_printable(&printable, text);
    for (size_t i = 0; i < printable.size; i++) {
        unsigned char c = (unsigned char)printable.data[i];
        if (c >= 0x80 || isalnum(c) || strchr(" .,:-_/()[]{}=", c)) {
            buffer_append(out, &c, 1);
        } else {
            buffer_format(out, "#%d;", c);
        }
    }
    buffer_release(&printable);
}

/* Participants go by number, since a name such as `end` or `team:red` would be read as syntax. */
static size_t participant(diagram_t *self, const char *name, buffer_t *out)
{
    static const char others[] = "(others)";
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->participants[i], name) == 0) {
            return i + 1;
        }
    }
    if (self->count >= MAX_PARTICIPANTS && name != others) {
        return participant(self, others, out);
    }
    self->participants = arena_extend(&self->arena, self->participants, self->count, sizeof name);
    self->participants[self->count++] = arena_string(&self->arena, name);
    buffer_format(out, "    participant p%zu as ", self->count);
    add_text(out, bytes_of_string(name[0] ? name : "(nobody)"));
    buffer_add(out, "\n");
    return self->count;
}

void diagram_add(diagram_t *self, const message_t *message, const value_t *whole, buffer_t *out)
{
    bool is_first = self->count == 0;
    size_t from = participant(self, message->sender, out);
    size_t to = participant(self, message->receiver, out);
    if (is_first || message->tick != self->tick) {
        buffer_format(out, "    Note over p%zu: tick %" PRId64 "\n", from, message->tick);
    }
    self->tick = message->tick;
    bool failed = value_get(whole, "lost") || value_get(whole, "undelivered");
    buffer_format(out, "    p%zu%s%sp%zu: %s ", from, message->in_reply_to ? "--" : "-", failed ? "x" : ">>", to,
                  performative_name(message->performative));
    add_text(out, bytes_of_string(message->subject));
    buffer_t content = {0};
    buffer_add(&content, " ");
    value_render(&content, &message->fields);
    add_text(out, (bytes_t){content.data, text_cut(buffer_bytes(&content), CONTENT_SHOWN)});
    buffer_add(out, content.size > CONTENT_SHOWN ? "...\n" : "\n");
    buffer_release(&content);
}

void diagram_release(diagram_t *self)
{
    arena_release(&self->arena);
}
