#include "agents/tables.h"

#include <string.h>

#define SIZE_UP_TO(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

const muster_sizes_t tables_first_sizes = {
    .sizes = SIZE_UP_TO(muster_sizes_t, config),
    .role = SIZE_UP_TO(muster_role_t, topics),
    .handler = SIZE_UP_TO(muster_handler_t, handle),
    .timer = SIZE_UP_TO(muster_timer_t, ring),
    .contract = SIZE_UP_TO(muster_contract_t, perform),
    .config = SIZE_UP_TO(muster_config_t, own_settings),
};

static bool check_size(size_t size, size_t given_size, problem_t *problem)
{
    return given_size <= size ||
           problem_set(problem, "built against a later Muster than this one, which is " MUSTER_VERSION);
}

bool tables_copy(void *out, size_t size, const void *given, size_t given_size, problem_t *problem)
{
    if (!check_size(size, given_size, problem)) {
        return false;
    }
    memset(out, 0, size);
    if (given) {
        memcpy(out, given, given_size);
    }
    return true;
}

/* The list ends with the first entry that has a NULL pointer at the offset `key`. */
static const void *upgrade_list(arena_t *arena, const void *list, size_t given_size, size_t size, size_t key)
{
    static const void *const null = NULL;
    if (!list) {
        return NULL;
    }
    size_t count = 0;
    while (memcmp((const char *)list + count * given_size + key, &null, sizeof null) != 0) {
        count++;
    }
    char *copy = arena_array(arena, count + 1, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(copy + i * size, (const char *)list + i * given_size, given_size);
    }
    return copy;
}

const muster_role_t *tables_upgrade_role(arena_t *arena, const muster_role_t *role, const muster_sizes_t *sizes,
                                         problem_t *problem)
{
    static const muster_sizes_t own = MUSTER_SIZES;
    muster_sizes_t given;
    if (!tables_copy(&given, sizeof given, sizes, sizes->sizes, problem)) {
        return NULL;
    }
    if (memcmp(&given, &own, sizeof own) == 0) {
        return role;
    }
    muster_role_t *copy = ARENA_NEW(arena, muster_role_t, 1);
    if (!tables_copy(copy, own.role, role, given.role, problem) || !check_size(own.handler, given.handler, problem) ||
        !check_size(own.timer, given.timer, problem) || !check_size(own.contract, given.contract, problem)) {
        return NULL;
    }
    copy->handlers =
        upgrade_list(arena, copy->handlers, given.handler, own.handler, offsetof(muster_handler_t, handle));
    copy->timers = upgrade_list(arena, copy->timers, given.timer, own.timer, offsetof(muster_timer_t, name));
    copy->contracts =
        upgrade_list(arena, copy->contracts, given.contract, own.contract, offsetof(muster_contract_t, task));
    return copy;
}
