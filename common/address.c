#include "common/address.h"

#include <errno.h>
#include <net/if.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define SCHEME "tcp://"

typedef struct {
    struct sockaddr_storage storage;
    socklen_t size;
} address_t;

/* NULL unless the endpoint is a TCP one with a port. */
static const char *host_of(arena_t *arena, const char *endpoint)
{
    const char *host = strncmp(endpoint, SCHEME, strlen(SCHEME)) == 0 ? endpoint + strlen(SCHEME) : "";
    const char *colon = strrchr(host, ':');
    return colon ? arena_copy(arena, host, (size_t)(colon - host)) : NULL;
}

/* Some systems route nothing to port 0, so the address gets another. */
static bool look_up(const char *host, address_t *out, problem_t *problem)
{
    struct addrinfo *all = NULL;
    int error = getaddrinfo(host, "1", &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &all);
    if (error || !all) {
        return problem_set(problem, "cannot find the host \"%s\": %s", host, gai_strerror(error));
    }
    const struct addrinfo *chosen = all;
    for (const struct addrinfo *each = all; each && chosen->ai_family != AF_INET; each = each->ai_next) {
        chosen = each->ai_family == AF_INET ? each : chosen;
    }
    memcpy(&out->storage, chosen->ai_addr, chosen->ai_addrlen);
    out->size = chosen->ai_addrlen;
    freeaddrinfo(all);
    return true;
}

static const char *spell(arena_t *arena, const address_t *address)
{
    char text[NI_MAXHOST] = "";
    getnameinfo((const struct sockaddr *)&address->storage, address->size, text, sizeof text, NULL, 0, NI_NUMERICHOST);
    return arena_format(arena, address->storage.ss_family == AF_INET6 ? "[%s]" : "%s", text);
}

bool address_needs_ipv6(const char *endpoint)
{
    arena_t arena = {0};
    const char *host = host_of(&arena, endpoint);
    address_t address = {0};
    bool needs = host && (strchr(host, '[') ||
                          (look_up(host, &address, &(problem_t){{0}}) && address.storage.ss_family == AF_INET6));
    arena_release(&arena);
    return needs;
}

const char *address_for_listening(arena_t *arena, const char *endpoint, problem_t *problem)
{
    const char *host = host_of(arena, endpoint);
    if (!host || host[0] == '[' || strcmp(host, "*") == 0 || if_nametoindex(host) != 0) {
        return endpoint;
    }
    address_t address = {0};
    return look_up(host, &address, problem)
               ? arena_format(arena, SCHEME "%s%s", spell(arena, &address), strrchr(endpoint, ':'))
               : NULL;
}

const char *address_towards(arena_t *arena, const char *host, problem_t *problem)
{
    address_t far = {0};
    if (!look_up(host, &far, problem)) {
        return NULL;
    }
    address_t own = {.size = sizeof own.storage};
    int probe = socket(far.storage.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool is_routed = (probe >= 0 && connect(probe, (const struct sockaddr *)&far.storage, far.size) == 0 &&
                      getsockname(probe, (struct sockaddr *)&own.storage, &own.size) == 0) ||
                     problem_set(problem, "there is no route to %s: %s", host, strerror(errno));
    if (probe >= 0) {
        close(probe);
    }
    return is_routed ? spell(arena, &own) : NULL;
}
