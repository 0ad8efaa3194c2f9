#include "broker/server/driver/intake.h"

#include "ontology/frame.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CONNECTIONS_MAX = 1 << 20, /* the kernel's own limit on descriptors */
    UNTRUSTED_BYTES = 4 * FRAME_MAX_BYTES,
    ALL_UNTRUSTED_BYTES = 4 * UNTRUSTED_BYTES,
    CROWDED_BYTES = 64 << 10,             /* for each, while they are above that together; a hello fits */
    TRUSTED_BYTES = 24 * FRAME_MAX_BYTES, /* above a full queue of the largest frames */

    /* ZeroMQ asks for more than this at once only within one large part. Any other read may be all empty parts, each of
     * which takes 2 bytes to send and 64 to keep. */
    BATCH_BYTES = 8192,
    BATCH_WEIGHT = 32,
};

typedef struct {
    _Atomic uint32_t held;
    _Atomic uint32_t held_untrusted;
    _Atomic bool is_trusted;
} connection_t;

/* These are global because accept4() and recv() take no context. */
static connection_t connections[CONNECTIONS_MAX]; /* by descriptor */
static _Atomic uint64_t all_untrusted;
static atomic_bool has_cut;
static _Thread_local bool is_listening_thread;

static connection_t *connection_of(int descriptor)
{
    return descriptor >= 0 && descriptor < CONNECTIONS_MAX ? &connections[descriptor] : NULL;
}

static void reset_count(connection_t *connection)
{
    atomic_store_explicit(&connection->held, 0, memory_order_relaxed);
    if (connection->held_untrusted > 0) {
        all_untrusted -= atomic_exchange(&connection->held_untrusted, 0);
    }
}

static void hold(connection_t *connection, uint32_t bytes)
{
    connection->held += bytes;
    if (!connection->is_trusted) {
        all_untrusted += bytes;
        connection->held_untrusted += bytes;
    }
}

static bool holds_too_much(const connection_t *connection)
{
    uint32_t untrusted_limit = all_untrusted > ALL_UNTRUSTED_BYTES ? CROWDED_BYTES : UNTRUSTED_BYTES;
    return connection->held > (connection->is_trusted ? TRUSTED_BYTES : untrusted_limit);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
MUSTER_API int accept4(int listener, __SOCKADDR_ARG address, socklen_t *size, int flags)
{
    int descriptor = (int)syscall(SYS_accept4, listener, address.__sockaddr__, size, flags);
    connection_t *connection = connection_of(descriptor);
    if (connection) {
        reset_count(connection);
        connection->is_trusted = false;
    }
    is_listening_thread = true;
    return descriptor;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
MUSTER_API ssize_t recv(int descriptor, void *data, size_t room, int flags)
{
    connection_t *connection = is_listening_thread ? connection_of(descriptor) : NULL;
    if (connection && holds_too_much(connection)) {
        reset_count(connection);
        has_cut = true;
        errno = ECONNRESET;
        return -1;
    }
    ssize_t size = recvfrom(descriptor, data, room, flags, NULL, NULL);
    if (connection && size > 0) {
        hold(connection, (uint32_t)size * (room > BATCH_BYTES ? 1 : BATCH_WEIGHT));
    } else if (connection && (size == 0 || (errno != EAGAIN && errno != EINTR))) {
        reset_count(connection);
    }
    return size;
}

void intake_note_message(zmq_msg_t *last)
{
    connection_t *connection = connection_of(zmq_msg_get(last, ZMQ_SRCFD));
    if (connection) {
        reset_count(connection);
    }
}

void intake_trust(zmq_msg_t *last)
{
    connection_t *connection = connection_of(zmq_msg_get(last, ZMQ_SRCFD));
    if (connection) {
        connection->is_trusted = true;
    }
}

bool intake_has_cut(void)
{
    return has_cut;
}
