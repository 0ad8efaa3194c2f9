#include "common/wander.h"

static const muster_role_t wolf = {
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, PASTURE_SURROUNDINGS_TYPE, wander}, {0}},
    .is_thread_safe = true,
};

MUSTER_ROLE(wolf);
