#include "common/file.h"

#include "support/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    arena_t arena;
    const char *folder;
    const char *path;
    buffer_t content;
    problem_t problem;
} scratch_t;

static scratch_t scratch_new(void)
{
    scratch_t self = {0};
    const char *parent = getenv("TMPDIR");
    self.folder = mkdtemp(arena_format(&self.arena, "%s/muster-file-XXXXXX", parent ? parent : "/tmp"));
    ck_assert_ptr_nonnull(self.folder);
    self.path = path_join(&self.arena, self.folder, "file");
    return self;
}

/* Fails the test if anything but `path` was left in the folder. */
static void scratch_release(scratch_t *self)
{
    unlink(self->path);
    ck_assert_int_eq(rmdir(self->folder), 0);
    buffer_release(&self->content);
    arena_release(&self->arena);
}

START_TEST(replaced_file_reads_back_and_leaves_no_draft)
{
    scratch_t scratch = scratch_new();
    bytes_t large = {arena_format(&scratch.arena, "%100000d", 1), 100001};
    ck_assert(file_replace(scratch.path, large, FILE_DURABLE, &scratch.problem));
    ck_assert(file_read(scratch.path, large.size, &scratch.content, &scratch.problem));
    ck_assert(bytes_equal(buffer_bytes(&scratch.content), large));
    ck_assert(file_replace(scratch.path, bytes_of_string("short"), FILE_SCRATCH, &scratch.problem));
    ck_assert(file_read(scratch.path, large.size, &scratch.content, &scratch.problem));
    ck_assert_str_eq(buffer_text(&scratch.content), "short");
    scratch_release(&scratch);
}
END_TEST

START_TEST(file_beyond_the_limit_is_refused)
{
    scratch_t scratch = scratch_new();
    ck_assert(file_replace(scratch.path, bytes_of_string("12345"), FILE_SCRATCH, &scratch.problem));
    ck_assert(!file_read(scratch.path, 4, &scratch.content, &scratch.problem));
    assert_contains(scratch.problem.text, "/file: larger than the limit");
    scratch_release(&scratch);
}
END_TEST

START_TEST(endless_file_is_refused)
{
    buffer_t content = {0};
    problem_t problem;
    ck_assert(!file_read("/dev/zero", 1 << 20, &content, &problem));
    ck_assert_str_eq(problem.text, "/dev/zero: larger than the limit of 1 MiB");
    buffer_release(&content);
}
END_TEST

START_TEST(failed_read_names_the_path_and_the_cause)
{
    scratch_t scratch = scratch_new();
    ck_assert(!file_read(scratch.path, 1 << 20, &scratch.content, &scratch.problem));
    assert_contains(scratch.problem.text, scratch.path);
    assert_contains(scratch.problem.text, strerror(ENOENT));
    ck_assert(!file_read(scratch.folder, 1 << 20, &scratch.content, &scratch.problem));
    assert_contains(scratch.problem.text, strerror(EISDIR));
    scratch_release(&scratch);
}
END_TEST

START_TEST(only_a_regular_file_is_replaced)
{
    scratch_t scratch = scratch_new();
    ck_assert_int_eq(mkfifo(scratch.path, 0600), 0);
    ck_assert(!file_replace(scratch.path, bytes_of_string("x"), FILE_DURABLE, &scratch.problem));
    assert_contains(scratch.problem.text, "not a regular file");
    scratch_release(&scratch);
}
END_TEST

START_TEST(failed_write_gives_its_cause)
{
    scratch_t scratch = scratch_new();
    const char *nowhere = path_join(&scratch.arena, scratch.folder, "missing/file");
    ck_assert(!file_replace(nowhere, bytes_of_string("x"), FILE_DURABLE, &scratch.problem));
    assert_contains(scratch.problem.text, strerror(ENOENT));
    bool written = file_write_all(-1, bytes_of_string("x"));
    ck_assert(!written && errno == EBADF);
    scratch_release(&scratch);
}
END_TEST

START_TEST(path_splits_into_folder_and_stem)
{
    arena_t arena = {0};
    ck_assert_str_eq(path_folder(&arena, "a/b/c.yaml"), "a/b");
    ck_assert_str_eq(path_folder(&arena, "c.yaml"), ".");
    ck_assert_str_eq(path_folder(&arena, "/c.yaml"), "/");
    ck_assert_str_eq(path_stem(&arena, "a/arena.map.scen"), "arena.map");
    ck_assert_str_eq(path_stem(&arena, "a.d/plain"), "plain");
    ck_assert_str_eq(path_stem(&arena, ".hidden"), ".hidden");
    arena_release(&arena);
}
END_TEST

START_TEST(only_a_relative_path_is_joined)
{
    arena_t arena = {0};
    ck_assert_str_eq(path_join(&arena, "a", "b"), "a/b");
    ck_assert_str_eq(path_join(&arena, "a", "/b"), "/b");
    ck_assert_str_eq(path_join(&arena, ".", "b"), "b");
    ck_assert_str_eq(path_join(&arena, "/", "b"), "/b");
    arena_release(&arena);
}
END_TEST

START_TEST(absolute_path_starts_at_the_working_directory)
{
    arena_t arena = {0};
    ck_assert_int_eq(chdir("/dev"), 0);
    ck_assert_str_eq(path_absolute(&arena, "missing/file"), "/dev/missing/file");
    ck_assert_str_eq(path_absolute(&arena, "."), "/dev");
    ck_assert_str_eq(path_absolute(&arena, "/a"), "/a");
    arena_release(&arena);
}
END_TEST

START_TEST(path_is_real_as_far_as_it_exists)
{
    arena_t arena = {0};
    ck_assert_str_eq(path_real_so_far(&arena, "/dev/../dev/missing/file"), "/dev/missing/file");
    ck_assert_str_eq(path_real_so_far(&arena, "/no such folder"), "/no such folder");
    ck_assert_str_eq(path_name("a/b.c"), "b.c");
    ck_assert_str_eq(path_name("b.c"), "b.c");
    arena_release(&arena);
}
END_TEST

START_TEST(empty_file_loads_as_empty_text_and_a_missing_one_as_none)
{
    arena_t arena = {0};
    problem_t problem;
    ck_assert_str_eq(file_load(&arena, "/dev/null", 8, &problem).data, "");
    ck_assert_ptr_null(file_load(&arena, "/dev/missing", 8, &problem).data);
    ck_assert_ptr_null(file_load(&arena, "/dev/zero", 8, &problem).data);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(path_is_real_as_far_as_it_exists, empty_file_loads_as_empty_text_and_a_missing_one_as_none,
           replaced_file_reads_back_and_leaves_no_draft, file_beyond_the_limit_is_refused, endless_file_is_refused,
           failed_read_names_the_path_and_the_cause, only_a_regular_file_is_replaced, failed_write_gives_its_cause,
           path_splits_into_folder_and_stem, only_a_relative_path_is_joined,
           absolute_path_starts_at_the_working_directory)
