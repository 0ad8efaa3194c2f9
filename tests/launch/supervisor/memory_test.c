#include "common/file.h"
#include "launch/supervisor/memory.h"
#include "support/literal.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static const int64_t mib = 1 << 20;

static int delete_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* Of a machine with 8 GiB, half of it available. `files` has pairs of a path and its content, and ends with NULL. */
static memory_t measure(const char *const *files)
{
    char root[] = "/tmp/muster-memory-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(root));
    arena_t arena = {0};
    problem_t problem;
    const char *const machine[] = {"proc/meminfo",
                                   "MemTotal:  8388608 kB\nMemFree:  1024 kB\nMemAvailable:  4194304 kB\n", NULL};
    for (int part = 0; part < 2; part++) {
        for (const char *const *file = part ? files : machine; *file; file += 2) {
            const char *path = path_join(&arena, root, file[0]);
            folder_make(path_folder(&arena, path), 0700);
            ck_assert_msg(file_replace(path, bytes_of_string(file[1]), FILE_SCRATCH, &problem), "%s", problem.text);
        }
    }
    memory_t memory = memory_measure(root);
    nftw(root, delete_file, 8, FTW_DEPTH | FTW_PHYS);
    arena_release(&arena);
    return memory;
}

START_TEST(without_a_limit_the_machine_counts)
{
    memory_t memory =
        measure((const char *[]){"proc/self/cgroup", "0::/job\n", "sys/fs/cgroup/job/memory.max", "max\n", NULL});
    ck_assert_int_eq(memory.total, 8192 * mib);
    ck_assert_int_eq(memory.available, 4096 * mib);
}
END_TEST

START_TEST(the_limit_of_an_outer_group_counts_and_its_file_cache_is_available)
{
    memory_t memory = measure((const char *[]){
        "proc/self/cgroup", "0::/job/step\n", "sys/fs/cgroup/job/step/memory.max", "max\n",
        "sys/fs/cgroup/job/memory.max", "1073741824\n", "sys/fs/cgroup/job/memory.current", "1063256064\n",
        "sys/fs/cgroup/job/memory.stat", "anon 5\ninactive_file 2097152\nactive_file 1048576\n", NULL});
    ck_assert_int_eq(memory.total, 1024 * mib);
    ck_assert_int_eq(memory.available, (10 + 2 + 1) * mib);
}
END_TEST

START_TEST(a_group_of_version_1_counts_too)
{
    memory_t memory = measure((const char *[]){"proc/self/cgroup", "5:cpu:/\n4:memory:/job\n0::/\n",
                                               "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n",
                                               "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "536870912\n",
                                               "sys/fs/cgroup/memory/job/memory.usage_in_bytes", "268435456\n", NULL});
    ck_assert_int_eq(memory.total, 512 * mib);
    ck_assert_int_eq(memory.available, 256 * mib);
}
END_TEST

START_TEST(memory_is_short_below_a_sixteenth_within_bounds)
{
    static const int64_t reserves[][2] = {{256, 32}, {1024, 64}, {65536, 1024}};
    for (size_t i = 0; i < sizeof reserves / sizeof *reserves; i++) {
        ck_assert(!memory_is_short((memory_t){reserves[i][0] * mib, reserves[i][1] * mib}, INT64_MAX));
        ck_assert(memory_is_short((memory_t){reserves[i][0] * mib, reserves[i][1] * mib - 1}, INT64_MAX));
    }
    ck_assert(!memory_is_short((memory_t){0}, 0));
}
END_TEST

START_TEST(a_machine_that_was_nearly_full_before_is_short_only_when_half_of_the_rest_is_gone)
{
    ck_assert(!memory_is_short((memory_t){16384 * mib, 450 * mib}, 900 * mib));
    ck_assert(memory_is_short((memory_t){16384 * mib, 449 * mib}, 900 * mib));
    ck_assert(memory_is_short((memory_t){16384 * mib, 31 * mib}, 31 * mib));
}
END_TEST

UNIT_TESTS(without_a_limit_the_machine_counts, the_limit_of_an_outer_group_counts_and_its_file_cache_is_available,
           a_group_of_version_1_counts_too, memory_is_short_below_a_sixteenth_within_bounds,
           a_machine_that_was_nearly_full_before_is_short_only_when_half_of_the_rest_is_gone)
