/* The run as people are shown it. Looking changes nothing. All results lie in `arena`, and borrow from the server. */
#pragma once

#include "broker/server/shared.h"

value_t view_processes(const server_t *self, arena_t *arena);
value_t view_status(const server_t *self, arena_t *arena);
value_t view_setting(const server_t *self, arena_t *arena);
value_t view_agent(const server_t *self, size_t index, arena_t *arena);
link_progress_t view_progress(const server_t *self, arena_t *arena);

/* Of the last whole tick, since how far a later one has come depends on the machine's speed. */
link_summary_t view_summary(const server_t *self, arena_t *arena);

/* Call it before a tick begins. */
void view_keep_settled(server_t *self);

/* Whether the clock is waiting for this seat: to answer, or, before the run begins, to join. */
bool view_is_awaited(const server_t *self, const seat_t *seat);
