/* Loads worlds and their roles. Each is a shared library, which stays loaded until the process ends. */
#pragma once

#include <muster/agent.h>
#include <muster/world.h>

const world_t *plugin_load_world(const char *path, problem_t *problem);
const muster_role_module_t *plugin_load_role(const char *path, problem_t *problem);

/* Checks that a world has all its required members. */
bool plugin_check_table(const world_t *world, problem_t *problem);
