#include "experiments/tournament/folder_digest.h"

#include "common/digest.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <muster/buffer.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

const char *text_digest(arena_t *arena, const char *text)
{
    XXH128_hash_t digest = XXH3_128bits(text, strlen(text));
    return arena_format(arena, DIGEST_FORMAT DIGEST_FORMAT, digest.high64, digest.low64);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_entry(buffer_t *listing, file_digests_t *digests, const FTSENT *entry)
{
    char target[PATH_MAX] = "";
    const char *content = entry->fts_info == FTS_F ? file_digests_look(digests, entry->fts_path)->digest : target;
    if (entry->fts_info == FTS_SL && readlink(entry->fts_path, target, sizeof target - 1) < 0) {
        target[0] = '\0';
    }
    bool runs = entry->fts_info == FTS_F && (entry->fts_statp->st_mode & S_IXUSR);
    buffer_format(listing, "%d %d %d %s/%zu %s\n", entry->fts_level, entry->fts_info, runs, entry->fts_name,
                  strlen(content), content);
}

const char *folder_digest(arena_t *arena, file_digests_t *digests, const char *folder, problem_t *problem)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    if (!walk) {
        problem_write(problem, "cannot read its folder: %s", strerror(errno));
        return NULL;
    }
    buffer_t listing = {0};
    size_t files = 0;
    double mib = 0;
    bool fits = true;
    for (const FTSENT *entry = NULL; fits && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_info != FTS_DP) {
            mib += entry->fts_info == FTS_F ? (double)entry->fts_statp->st_size / (1 << 20) : 0;
            fits = ++files <= FOLDER_MAX_FILES && mib <= FOLDER_MAX_MIB;
            if (fits) {
                add_entry(&listing, digests, entry);
            }
        }
    }
    fts_close(walk);
    const char *digest = fits ? text_digest(arena, buffer_text(&listing)) : NULL;
    buffer_release(&listing);
    if (!fits) {
        problem_write(problem, "its folder holds more than %d files or %d MiB", FOLDER_MAX_FILES, FOLDER_MAX_MIB);
    }
    return digest;
}
