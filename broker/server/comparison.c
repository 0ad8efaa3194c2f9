#include "broker/server/comparison.h"

#include "common/difference.h"
#include "common/value_order.h"
#include "ontology/codec.h"

#include <muster/alloc.h>

bool answers_differ(bytes_t memory, int64_t wake, labelled_answer_t a, labelled_answer_t b, buffer_t *out)
{
    arena_t arena = {0};
    value_t unchanged = value_map(NULL, 0);
    if (memory.size > 0 && !(a.done->has_memory && b.done->has_memory)) {
        codec_decode(&arena, memory, &unchanged, &(problem_t){{0}});
    }
    const struct {
        const char *name;
        value_t a, b;
    } parts[] = {
        /* Some languages write a map's keys in another order each time, which does not matter in a message. */
        {"outbox", value_sorted(&arena, &a.done->outbox), value_sorted(&arena, &b.done->outbox)},
        {"memory", a.done->has_memory ? a.done->memory : unchanged, b.done->has_memory ? b.done->memory : unchanged},
        {"wake", value_int(a.done->has_wake ? a.done->wake : wake), value_int(b.done->has_wake ? b.done->wake : wake)},
    };
    bool differ = false;
    for (size_t i = 0; i < COUNT_OF(parts) && !differ; i++) {
        differ = !value_equal(&parts[i].a, &parts[i].b);
        if (differ) {
            buffer_add(out, parts[i].name);
            difference_describe(out, &parts[i].a, a.label, &parts[i].b, b.label);
        }
    }
    arena_release(&arena);
    return differ;
}
