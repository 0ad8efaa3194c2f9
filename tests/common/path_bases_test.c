#include "common/path_bases.h"

#include "support/unit.h"

#include <muster/alloc.h>

/* None of these folders exists, so no link is followed. */
static path_bases_t bases(arena_t *arena, const char *origin, const char *project)
{
    return (path_bases_t){arena, origin, "/homes/ann", "/prefix", project};
}

START_TEST(a_path_is_spelt_from_the_nearest_landmark_and_comes_back)
{
    static const struct {
        const char *origin, *project, *word, *stored;
    } cases[] = {
        {"/homes/ann/p", "/homes/ann/p", "/homes/ann/p", "$ORIGIN"},
        {"/homes/ann/p/out", "/homes/ann/p/in", "/homes/ann/p/a.py", "$ORIGIN/../a.py"},
        {"/homes/ann/out", "/homes/ann/p", "/homes/ann/p/a.py", "$ORIGIN/../p/a.py"},
        {"/homes/ann/p", "/homes/ann/p", "/homes/ann/p2/bin/python", "$HOME/p2/bin/python"},
        {"/homes/bob", "/homes/ann/p", "/homes/ann/p", "$HOME/p"},
        {"/", "/homes/ann", "/homes/ann", "$HOME"},
        {"/", "/project", "/project/a", "$ORIGIN/project/a"},
        {"/results/x", "/project", "/project/a", "$ORIGIN/../../project/a"},
        {"/project", "/project", "/tools/python3", "/tools/python3"},
        {"/project", "/project", "/", "/"},
        {"/project", "/project", "--data=/project/a=b", "--data=$ORIGIN/a=b"},
        {"/project", NULL, "/prefix/share/muster/scenarios", "$MUSTER/share/muster/scenarios"},
        {"/project", NULL, "/prefix/bin/python3", "/prefix/bin/python3"},
        {"/project", NULL, "a.py", "a.py"},
        {"/project", NULL, "", ""},
        {"/project", NULL, "$HOME/a", "$$HOME/a"},
        {"/project", NULL, "a=$$", "a=$$$"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        path_bases_t marks = bases(&arena, cases[i].origin, cases[i].project);
        ck_assert_str_eq(path_shorten(&marks, cases[i].word), cases[i].stored);
        ck_assert_str_eq(path_expand(&marks, cases[i].stored), cases[i].word);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_way_up_stops_at_the_root)
{
    arena_t arena = {0};
    path_bases_t marks = bases(&arena, "/project", NULL);
    ck_assert_str_eq(path_expand(&marks, "$ORIGIN/.."), "/");
    ck_assert_str_eq(path_expand(&marks, "$ORIGIN/../../a"), "/../a");
    ck_assert_str_eq(path_expand(&marks, "$ORIGINAL"), "$ORIGINAL");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_path_is_spelt_from_the_nearest_landmark_and_comes_back, a_way_up_stops_at_the_root)
