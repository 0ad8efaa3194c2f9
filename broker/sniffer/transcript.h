/* Messages as lines, for people or for programs. */
#pragma once

#include "broker/sniffer/filter.h"

/* Fill in the first three; the rest starts zeroed. */
typedef struct {
    bool json;
    bool colour;
    words_t folded_subjects; /* counted instead of shown; must outlive the transcript */

    buffer_t out; /* the caller prints and clears it */
    size_t *folded_counts;
    int name_width, subject_width;
} transcript_t;

/* Makes the columns wide enough for these. */
void transcript_align(transcript_t *self, listing_t agents, words_t subjects);

/* `whole` is the message with its notes. False if the message was only counted; one with notes never is. */
bool transcript_add(transcript_t *self, const message_t *message, const value_t *whole);

/* Adds a line for the messages counted since the last line, if there are any. */
void transcript_unfold(transcript_t *self);

void transcript_release(transcript_t *self);
