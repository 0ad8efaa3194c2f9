/* Frames over a stream socket, each after its length. Neither end ever blocks on the other. */
#pragma once

#include "ontology/frame.h"

/* The file descriptors that the supervisor and the environment need besides one for each process. */
enum { LINK_SPARE_DESCRIPTORS = 48 };

enum {
    LINK_MAX_PROCESSES = 65536,

    /* Births and --in-process can start processes that the user has not counted. Each has three threads, and many
     * systems have only 32,768 process ids, so more could leave none for the user's other programs. */
    LINK_MAX_UNPLANNED_PROCESSES = 8192,
};

enum { LINK_DESCRIPTOR = 3 }; /* where the environment process finds its end */

/* Whether a process that this signal ended was killed by somebody else, and so is not to blame. */
bool link_signal_is_from_outside(int number);

/* Start from `{.descriptor = ...}`. */
typedef struct {
    int descriptor;
    bool closed; /* by the other end; frames that came before can still be taken */
    buffer_t incoming;
    size_t taken;
    buffer_t outgoing;
} link_t;

void link_send(link_t *self, content_t content);

/* Reads and writes what can be without waiting. Call it when the descriptor is readable, or is writable while
 * `outgoing` is not empty. */
void link_pump(link_t *self);

/* The next whole frame, if one has come. */
bool link_take(link_t *self, arena_t *arena, frame_t *out);

/* Waits until there is something for link_pump() to do, and does it. */
void link_wait(link_t *self);

/* Waits until all that was sent has left this process. It reads nothing. */
void link_drain(link_t *self);

/* Closes the descriptor too. */
void link_release(link_t *self);
