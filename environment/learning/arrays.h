/* Between a batch's episodes and its arrays. */
#pragma once

#include "environment/learning/episode.h"

/* Whether the arrays have room for the episode's learners. */
bool arrays_fit(const muster_batch_arrays_t *self, const episode_t *episode);

/* Replaces the arrays by larger ones in `arena`, with the same contents, unless they have room for all episodes. */
bool arrays_make_room(muster_batch_arrays_t *self, arena_t *arena, const episode_t *episodes, size_t count,
                      problem_t *problem);

/* Writes the rows of an episode that fits. A failure's cause is the episode's `problem`. */
bool arrays_write(const muster_batch_arrays_t *self, episode_t *episode);

bool arrays_check_actions(const muster_batch_arrays_t *self, const episode_t *episode, problem_t *problem);
