/* A scripted role has no compiled concepts, so its process asks for the ontology: before its hello, and after each
 * later welcome, since an added agent may have brought more. Frames wait here until the answer has come. */
#pragma once

#include "agents/dealer.h"

#include <muster/script.h>

/* Set `role`, and zero the rest. */
typedef struct {
    const muster_role_t *role;
    bool is_current;
    bool has_welcome;
    bool owes_hello;
    buffer_t ontology; /* the last such frame */
    buffer_t held;     /* frames, each after its size */
} ontology_wait_t;

/* For an `identify`. False if the hello must wait for the ontology. */
bool ontology_wait_may_greet(ontology_wait_t *self, dealer_t *dealer);

/* For a welcome, a turn or a call. True if it has kept the frame for later. */
bool ontology_wait_hold(ontology_wait_t *self, dealer_t *dealer, bytes_t frame, bool is_welcome);

/* Takes an `ontology` frame. The caller then owes any hello, and takes the held frames. */
bool ontology_wait_learn(ontology_wait_t *self, bytes_t encoded, problem_t *problem);

/* The held frame at `*offset`, which begins at 0. It is empty after the last, and they are then forgotten. */
bytes_t ontology_wait_next_held(ontology_wait_t *self, size_t *offset);

void ontology_wait_release(ontology_wait_t *self);
