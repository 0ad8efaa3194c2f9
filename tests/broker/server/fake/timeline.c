#include "timeline.h"

#include "common/yaml.h"
#include "ontology/codec.h"

#include <muster/alloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool timeline_chance(timeline_t *self, double probability)
{
    return random_unit(&self->random) < probability;
}

double timeline_delay(timeline_t *self)
{
    double longest = self->latency * (timeline_chance(self, 0.03) ? 40 : 2);
    return random_between(&self->random, 0, longest);
}

void timeline_log(const timeline_t *self, const char *format, ...)
{
    if (!self->verbose) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    printf("%10.6f ", self->now);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}

/* The frames within a `turns` or an `answers` frame are rendered too. */
static void render(arena_t *arena, bytes_t frame, buffer_t *out)
{
    value_t value;
    if (!codec_decode(arena, frame, &value, &(problem_t){{0}})) {
        buffer_format(out, "(%zu bytes)", frame.size);
        return;
    }
    value_render(out, &value);
    const value_t *inner = value_get(&value, "frames");
    for (size_t i = 0; inner && i < inner->count; i++) {
        buffer_add(out, " ");
        render(arena, (bytes_t){inner->items[i].text, inner->items[i].count}, out);
    }
}

void timeline_log_frame(const timeline_t *self, const char *from, const char *to, bytes_t frame)
{
    if (!self->verbose) {
        return;
    }
    arena_t arena = {0};
    buffer_t text = {0};
    render(&arena, frame, &text);
    timeline_log(self, "%s -> %s: %s", from, to, buffer_text(&text));
    buffer_release(&text);
    arena_release(&arena);
}

void queue_put(queue_t *self, double due, uint32_t connection, bytes_t frame)
{
    for (const packet_t *other = self->first; other; other = other->next) {
        due = other->connection == connection && other->due > due ? other->due : due;
    }
    packet_t **place = &self->first;
    while (*place && (*place)->due <= due) {
        place = &(*place)->next;
    }
    packet_t *packet = alloc_resize(NULL, 1, sizeof *packet + frame.size);
    *packet = (packet_t){*place, due, connection, {memcpy(packet + 1, frame.data, frame.size), frame.size}};
    *place = packet;
    self->count++;
}

void queue_put_content(queue_t *self, double due, content_t content)
{
    buffer_t encoded = {0};
    frame_encode(&encoded, content);
    queue_put(self, due, 0, buffer_bytes(&encoded));
    buffer_release(&encoded);
}

packet_t *queue_take(queue_t *self, double now)
{
    packet_t *packet = self->first;
    if (!packet || packet->due > now) {
        return NULL;
    }
    self->first = packet->next;
    self->count--;
    return packet;
}

void queue_cut(queue_t *self, uint32_t connection, size_t kept)
{
    size_t seen = 0;
    for (packet_t **place = &self->first; *place;) {
        packet_t *packet = *place;
        if (packet->connection == connection && seen++ >= kept) {
            *place = packet->next;
            self->count--;
            free(packet);
        } else {
            place = &packet->next;
        }
    }
}

void queue_clear(queue_t *self)
{
    while (self->first) {
        free(queue_take(self, HUGE_VAL));
    }
}

void give_up(const char *cause)
{
    fflush(stdout);
    dprintf(STDERR_FILENO, "%s\n", cause);
    _exit(EXIT_FAILURE);
}

value_t parse_yaml(arena_t *arena, const char *text)
{
    value_t value;
    problem_t problem;
    require(yaml_read(arena, bytes_of_string(text), "/test.yaml", &value, &problem), problem.text);
    return value;
}

frame_t parse_frame(arena_t *arena, bytes_t encoded)
{
    frame_t frame;
    problem_t problem;
    require(frame_decode(arena, encoded, &frame, &problem), problem.text);
    return frame;
}
