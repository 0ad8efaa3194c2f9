#include "concepts/core.h"
#include "environment/lookup.h"
#include "ontology/conform.h"
#include "ontology/describe.h"
#include "ontology/vocabulary.h"
#include "support/literal.h"

START_TEST(the_example_of_every_shipped_message_conforms)
{
    arena_t arena = {0};
    size_t checked = 0;
    for (const world_t *const *world = lookup_shipped_worlds(&arena, BUILD_ROOT, &(problem_t){{0}}); *world; world++) {
        ontology_t ontology = {0};
        ontology_add(&ontology, &arena, &core_vocabulary);
        ontology_add(&ontology, &arena, (*world)->vocabulary);
        value_t all = describe_ontology(&arena, &ontology);
        for (size_t i = 0; i < all.count; i++) {
            const type_t *concept = ontology_find(&ontology, value_get(&all.items[i], "name")->text);
            /* Settings are left out: they name a file, which an example cannot bring along. */
            value_t example = *value_get(&all.items[i], "example");
            problem_t problem = {""};
            if (concept != (*world)->settings) {
                ck_assert_msg(conform(&arena, concept, &example, concept->name, &example, &problem), "%s",
                              problem.text);
                checked++;
            }
        }
    }
    ck_assert_uint_gt(checked, core_vocabulary.count);
    arena_release(&arena);
}
END_TEST

static value_t describe_only(arena_t *arena, const char *fields)
{
    const char *text = arena_format(arena, "{version: 1, concepts: {a: {performatives: [cfp], fields: %s}}}", fields);
    ontology_t ontology = {0};
    const vocabulary_t *own =
        vocabulary_read(arena, (file_t){"own.yaml", bytes_of_string(text)}, &ontology, &(problem_t){""});
    ck_assert_ptr_nonnull(own);
    ontology_add(&ontology, arena, own);
    return describe_ontology(arena, &ontology).items[0];
}

START_TEST(a_description_restates_the_definition)
{
    arena_t arena = {0};
    value_t described =
        describe_only(&arena, "{n: {type: list, of: {type: int, min: 5, max: 5}, min: 2, doc: Fives.}}");
    assert_value(value_get(&described, "performatives"), "[cfp]");
    assert_value(value_get(&described, "fields"), "[{name: n, type: list, of: {type: int, min: 5, max: 5}, min: 2,"
                                                  " optional: false, live: false, doc: Fives.}]");
    assert_value(value_get(&described, "example"), "{n: [5, 5]}");
    arena_release(&arena);
}
END_TEST

START_TEST(an_example_of_a_million_numbers_is_left_empty)
{
    arena_t arena = {0};
    value_t described = describe_only(
        &arena, "{n: {type: list, min: 100, of: {type: list, min: 100, of: {type: list, min: 100, of: int}}}}");
    ck_assert_uint_eq(value_get(&described, "example")->count, 0);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(the_example_of_every_shipped_message_conforms, a_description_restates_the_definition,
           an_example_of_a_million_numbers_is_left_empty)
