/* Host names in tcp://HOST:PORT endpoints. ZeroMQ binds to none, and looks one up in one address family only. Of a
 * name's addresses, both sides of a connection prefer IPv4, so that they agree. */
#pragma once

#include <muster/arena.h>
#include <muster/problem.h>

/* Whether a socket needs IPv6 to connect to this endpoint. */
bool address_needs_ipv6(const char *endpoint);

/* The endpoint with an address in place of a host name. "*" and an interface's name stay. NULL for an unknown name. */
const char *address_for_listening(arena_t *arena, const char *endpoint, problem_t *problem);

/* This machine's address on its route to `host`, as it stands in an endpoint; or NULL. Nothing is sent. */
const char *address_towards(arena_t *arena, const char *host, problem_t *problem);
