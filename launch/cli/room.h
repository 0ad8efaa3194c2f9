/* Checks, before a run starts, that its programs are there and that it has room for their processes. */
#pragma once

#include "concepts/link.h"
#include "launch/cli/command.h"

/* Raises this process's limit as far as so many processes may need. */
bool room_reserve_descriptors(size_t processes, problem_t *problem);

/* Does that too. Returns an exit status. */
int room_check_run(call_t *call, const link_prepared_t *prepared, const link_setup_t *setup);
