#include "ontology/codec.h"
#include "ontology/conform.h"
#include "support/full_size.h"
#include "support/garble.h"
#include "support/unit.h"

START_TEST(bytes_are_accepted_and_made_canonical_as_by_way_of_a_value)
{
    const type_t map = {.kind = TYPE_MAP, .item = &(type_t){.kind = TYPE_ANY}};
    int cases = sample_or_full(60000, 6000000);
    int rewritten = 0;
    arena_t arena = {0};
    buffer_t encoded = {0};
    buffer_t spare = {0};
    buffer_t again = {0};
    for (int i = 0; i < cases; i++) {
        random_t random = {.key = random_key(1, "check", i, 0)};
        value_t value = garble_value(&random, &arena, &map);
        garble_encode(&random, &value, &encoded);
        problem_t expected = {""};
        problem_t problem = {""};
        bytes_t canonical = {0};
        bool is_decoded = codec_decode(&arena, buffer_bytes(&encoded), &value, &expected);
        bool sound = is_decoded && conform_untyped(&value, "it", &expected);
        buffer_clear(&again);
        codec_encode(&again, &value);
        if (codec_check(buffer_bytes(&encoded), "it", &spare, &canonical, &problem) != sound ||
            (is_decoded && strcmp(problem.text, expected.text) != 0) ||
            (sound && !bytes_equal(canonical, buffer_bytes(&again)))) {
            ck_abort_msg("case %d: \"%s\" for \"%s\"", i, problem.text, expected.text);
        }
        rewritten += sound && canonical.data != encoded.data;
        arena_reset(&arena);
    }
    ck_assert(rewritten > cases / 50 && rewritten < cases / 4);
    buffer_release(&encoded);
    buffer_release(&spare);
    buffer_release(&again);
    arena_release(&arena);
}
END_TEST

START_TEST(maps_may_nest_24_deep)
{
    buffer_t encoded = {0};
    for (int depth = 1; depth <= TYPE_MAX_DEPTH + 1; depth++) {
        buffer_add(&encoded, "\x81\xA1k\1");
        problem_t problem = {""};
        codec_check(buffer_bytes(&encoded), "", &(buffer_t){0}, &(bytes_t){0}, &problem);
        ck_assert((strstr(problem.text, "k.k: nested more than 24 deep") != NULL) == (depth > TYPE_MAX_DEPTH));
        encoded.size--;
    }
    buffer_release(&encoded);
}
END_TEST

UNIT_TESTS(bytes_are_accepted_and_made_canonical_as_by_way_of_a_value, maps_may_nest_24_deep)
