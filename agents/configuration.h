/* What a `welcome` tells the agents that share it, and what the role builds from that for each of them. */
#pragma once

#include <muster/agent.h>

/* One agent's part. A zeroed instance_t is ready. It must not move while it is configured, since the role's cache may
 * point at `config`. */
typedef struct {
    muster_config_t config;
    void *cache;
    uint32_t rank; /* its index among the welcome's teammates, or their count if it is not listed */
    uint8_t list;  /* which of the configuration's `lists` it uses */
    bool is_configured;
} instance_t;

/* The team without one agent. Agents share such a list, since one for each would be quadratic, and before a turn the
 * gap is moved to that agent's place. So only agents without a team can be prepared on several threads at once. */
typedef struct {
    wire_teammate_t *items; /* NULL until it is needed */
    size_t absent_rank;
} team_list_t;

enum { TEAM_MAX_LISTS = 32 };

/* Set `role`, which has this version's layout (tables.h), and zero the rest. */
typedef struct {
    const muster_role_t *role;
    arena_t arena;
    const wire_welcome_t *welcome;
    muster_config_t shared;
    void *cache; /* if the role shares one; or a script's group */
    team_list_t lists[TEAM_MAX_LISTS];
    uint32_t last_rank; /* of the instance that was last given a list, */
    uint8_t last_list;  /* and which that was */
} configuration_t;

/* Replaces the configuration. Every instance must have been forgotten. */
bool configuration_read(configuration_t *self, bytes_t welcome, problem_t *problem);

/* Call it before each turn. It runs the role's configure() if that is due. `name` must last as long as the instance. */
bool configuration_prepare(configuration_t *self, instance_t *instance, const char *name, problem_t *problem);

/* Releases the instance's cache, so that it is configured again. */
void configuration_forget(configuration_t *self, instance_t *instance);

void configuration_release(configuration_t *self);
