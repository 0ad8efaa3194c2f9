/* The name of one of an entry's agents, as in "red-12". */
#pragma once

#include <muster/text.h>
#include <muster/type.h>
#include <string.h>

/* False unless `name` ends with a dash and a number from 1 that has no leading zero. */
static inline bool numbered_name_split(const char *name, char entry[static NAME_MAX_LENGTH + 1], int64_t *number)
{
    const char *dash = strrchr(name, '-');
    if (!dash || dash - name > NAME_MAX_LENGTH || dash[1] < '1' || dash[1] > '9' || !text_to_int(dash + 1, number)) {
        return false;
    }
    memcpy(entry, name, (size_t)(dash - name));
    entry[dash - name] = '\0';
    return true;
}
