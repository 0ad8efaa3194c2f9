/* Writes a vocabulary as C. */
#pragma once

#include "ontology/ontology.h"

typedef struct {
    arena_t *arena;
    const ontology_t *ontology;
    const vocabulary_t *vocabulary; /* the one to write; the last of the ontology */
    buffer_t out;
    int serial;
} emitter_t;

/* Refuses names that the compiler would, with their line in `path`, the vocabulary's file. */
bool check_c_names(emitter_t *self, const char *path, problem_t *problem);

/* The structs, and for a concept `bid`: BID_TYPE, bid_content() and as_bid(). */
void emit_header(emitter_t *self);

/* The tables that describe them. */
void emit_source(emitter_t *self);

/* `name` with "_" for "-". */
const char *c_word(emitter_t *self, const char *name);

/* The same in upper case. */
const char *c_capitals(emitter_t *self, const char *name);

/* What a record or an enum is called in C, less its "_t". */
const char *c_name(emitter_t *self, const type_t *type);

/* The variable that describes a record or an enum. It starts with its vocabulary's name, since one program may link
 * two vocabularies that both define a `move`. */
const char *c_symbol(emitter_t *self, const type_t *type);

/* The C type of a variable that holds `type`. */
const char *c_type(emitter_t *self, const type_t *type);
