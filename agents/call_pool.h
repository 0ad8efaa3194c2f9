/* Runs outside calls, each on a thread of its own; the broker's limit keeps them few. It runs a ticket only once, and
 * keeps the outcome until the call is settled. All of these functions are for the thread that plays turns. */
#pragma once

#include "agents/configuration.h"

/* NULL is a pool that has had no call. */
typedef struct call_pool call_pool_t;

/* If the pool knows the call's ticket, it offers any outcome again and returns true. */
bool call_pool_repeat(call_pool_t *self, const wire_call_t *call);

/* Starts a call of an agent whose instance has been prepared. `memory` is encoded, and the call's own is not read. */
void call_pool_start(call_pool_t **self, const muster_role_t *role, const instance_t *instance, const wire_call_t *call,
                     bytes_t memory);

/* Gives the call a failure as its outcome, without running it. */
void call_pool_refuse(call_pool_t **self, const wire_call_t *call, const char *cause);

/* Hands each outcome that is on offer to `take`, as an encoded frame without secrets. It stops at the first for which
 * that returns false, and which then stays on offer. False if it has stopped. */
typedef bool call_taker_t(void *context, int64_t id, bytes_t outcome);
bool call_pool_offer(call_pool_t *self, call_taker_t *take, void *context);

/* Whether it has no call, running or waiting to be settled. */
bool call_pool_is_idle(const call_pool_t *self);

/* Forgets a call. If it is running, it runs to its end unseen. */
void call_pool_settle(call_pool_t *self, const char *ticket);

/* Runs `block`, which waits for something, while an interpreter's calls can go on. It is given a descriptor that
 * becomes readable when a call ends, or -1 if none is running. */
void call_pool_wait(call_pool_t *self, void (*block)(void *argument, int descriptor), void *argument);

/* The same for a wait for a call alone, of at most that time. */
void call_pool_await(call_pool_t *self, int timeout_ms);

/* It does not wait for the calls that are running. */
void call_pool_destroy(call_pool_t **self);
