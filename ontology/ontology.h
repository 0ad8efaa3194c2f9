/* The vocabularies of one deployment, searched as one. A zeroed ontology_t is empty and ready. */
#pragma once

#include <muster/suggestion.h>
#include <muster/type.h>

typedef struct {
    const vocabulary_t **vocabularies;
    size_t count;
    const type_t **slots; /* a hash table of their types, since each message names one */
    size_t slot_count;
} ontology_t;

/* `vocabulary` must outlive the ontology, and ontology_find() sees only the types that it has now. A name that two of
 * them define means the earlier one. */
void ontology_add(ontology_t *self, arena_t *arena, const vocabulary_t *vocabulary);

/* NULL when there is no record or enum of that name. */
const type_t *ontology_find(const ontology_t *self, const char *name);

/* The same within a world's or a role's topics, which end with NULL or are NULL. */
const type_t *ontology_find_topic(const type_t *const *topics, const char *name);

void ontology_suggest(const ontology_t *self, suggestion_t *suggestion);

/* The concept that `performative` carries under the name `subject`. NULL, with the cause, when there is none. */
const type_t *ontology_subject(const ontology_t *self, performative_t performative, const char *subject,
                               problem_t *problem);

/* The names of the concepts that a message can carry, or of the routine ones alone. */
const char **ontology_subjects(const ontology_t *self, arena_t *arena, bool only_routine, size_t *count);
