#include "broker/sniffer/transcript.h"

#include "common/alloc.h"
#include "common/text.h"
#include "ontology/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void paint(transcript_t *self, const char *code)
{
    if (self->colour) {
        buffer_format(&self->out, "\033[%sm", code);
    }
}

static const char *colour_of(performative_t performative)
{
    switch (performative) {
    case MUSTER_FAILURE:
    case MUSTER_NOT_UNDERSTOOD:
        return "31";
    case MUSTER_REFUSE:
    case MUSTER_REJECT_PROPOSAL:
        return "33";
    case MUSTER_AGREE:
    case MUSTER_ACCEPT_PROPOSAL:
        return "32";
    default:
        return performative_asks(performative) ? "36" : "35";
    }
}

static void add_readable(transcript_t *self, const message_t *message, const value_t *lost)
{
    buffer_t *out = &self->out;
    buffer_format(out, "tick %" PRId64 "  #%" PRId64 "  ", message->tick, message->id);
    text_add_printable(out, bytes_of_string(message->sender));
    buffer_add(out, " -> ");
    text_add_printable(out, bytes_of_string(message->receiver));
    buffer_add(out, "  ");
    paint(self, colour_of(message->performative));
    buffer_add(out, performative_name(message->performative));
    paint(self, "0");
    buffer_add(out, " ");
    text_add_printable(out, bytes_of_string(message->subject));
    buffer_add(out, " ");
    value_render(out, &message->fields);
    paint(self, "2");
    if (message->conversation) {
        buffer_add(out, "  [");
        text_add_printable(out, bytes_of_string(message->conversation));
        buffer_add(out, "]");
    }
    if (message->in_reply_to) {
        buffer_format(out, "  re #%" PRId64, message->in_reply_to);
    }
    paint(self, "0");
    if (lost) {
        paint(self, "31");
        buffer_add(out, "  lost to ");
        value_render(out, lost);
        paint(self, "0");
    }
}

static bool fold(transcript_t *self, const char *subject)
{
    for (size_t i = 0; i < self->folded_subjects.count; i++) {
        if (strcmp(self->folded_subjects.items[i], subject) == 0) {
            if (!self->folded_counts) {
                self->folded_counts = alloc_zeroed(self->folded_subjects.count, sizeof *self->folded_counts);
            }
            self->folded_counts[i]++;
            return true;
        }
    }
    return false;
}

bool transcript_add(transcript_t *self, const message_t *message, const value_t *whole, const value_t *lost)
{
    if (!lost && fold(self, message->subject)) {
        return false;
    }
    transcript_unfold(self);
    if (self->json) {
        arena_t arena = {0};
        value_t line = lost ? value_with(&arena, *whole, "lost", *lost) : *whole;
        json_write(&self->out, &line);
        arena_release(&arena);
    } else {
        add_readable(self, message, lost);
    }
    buffer_add(&self->out, "\n");
    return true;
}

void transcript_unfold(transcript_t *self)
{
    if (!self->folded_counts) {
        return;
    }
    paint(self, "2");
    const char *separator = "  ... ";
    for (size_t i = 0; i < self->folded_subjects.count; i++) {
        if (self->folded_counts[i] > 0) {
            buffer_format(&self->out, "%s%zu %s", separator, self->folded_counts[i], self->folded_subjects.items[i]);
            separator = ", ";
        }
    }
    buffer_add(&self->out, " (routine; --all shows them)");
    paint(self, "0");
    buffer_add(&self->out, "\n");
    free(self->folded_counts);
    self->folded_counts = NULL;
}

void transcript_release(transcript_t *self)
{
    free(self->folded_counts);
    buffer_release(&self->out);
}
