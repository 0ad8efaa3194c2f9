/* The traffic of a running deployment, a message at a time, each once, through any restart of the environment. */
#pragma once

#include "broker/sniffer/filter.h"
#include "concepts/control.h"
#include "launch/cli/deployment.h"

typedef struct wiretap wiretap_t;

typedef enum {
    WIRETAP_QUIET,
    WIRETAP_ATTACHED, /* once, before any message: `run` */
    WIRETAP_MESSAGE,  /* `message` and `whole` */
    WIRETAP_MISSED,   /* `count` messages, because the caller was too slow */
    WIRETAP_BROKE,    /* the run is paused at `tick`, for the message whose id is `count` */
    WIRETAP_ENDED,    /* `whole` is the last status, or nil */
    WIRETAP_FAILED,   /* the call has the problem */
} wiretap_kind_t;

/* It lasts until the next one, but `run` as long as the call. */
typedef struct {
    wiretap_kind_t kind;
    const control_tapped_t *run;
    message_t message;
    value_t whole;
    int64_t count;
    int64_t tick; /* the latest that is known */
} wiretap_news_t;

wiretap_t *wiretap_open(call_t *call, const deployment_t *deployment);

/* Before the first wiretap_next(). `breakpoint` must outlive the wiretap. */
void wiretap_set_breakpoint(wiretap_t *self, const control_breakpoint_t *breakpoint);

/* From now on, messages of these subjects come with nil for their `fields` and their `whole`, unless something went
 * wrong on their way. `subjects` must outlive the wiretap. */
void wiretap_pass_over(wiretap_t *self, words_t subjects);

/* Waits a tenth of a second at most, and less if `descriptor`, which may be -1, becomes readable. */
wiretap_news_t wiretap_next(wiretap_t *self, int descriptor);

/* Whether the next news is at hand, without waiting. */
bool wiretap_has_more(const wiretap_t *self);

void wiretap_destroy(wiretap_t **self);
