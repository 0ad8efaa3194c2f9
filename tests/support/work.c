#include "support/work.h"

#include "support/unit.h"

#include <muster/arena.h>
#include <muster/suggestion.h>
#include <string.h>

static _Thread_local size_t done;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
int __real_strcmp(const char *a, const char *b);
int __wrap_strcmp(const char *a, const char *b);
__typeof__(suggestion_offer) __real_muster_suggestion_offer, __wrap_muster_suggestion_offer;
__typeof__(arena_array) __real_arena_array, __wrap_arena_array;
__typeof__(arena_extend) __real_arena_extend, __wrap_arena_extend;

int __wrap_strcmp(const char *a, const char *b)
{
    done++;
    return __real_strcmp(a, b);
}

void __wrap_muster_suggestion_offer(suggestion_t *self, const char *candidate)
{
    done++;
    __real_muster_suggestion_offer(self, candidate);
}

void *__wrap_arena_array(arena_t *self, size_t count, size_t size)
{
    done += count * size / 8;
    return __real_arena_array(self, count, size);
}

void *__wrap_arena_extend(arena_t *self, const void *items, size_t count, size_t size)
{
    done += count * size / 8;
    return __real_arena_extend(self, items, count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

size_t work_take(void)
{
    size_t taken = done;
    done = 0;
    return taken;
}

static void assert_growth(size_t (*job)(size_t size), size_t size, size_t factor)
{
    size_t small = job(size);
    size_t large = job(4 * size);
    ck_assert_msg(small > 0 && large < factor * small, "the work grew from %zu to %zu", small, large);
}

void work_assert_proportional(size_t (*job)(size_t size), size_t size)
{
    assert_growth(job, size, 6);
}

void work_assert_flat(size_t (*job)(size_t size), size_t size)
{
    assert_growth(job, size, 2);
}
