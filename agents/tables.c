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
    .message = SIZE_UP_TO(muster_message_t, content),
};

bool tables_copy(void *out, size_t size, const void *given, size_t given_size)
{
    memset(out, 0, size);
    for (size_t i = 0; given && i < given_size; i++) {
        char byte = ((const char *)given)[i];
        if (i < size) {
            ((char *)out)[i] = byte;
        } else if (byte != 0) {
            return false;
        }
    }
    return true;
}

size_t tables_message_size(const muster_sizes_t *sizes)
{
    bool is_given = sizes->sizes >= SIZE_UP_TO(muster_sizes_t, message);
    return is_given ? sizes->message : tables_first_sizes.message;
}

message_t tables_read_message(size_t size, const message_t *list, size_t index)
{
    message_t message = {0};
    size = size > 0 ? size : sizeof message;
    memcpy(&message, (const char *)list + index * size, size < sizeof message ? size : sizeof message);
    return message;
}

void tables_pack_messages(size_t size, message_t *list, size_t count)
{
    for (size_t i = 1; size > 0 && size < sizeof *list && i < count; i++) {
        memmove((char *)list + i * size, &list[i], size);
    }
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
    muster_sizes_t given = {0};
    memcpy(&given, sizes, sizes->sizes < sizeof given ? sizes->sizes : sizeof given);
    if (memcmp(&given, &own, sizeof own) == 0) {
        return role;
    }
    if (given.sizes > own.sizes || given.role > own.role || given.handler > own.handler || given.timer > own.timer ||
        given.contract > own.contract || given.config > own.config || given.message > own.message ||
        given.function > own.function || given.question > own.question) {
        problem_write(problem, "built against a later Muster than this one, which is " MUSTER_VERSION);
        return NULL;
    }
    muster_role_t *copy = ARENA_NEW(arena, muster_role_t, 1);
    memcpy(copy, role, given.role);
    copy->message_size = tables_message_size(&given);
    if (copy->script && copy->message_size != own.message) {
        problem_write(problem, "its script was built against an earlier Muster; build it again");
        return NULL;
    }
    copy->handlers =
        upgrade_list(arena, copy->handlers, given.handler, own.handler, offsetof(muster_handler_t, handle));
    copy->timers = upgrade_list(arena, copy->timers, given.timer, own.timer, offsetof(muster_timer_t, name));
    copy->contracts =
        upgrade_list(arena, copy->contracts, given.contract, own.contract, offsetof(muster_contract_t, task));
    copy->functions =
        upgrade_list(arena, copy->functions, given.function, own.function, offsetof(muster_function_t, name));
    copy->questions =
        upgrade_list(arena, copy->questions, given.question, own.question, offsetof(muster_question_t, subject));
    return copy;
}
