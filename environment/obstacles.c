/* The two obstacles that pass, which engine.h tells by their addresses. */
#include "environment/engine.h"

const char engine_is_busy[] = "a watcher, a log function or a role can neither change nor save its own engine";
const char engine_is_interrupted[] = "the run was interrupted while it waited for outside calls; the next step goes on";
