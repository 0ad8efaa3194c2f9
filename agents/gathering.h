/* Gathers one reply from each of several agents: the proposals for a call, the results of a request, or the result of
 * an award. Each is an item of the agenda's `calls`. contracts.c and results.c say which messages count. */
#pragma once

#include "agents/agenda.h"

/* Adds it to the agenda, with a copy of `task`. */
void gathering_open(muster_turn_t *turn, muster_agenda_call_t call, content_t task);

/* That of the message's conversation, or NULL. */
muster_agenda_call_t *gathering_of(const muster_turn_t *turn, const char *conversation);

/* Cuts the list to its first items, once those that stay have been moved there. */
void gathering_cut(muster_turn_t *turn, size_t count);

/* Takes out those that have all their replies, or whose time is up. */
const muster_agenda_call_t *gathering_take_closed(muster_turn_t *turn, size_t *count);

/* Whether the agent owes a reply. If it may, as one of a group whose members are unknown, that counts too. */
bool gathering_awaits(const muster_turn_t *turn, const muster_agenda_call_t *call, const char *name);

/* False for an agent that was not asked by name or in a receipt, or has answered before. */
bool gathering_stop_awaiting(const muster_turn_t *turn, muster_agenda_call_t *call, const char *name);

void gathering_keep(muster_turn_t *turn, muster_agenda_call_t *call, const muster_message_t *reply);
void gathering_note_agreement(muster_turn_t *turn, muster_agenda_call_t *call, const char *name);

/* What has been kept, laid out for the role. Those of the type `expected`, and reasons, have a `content`. */
const muster_message_t *gathering_replies(muster_turn_t *turn, const muster_agenda_call_t *call,
                                          const type_t *expected);

/* Those still awaited, by name and each once. */
const char *const *gathering_silent(muster_turn_t *turn, const muster_agenda_call_t *call, size_t *count);
