/* Types as values, for `muster ontology` and for programs that derive their classes from it. */
#pragma once

#include "ontology/ontology.h"

/* A list with the name, vocabulary, doc, performatives, fields and an example of each concept. */
value_t describe_ontology(arena_t *arena, const ontology_t *ontology);

/* The concept's own example, or else a value made up to fit it. It is an empty map if it would have more than
 * VOCABULARY_MAX_VALUES parts. */
value_t describe_example(arena_t *arena, const type_t *type);
