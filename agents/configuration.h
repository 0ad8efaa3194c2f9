/* What a `welcome` tells the agents that share it, and what the role builds from that for each of them. */
#pragma once

#include <muster/agent.h>

/* One agent's part. A zeroed instance_t is ready. It must not move while it is configured, since the role's cache may
 * point at `config`. */
typedef struct {
    muster_config_t config;
    void *cache;
    uint32_t rank; /* its index among the welcome's teammates, or their count if it is not listed */
    bool is_configured;
} instance_t;

/* Set `role`, which has this version's layout (tables.h), and zero the rest. */
typedef struct {
    const muster_role_t *role;
    arena_t arena;
    const wire_welcome_t *welcome;
    muster_config_t shared;
    void *cache; /* if the role shares one */
    /* The team without the agent at `absent_rank`. The agents share it, since a list for each would be quadratic. So
     * only agents without a team can be prepared on several threads at once. */
    wire_teammate_t *teammates;
    size_t absent_rank;
} configuration_t;

/* Replaces the configuration. Every instance must have been forgotten. */
bool configuration_read(configuration_t *self, bytes_t welcome, problem_t *problem);

/* Call it before each turn. It runs the role's configure() if that is due. `name` must last as long as the instance. */
bool configuration_prepare(configuration_t *self, instance_t *instance, const char *name, problem_t *problem);

/* Releases the instance's cache, so that it is configured again. */
void configuration_forget(configuration_t *self, instance_t *instance);

void configuration_release(configuration_t *self);
