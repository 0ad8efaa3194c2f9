/* The fake clock, the one source of chance, and queues of frames that are due at a time. */
#pragma once

#include "ontology/frame.h"

#include <math.h>
#include <muster/random.h>

typedef struct {
    double now; /* in seconds */
    random_t random;
    double latency; /* the usual delay of a frame */
    bool verbose;
    double call_seconds; /* the least that an outside call takes */
    int64_t calls_run;
} timeline_t;

bool timeline_chance(timeline_t *self, double probability);

/* A random delay: mostly about the latency, and now and then many times as long. */
double timeline_delay(timeline_t *self);

/* These print a line if it is verbose. */
void timeline_log(const timeline_t *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void timeline_log_frame(const timeline_t *self, const char *from, const char *to, bytes_t frame);

typedef struct packet {
    struct packet *next;
    double due;
    uint32_t connection;
    bytes_t frame; /* lies in the same allocation */
} packet_t;

/* In the order in which they are due. A zeroed queue is empty. */
typedef struct {
    packet_t *first;
    size_t count;
} queue_t;

/* Copies the frame. It never overtakes one of the same connection. */
void queue_put(queue_t *self, double due, uint32_t connection, bytes_t frame);
void queue_put_content(queue_t *self, double due, content_t content);

/* The first packet if it is due, or else NULL. The caller frees it. */
packet_t *queue_take(queue_t *self, double now);

/* Drops the packets of a connection, except for its first `kept`. */
void queue_cut(queue_t *self, uint32_t connection, size_t kept);
void queue_clear(queue_t *self);

static inline double queue_due(const queue_t *self)
{
    return self->first ? self->first->due : HUGE_VAL;
}

/* These end the program if the test itself, or a frame of the server's, is malformed. */
_Noreturn void give_up(const char *cause);
value_t parse_yaml(arena_t *arena, const char *text);
frame_t parse_frame(arena_t *arena, bytes_t encoded);

static inline void require(bool condition, const char *cause)
{
    if (!condition) {
        give_up(cause);
    }
}
