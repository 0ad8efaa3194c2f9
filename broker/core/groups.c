/* Lists the members of every group, when one is first asked for after a change of the roster. */
#include "broker/core/addresses.h"
#include "broker/core/roster_index.h"

#include <stdlib.h>
#include <string.h>

enum { GROUPS_OF_AN_ENTRY = 3 }; /* all, its role and its team */

static int compare_groups(const void *a, const void *b)
{
    return strcmp(((const group_t *)a)->address, ((const group_t *)b)->address);
}

static group_t *find_group(const roster_index_t *index, const char *address)
{
    return bsearch(&(group_t){address}, index->groups, index->group_count, sizeof(group_t), compare_groups);
}

/* Returns the groups of each entry in turn, with NULL for no team. */
static group_t **name_groups(roster_index_t *index)
{
    arena_t *arena = &index->group_arena;
    size_t count = GROUPS_OF_AN_ENTRY * index->scenario->agents.count;
    const char **addresses = ARENA_NEW(arena, const char *, count);
    group_t *groups = index->groups = ARENA_NEW(arena, group_t, count);
    for (size_t i = 0; i < count; i += GROUPS_OF_AN_ENTRY) {
        const agent_entry_t *entry = &index->scenario->agents.items[i / GROUPS_OF_AN_ENTRY];
        groups[i].address = addresses[i] = "all";
        groups[i + 1].address = addresses[i + 1] = arena_format(arena, "role:%s", entry->role);
        addresses[i + 2] = entry->team ? arena_format(arena, "team:%s", entry->team) : NULL;
        groups[i + 2].address = entry->team ? addresses[i + 2] : "all";
    }
    qsort(groups, count, sizeof *groups, compare_groups);
    index->group_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_groups(&groups[i], &groups[index->group_count - 1]) != 0) {
            groups[index->group_count++] = groups[i];
        }
    }
    group_t **of_entries = ARENA_NEW(arena, group_t *, count);
    for (size_t i = 0; i < count; i++) {
        of_entries[i] = addresses[i] ? find_group(index, addresses[i]) : NULL;
    }
    return of_entries;
}

/* Only counts them, until the groups have their room. */
static void list_members(const cast_t *roster, group_t **of_entries)
{
    for (size_t i = 0; i < roster->count; i++) {
        const actor_t *agent = &roster->actors[i];
        for (size_t j = 0; agent->is_member && j < GROUPS_OF_AN_ENTRY; j++) {
            size_t entry = (size_t)(agent->entry - roster->index->scenario->agents.items);
            group_t *group = of_entries[GROUPS_OF_AN_ENTRY * entry + j];
            if (group && group->members) {
                group->members[group->count] = i;
            }
            if (group) {
                group->count++;
            }
        }
    }
}

const size_t *roster_group(const cast_t *self, const char *address, size_t *count)
{
    roster_index_t *index = self->index;
    if (!index->groups) {
        group_t **of_entries = name_groups(index);
        list_members(self, of_entries);
        for (group_t *group = index->groups; group < index->groups + index->group_count; group++) {
            group->members = ARENA_NEW(&index->group_arena, size_t, group->count);
            group->count = 0;
        }
        list_members(self, of_entries);
    }
    const group_t *group = find_group(index, address);
    *count = group ? group->count : 0;
    return group ? group->members : NULL;
}
