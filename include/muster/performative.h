/* What a message does, under the FIPA names. */
#pragma once

#include <muster/export.h>
#include <muster/problem.h>

typedef enum {
    MUSTER_REQUEST,
    MUSTER_INFORM,
    MUSTER_AGREE,
    MUSTER_REFUSE,
    MUSTER_FAILURE,
    MUSTER_NOT_UNDERSTOOD,
    MUSTER_QUERY_REF,
    MUSTER_SUBSCRIBE,
    MUSTER_CANCEL,
    MUSTER_CFP,
    MUSTER_PROPOSE,
    MUSTER_ACCEPT_PROPOSAL,
    MUSTER_REJECT_PROPOSAL,
    MUSTER_CONFIRM,
    MUSTER_DISCONFIRM,
    MUSTER_INFORM_IF,
    MUSTER_INFORM_REF,
    MUSTER_PROPAGATE,
    MUSTER_PROXY,
    MUSTER_QUERY_IF,
    MUSTER_REQUEST_WHEN,
    MUSTER_REQUEST_WHENEVER,
} performative_t;

enum { PERFORMATIVE_COUNT = MUSTER_REQUEST_WHENEVER + 1 };

const char *performative_name(performative_t self) MUSTER_PREFIXED(performative_name);

/* Takes any letter case. */
bool performative_parse(const char *name, performative_t *out, problem_t *problem) MUSTER_PREFIXED(performative_parse);

/* An error is never answered with an error, so two agents cannot bounce one between them for ever. */
static inline bool performative_is_error(performative_t self)
{
    return self == MUSTER_FAILURE || self == MUSTER_NOT_UNDERSTOOD;
}

/* Whether its sender waits for an answer. */
static inline bool performative_asks(performative_t self)
{
    return self == MUSTER_REQUEST || self == MUSTER_QUERY_REF || self == MUSTER_SUBSCRIBE || self == MUSTER_CFP ||
           self == MUSTER_QUERY_IF || self == MUSTER_REQUEST_WHEN || self == MUSTER_REQUEST_WHENEVER ||
           self == MUSTER_PROPAGATE || self == MUSTER_PROXY;
}
