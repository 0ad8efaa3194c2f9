/* Denies the system calls that reach past a sandbox's namespaces, or take memory that no budget would count. */
#pragma once

#include <stdbool.h>

/* For this process and all that it starts. False, with errno, on failure. */
bool filter_install(void);
