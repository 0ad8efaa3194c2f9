#include "common/file.h"
#include "concepts/core.h"
#include "concepts/specimen.h"
#include "concepts/wire.h"
#include "ontology/conform.h"
#include "ontology/content.h"
#include "ontology/vocabulary.h"
#include "support/literal.h"

#include <muster/alloc.h>

static const vocabulary_t *read_text(arena_t *arena, bytes_t text)
{
    problem_t problem;
    const vocabulary_t *read = vocabulary_read(arena, (file_t){"own.yaml", text}, &(ontology_t){0}, &problem);
    ck_assert_msg(read, "%s", problem.text);
    return read;
}

static void assert_laid_out_as(const type_t *read, const type_t *compiled)
{
    ck_assert_uint_eq(read->size, compiled->size);
    if (read->item) {
        assert_laid_out_as(read->item, compiled->item);
    }
    for (size_t i = 0; read->kind == TYPE_RECORD && i < read->count; i++) {
        ck_assert_uint_eq(read->fields[i].offset, compiled->fields[i].offset);
        ck_assert_uint_eq(read->fields[i].presence_offset, compiled->fields[i].presence_offset);
        assert_laid_out_as(read->fields[i].type, compiled->fields[i].type);
    }
}

START_TEST(a_type_that_is_read_is_laid_out_as_the_compiler_does)
{
    const char *const paths[] = {"tests/ontology/specimen.yaml", "ontology/core.yaml", "ontology/wire.yaml"};
    const vocabulary_t *const compiled[] = {&specimen_vocabulary, &core_vocabulary, &wire_vocabulary};
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        buffer_t text = {0};
        ck_assert(file_read(arena_format(&arena, "%s/%s", SOURCE_FOLDER, paths[i]), 1 << 20, &text, &(problem_t){""}));
        const vocabulary_t *read = read_text(&arena, buffer_bytes(&text));
        ck_assert_uint_eq(read->count, compiled[i]->count);
        for (size_t j = 0; j < read->count; j++) {
            assert_laid_out_as(read->types[j], compiled[i]->types[j]);
            ck_assert(type_has_same_layout(read->types[j], compiled[i]->types[j]));
        }
        buffer_release(&text);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(only_ranges_and_defaults_may_differ_within_one_layout)
{
    arena_t arena = {0};
    const vocabulary_t *own = read_text(&arena, bytes_of_string("version: 1\nenums: {e: [a, b], f: [b, a]}\nconcepts:\n"
                                                                " usual: {fields: {x: int, y: e}}\n"
                                                                " same: {fields: {x: {type: int, default: 2}, y: e}}\n"
                                                                " key: {fields: {z: int, y: e}}\n"
                                                                " kind: {fields: {x: real, y: e}}\n"
                                                                " words: {fields: {x: int, y: f}}\n"
                                                                " longer: {fields: {x: int, y: e, z: bool}}\n"));
    for (size_t i = 2; i < own->count; i++) {
        ck_assert(type_has_same_layout(vocabulary_find(own, "usual"), own->types[i]) == (i < 4));
    }
    arena_release(&arena);
}
END_TEST

START_TEST(an_absent_field_is_charged_for_the_struct_that_it_leaves_empty)
{
    enum { ITEMS = 20000 }; /* of 2,400 bytes: 48 MB for an input of 20 KB */
    arena_t arena = {0};
    const char *text = "version: 1\nconcepts:\n all: {fields: {items: {type: list, of: item}}}\n"
                       " item: {fields: {wide: {type: wide, optional: true}}}\n wide:\n  fields:\n";
    for (int i = 0; i < 100; i++) {
        text = arena_format(&arena, "%s   f%d: vec3\n", text, i);
    }
    const type_t *list = vocabulary_find(read_text(&arena, bytes_of_string(text)), "all")->fields[0].type;
    value_t value = value_list(ARENA_NEW(&arena, value_t, ITEMS), ITEMS);
    problem_t problem;
    ck_assert(!conform(&arena, list, &value, "", &value, &problem));
    assert_contains(problem.text, "left to their defaults");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_type_that_is_read_is_laid_out_as_the_compiler_does, only_ranges_and_defaults_may_differ_within_one_layout,
           an_absent_field_is_charged_for_the_struct_that_it_leaves_empty)
