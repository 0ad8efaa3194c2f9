/* The `done` and `answers` frames of a house that has joined. An invalid answer is refused, and counts against its
 * agent. */
#pragma once

#include "broker/server/shared.h"

/* The quick way, for a frame that is still encoded. False if nothing was done, and it has to be decoded. */
bool answers_unpack(server_t *self, house_t *house, bytes_t encoded);

/* `frame` lies in the frame arena. */
void answers_take(server_t *self, house_t *house, const frame_t *frame, bytes_t encoded);

/* Refuses a frame that cannot be read. It may have been the answer to any turn in hand, so those are sent again. */
void answers_reject(server_t *self, house_t *house, const char *cause);
