/* Which messages a user wants to see. */
#pragma once

#include "broker/sniffer/condition.h"
#include "broker/trace/listing.h"

#include <muster/message.h>

typedef enum {
    FILTER_FROM,  /* the sender, or its role or team */
    FILTER_TO,    /* the receiver as addressed */
    FILTER_AGENT, /* either, or the receiver's role or team */
    FILTER_PERFORMATIVE,
    FILTER_SUBJECT,
    FILTER_CONVERSATION,
    FILTER_PROTOCOL,
    FILTER_EXCLUDE, /* a sender, receiver, performative or subject */
    FILTER_KINDS,
} filter_kind_t;

typedef struct {
    const char **items;
    size_t count;
} words_t;

bool words_contain(words_t self, const char *word);

/* Each kind holds shell patterns, of which one must match. A zeroed filter_t passes everything. */
typedef struct {
    words_t patterns[FILTER_KINDS];
    listing_t agents;              /* tells their roles and teams */
    const condition_t *conditions; /* all must hold */
    size_t condition_count;
    bool has_ticks;
    int64_t first_tick, last_tick; /* both included */
} filter_t;

/* The flag that sets a kind, without its dashes. */
const char *filter_flag(filter_kind_t kind);

bool filter_set_conditions(filter_t *self, arena_t *arena, words_t texts, problem_t *problem);

/* Takes `A..B`, `A..`, `..B` or `A`. */
bool filter_set_ticks(filter_t *self, const char *range, problem_t *problem);

bool filter_passes(const filter_t *self, const message_t *message);

/* Refuses a pattern that could never match, so that a typo does not look like silence. */
bool filter_check(const filter_t *self, words_t subjects, problem_t *problem);
