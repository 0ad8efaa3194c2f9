/* For the trees of <search.h>. */
#pragma once

#include <muster/alloc.h>
#include <search.h>

/* tsearch() that never fails. */
static inline void tree_add(void **root, const void *item, int (*compare)(const void *, const void *))
{
    if (!tsearch(item, root, compare)) {
        alloc_failed();
    }
}

static inline void tree_keep_item(void *item)
{
    (void)item;
}

/* Frees a tree, but not its items. */
static inline void tree_release(void *root)
{
    tdestroy(root, tree_keep_item);
}
