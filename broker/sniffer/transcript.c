#include "broker/sniffer/transcript.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/json.h>
#include <muster/names.h>
#include <muster/text.h>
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
    case MUSTER_DISCONFIRM:
        return "33";
    case MUSTER_AGREE:
    case MUSTER_ACCEPT_PROPOSAL:
    case MUSTER_CONFIRM:
        return "32";
    default:
        return performative_asks(performative) ? "36" : "35";
    }
}

static int widest(words_t words, int least)
{
    enum { MOST = 28 }; /* one long name should not push every line off the screen */
    for (size_t i = 0; i < words.count; i++) {
        int width = (int)strlen(words.items[i]);
        least = width > least && width <= MOST ? width : least;
    }
    return least;
}

void transcript_align(transcript_t *self, listing_t agents, words_t subjects)
{
    arena_t arena = {0};
    words_t names;
    names.items = listing_sample(agents, &arena, &names.count);
    self->name_width = widest(names, (int)strlen(ENVIRONMENT_NAME));
    arena_release(&arena);
    self->subject_width = widest(subjects, 0);
}

static void add_column(transcript_t *self, const char *text, int width, const char *colour)
{
    paint(self, colour);
    size_t start = self->out.size;
    text_add_printable(&self->out, bytes_of_string(text));
    int used = (int)(self->out.size - start);
    paint(self, "0");
    buffer_format(&self->out, "%*s ", used < width ? width - used : 0, "");
}

static void add_note(transcript_t *self, const char *label, const value_t *note)
{
    if (!note) {
        return;
    }
    paint(self, "31");
    buffer_format(&self->out, "  %s ", label);
    if (note->kind == VALUE_STRING) {
        text_add_printable(&self->out, bytes_of_string(note->text));
    } else {
        value_render(&self->out, note);
    }
    paint(self, "0");
}

static void add_readable(transcript_t *self, const message_t *message, const value_t *whole)
{
    enum { PERFORMATIVE_WIDTH = sizeof "accept-proposal" - 1 };
    buffer_t *out = &self->out;
    paint(self, "2");
    buffer_format(out, "tick %-6" PRId64 " #%-7" PRId64 " ", message->tick, message->id);
    add_column(self, message->sender, self->name_width, "0;1");
    buffer_add(out, "-> ");
    add_column(self, message->receiver, self->name_width, "1");
    add_column(self, performative_name(message->performative), PERFORMATIVE_WIDTH, colour_of(message->performative));
    add_column(self, message->subject, self->subject_width, "0");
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
    if (message->protocol) {
        buffer_add(out, "  ");
        text_add_printable(out, bytes_of_string(message->protocol));
    }
    if (message->reply_by) {
        buffer_format(out, "  by tick %" PRId64, message->reply_by);
    }
    paint(self, "0");
    add_note(self, "lost to", value_get(whole, "lost"));
    add_note(self, "undelivered:", value_get(whole, "undelivered"));
    add_note(self, "rejected:", value_get(whole, "rejected"));
}

static bool fold(transcript_t *self, const char *subject)
{
    size_t index = names_find(self->folded_subjects.items, self->folded_subjects.count, subject);
    if (index == self->folded_subjects.count) {
        return false;
    }
    if (!self->folded_counts) {
        self->folded_counts = alloc_zeroed(self->folded_subjects.count, sizeof *self->folded_counts);
    }
    self->folded_counts[index]++;
    return true;
}

bool transcript_add(transcript_t *self, const message_t *message, const value_t *whole)
{
    if (!value_get(whole, "lost") && !value_get(whole, "undelivered") && fold(self, message->subject)) {
        return false;
    }
    transcript_unfold(self);
    if (self->json) {
        json_write(&self->out, whole);
    } else {
        add_readable(self, message, whole);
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
