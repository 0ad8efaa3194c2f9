/* Types as values, for `muster ontology` and for programs that derive their classes from it. */
#pragma once

#include "ontology/ontology.h"

/* A list with the name, vocabulary, doc, performatives, fields and an example of each concept. A concept without an
 * example of its own gets a made-up one, or an empty map if that would have more than VOCABULARY_MAX_VALUES parts. */
value_t describe_ontology(arena_t *arena, const ontology_t *ontology);
