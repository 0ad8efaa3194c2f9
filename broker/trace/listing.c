#include "broker/trace/listing.h"

#include "common/numbered_name.h"

#include <inttypes.h>
#include <muster/text.h>
#include <stdlib.h>
#include <string.h>

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const listed_entry_t *)a)->name, ((const listed_entry_t *)b)->name);
}

listing_t listing_sort(arena_t *arena, const listed_entry_t *entries, size_t count)
{
    listed_entry_t *sorted = arena_extend(arena, entries, count, sizeof *entries);
    qsort(sorted, count, sizeof *sorted, compare_entries);
    return (listing_t){sorted, count};
}

static const listed_entry_t *find_entry(listing_t self, const char *name)
{
    listed_entry_t wanted = {.name = name};
    return self.count ? bsearch(&wanted, self.items, self.count, sizeof wanted, compare_entries) : NULL;
}

const listed_entry_t *listing_find(listing_t self, const char *name, int64_t *number)
{
    const listed_entry_t *entry = find_entry(self, name);
    *number = 0;
    if (entry && !entry->has_count) {
        return entry;
    }
    char stem[NAME_MAX_LENGTH + 1];
    if (!numbered_name_split(name, stem, number)) {
        return NULL;
    }
    entry = find_entry(self, stem);
    return entry && (*number <= entry->count || entry->spawns) ? entry : NULL;
}

listed_entry_t listing_agent(arena_t *arena, const listed_entry_t *entry, int64_t number)
{
    listed_entry_t agent = *entry;
    agent.name = entry->has_count ? arena_format(arena, "%s-%" PRId64, entry->name, number) : entry->name;
    agent.has_count = agent.has_spawns = false;
    return agent;
}

static void add_word(buffer_t *words, const char *word)
{
    buffer_append(words, &word, sizeof word);
}

const char **listing_sample(listing_t self, arena_t *arena, size_t *count)
{
    enum { MOST_WORDS = 1 << 20 }; /* no run has as many, but a trace can claim to */
    buffer_t words = {0};
    for (size_t i = 0; i < self.count && words.size / sizeof(char *) < MOST_WORDS; i++) {
        const listed_entry_t *entry = &self.items[i];
        int64_t last = entry->has_count && (entry->count > 0 || !entry->spawns) ? entry->count : 1;
        for (int64_t number = 1; number <= last && number <= LISTING_SAMPLED; number++) {
            add_word(&words, listing_agent(arena, entry, number).name);
        }
        if (last > LISTING_SAMPLED) {
            add_word(&words, listing_agent(arena, entry, last).name);
        }
        add_word(&words, arena_format(arena, "role:%s", entry->role));
        if (entry->team) {
            add_word(&words, arena_format(arena, "team:%s", entry->team));
        }
    }
    *count = words.size / sizeof(char *);
    const char **kept = arena_extend(arena, words.data, *count, sizeof *kept);
    buffer_release(&words);
    return kept;
}
