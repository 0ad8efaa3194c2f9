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
} transcript_t;

/* `whole` is the message as it was encoded, and `lost` the list of those who did not get it, or NULL. False if the
 * message was only counted. */
bool transcript_add(transcript_t *self, const message_t *message, const value_t *whole, const value_t *lost);

/* Adds a line for the messages counted since the last line, if there are any. */
void transcript_unfold(transcript_t *self);

void transcript_release(transcript_t *self);
