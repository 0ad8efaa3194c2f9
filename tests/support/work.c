#include "support/work.h"

#include "support/unit.h"

#include <muster/arena.h>
#include <muster/suggestion.h>
#include <string.h>

static _Thread_local size_t done;

#define COUNTED(function, symbol) \
    __typeof__(function) real_##function __asm__("__real_" symbol), counted_##function __asm__("__wrap_" symbol)

COUNTED(strcmp, "strcmp");
COUNTED(suggestion_offer, "muster_suggestion_offer");
COUNTED(arena_array, "arena_array");
COUNTED(arena_extend, "arena_extend");

int counted_strcmp(const char *a, const char *b)
{
    done++;
    return real_strcmp(a, b);
}

void counted_suggestion_offer(suggestion_t *self, const char *candidate)
{
    done++;
    real_suggestion_offer(self, candidate);
}

void *counted_arena_array(arena_t *self, size_t count, size_t size)
{
    done += count * size / 8;
    return real_arena_array(self, count, size);
}

void *counted_arena_extend(arena_t *self, const void *items, size_t count, size_t size)
{
    done += count * size / 8;
    return real_arena_extend(self, items, count, size);
}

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
