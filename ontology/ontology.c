#include "ontology/ontology.h"

#include <muster/suggestion.h>

/* Where the type of that name is, or would be. The hash is FNV-1a. */
static const type_t **slot_of(const ontology_t *self, const char *name)
{
    uint32_t hash = 2166136261U;
    for (const char *c = name; *c; c++) {
        hash = (hash ^ (unsigned char)*c) * 16777619U;
    }
    size_t place = hash & (self->slot_count - 1);
    while (self->slots[place] && strcmp(self->slots[place]->name, name) != 0) {
        place = (place + 1) & (self->slot_count - 1);
    }
    return &self->slots[place];
}

static size_t count_types(const ontology_t *self)
{
    size_t total = 0;
    for (size_t i = 0; i < self->count; i++) {
        total += self->vocabularies[i]->count;
    }
    return total;
}

/* It makes new arrays, so a copy of the ontology stays as it was. */
void ontology_add(ontology_t *self, arena_t *arena, const vocabulary_t *vocabulary)
{
    self->vocabularies = arena_extend(arena, self->vocabularies, self->count, sizeof *self->vocabularies);
    self->vocabularies[self->count++] = vocabulary;
    size_t total = count_types(self);
    for (self->slot_count = 1; self->slot_count <= 2 * total;) {
        self->slot_count *= 2;
    }
    self->slots = ARENA_NEW(arena, const type_t *, self->slot_count);
    for (size_t i = 0; i < self->count; i++) {
        for (size_t j = 0; j < self->vocabularies[i]->count; j++) {
            const type_t **slot = slot_of(self, self->vocabularies[i]->types[j]->name);
            *slot = *slot ? *slot : self->vocabularies[i]->types[j];
        }
    }
}

const type_t *ontology_find(const ontology_t *self, const char *name)
{
    return self->slots ? *slot_of(self, name) : NULL;
}

const type_t *ontology_find_topic(const type_t *const *topics, const char *name)
{
    while (topics && *topics && strcmp((*topics)->name, name) != 0) {
        topics++;
    }
    return topics ? *topics : NULL;
}

void ontology_suggest(const ontology_t *self, suggestion_t *suggestion)
{
    for (size_t i = 0; i < self->count; i++) {
        for (size_t j = 0; j < self->vocabularies[i]->count; j++) {
            suggestion_offer(suggestion, self->vocabularies[i]->types[j]->name);
        }
    }
}

const type_t *ontology_subject(const ontology_t *self, performative_t performative, const char *subject,
                               problem_t *problem)
{
    const type_t *concept = ontology_find(self, subject);
    if (!concept) {
        suggestion_t meant = {.word = subject};
        ontology_suggest(self, &meant);
        problem_write(problem, "unknown subject \"%s\"%s", subject, suggestion_hint(&meant));
        return NULL;
    }
    if (type_carried_by(concept, performative)) {
        return concept;
    }
    buffer_t carriers = {0};
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        if (type_carried_by(concept, (performative_t)i)) {
            buffer_format(&carriers, "%s%s", carriers.size ? ", " : "only ", performative_name((performative_t)i));
        }
    }
    problem_write(problem, "%s cannot carry \"%s\" (%s can)", performative_name(performative), subject,
                  carriers.size ? buffer_text(&carriers) : "no performative");
    buffer_release(&carriers);
    return NULL;
}

const char **ontology_subjects(const ontology_t *self, arena_t *arena, bool only_routine, size_t *count)
{
    const char **names = ARENA_NEW(arena, const char *, count_types(self));
    *count = 0;
    for (size_t i = 0; i < self->count; i++) {
        for (size_t j = 0; j < self->vocabularies[i]->count; j++) {
            const type_t *type = self->vocabularies[i]->types[j];
            if (type->performatives && (type->routine || !only_routine)) {
                names[(*count)++] = type->name;
            }
        }
    }
    return names;
}
