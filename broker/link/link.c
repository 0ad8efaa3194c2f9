#include "broker/link/link.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool link_signal_is_from_outside(int number)
{
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

static void flush(link_t *self)
{
    while (self->outgoing.size > 0) {
        ssize_t sent = send(self->descriptor, self->outgoing.data, self->outgoing.size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0 && (errno == EAGAIN || errno == EINTR)) {
            return;
        }
        buffer_drop_front(&self->outgoing, sent < 0 ? self->outgoing.size : (size_t)sent);
    }
}

void link_send(link_t *self, content_t content)
{
    uint32_t size = 0;
    size_t start = self->outgoing.size;
    buffer_append(&self->outgoing, &size, sizeof size);
    frame_encode(&self->outgoing, content);
    size = (uint32_t)(self->outgoing.size - start - sizeof size);
    memcpy(self->outgoing.data + start, &size, sizeof size);
    flush(self);
}

void link_pump(link_t *self)
{
    flush(self);
    buffer_drop_front(&self->incoming, self->taken);
    self->taken = 0;
    char chunk[16384];
    ssize_t size = 0;
    while ((size = recv(self->descriptor, chunk, sizeof chunk, MSG_DONTWAIT)) > 0) {
        buffer_append(&self->incoming, chunk, (size_t)size);
    }
    self->closed = self->closed || size == 0 || (errno != EAGAIN && errno != EINTR);
}

bool link_take(link_t *self, arena_t *arena, frame_t *out)
{
    uint32_t size = 0;
    while (self->incoming.size - self->taken >= sizeof size) {
        const char *start = self->incoming.data + self->taken;
        memcpy(&size, start, sizeof size);
        if (self->incoming.size - self->taken - sizeof size < size) {
            break;
        }
        self->taken += sizeof size + size;
        if (frame_decode(arena, (bytes_t){start + sizeof size, size}, out, &(problem_t){{0}})) {
            return true;
        }
    }
    return false;
}

void link_wait(link_t *self)
{
    poll(&(struct pollfd){self->descriptor, self->outgoing.size ? POLLIN | POLLOUT : POLLIN, 0}, 1, -1);
    link_pump(self);
}

void link_drain(link_t *self)
{
    while (self->outgoing.size > 0 && !self->closed) {
        poll(&(struct pollfd){self->descriptor, POLLOUT, 0}, 1, -1);
        flush(self);
    }
}

void link_release(link_t *self)
{
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    buffer_release(&self->incoming);
    buffer_release(&self->outgoing);
    *self = (link_t){.descriptor = -1, .closed = true};
}
