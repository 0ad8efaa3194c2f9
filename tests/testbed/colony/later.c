/* A role's module as a later Muster would build it, whose table of a role has grown. */
#include <muster/agent.h>

static const muster_role_t role = {0};

MUSTER_API const muster_role_module_t muster_role_module = {
    &role, {.sizes = sizeof(muster_sizes_t), .role = sizeof role + sizeof(void *)}};
