/* What the library exports. Everything else in it is hidden. */
#pragma once

#define MUSTER_API __attribute__((visibility("default")))

/* Follows a declaration, and gives the function the symbol muster_NAME. Its short name then cannot collide with a
 * function of another library in the same process. */
#define MUSTER_PREFIXED(name) __asm__("muster_" #name) MUSTER_API
