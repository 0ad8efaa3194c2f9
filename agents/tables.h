/* Lets the structs of the public headers gain members. A program or a plug-in passes the sizes that it was compiled
 * with, and the library works on copies in its own layout, in which the members that the caller does not know are zero.
 */
#pragma once

#include <muster/agent.h>

/* What a program built against Muster 0.1.0 has, which passes no sizes. */
extern const muster_sizes_t tables_first_sizes;

/* Copies a struct of `given_size` bytes into `out`, and zeroes the rest of it. `given` may be NULL. False if the
 * caller's struct is the larger, and sets a member for which `out` has no room. */
bool tables_copy(void *out, size_t size, const void *given, size_t given_size);

/* `role` itself if its layout is the library's. NULL if it was built against a later Muster, since it
 * may then read members that this library does not fill in. */
const muster_role_t *tables_upgrade_role(arena_t *arena, const muster_role_t *role, const muster_sizes_t *sizes,
                                         problem_t *problem);

size_t tables_message_size(const muster_sizes_t *sizes);

/* One of a list of messages that a program has laid out. `size` is that of its message_t, or 0 for the library's. */
message_t tables_read_message(size_t size, const message_t *list, size_t index);

/* Lays a list of messages out, in place, as such a program will read it. */
void tables_pack_messages(size_t size, message_t *list, size_t count);
