#include "broker/core/open_call.h"

#include <stdlib.h>

void open_call_release(open_call_t *call)
{
    free(call->key);
    free(call->function);
    free(call->conversation);
    buffer_release(&call->outcome);
}

void open_call_release_all(outside_t *all)
{
    for (size_t i = 0; i < all->count; i++) {
        open_call_release(&all->items[i]);
    }
    free(all->items);
    *all = (outside_t){0};
}
