#include "common/path_bases.h"

#include "common/file.h"
#include "common/install.h"

#include <stdlib.h>
#include <sys/stat.h>

#define ORIGIN "$ORIGIN"
#define HOME "$HOME"
#define INSTALL "$MUSTER"

/* The length of the deepest folder that holds both; 0 for the root. */
static size_t shared_length(const char *a, const char *b)
{
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        shared = (a[i] == '/' || !a[i]) && (b[i] == '/' || !b[i]) ? i : shared;
        if (a[i] != b[i] || !a[i]) {
            return shared > 1 ? shared : 0;
        }
    }
}

static bool is_within(const char *path, const char *folder)
{
    return folder && shared_length(path, folder) == strlen(folder);
}

static const char *real_folder(arena_t *arena, const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? path_real(arena, path) : NULL;
}

path_bases_t path_bases_of(arena_t *arena, const char *file, const char *project)
{
    const char *home = getenv("HOME");
    const char *real = path_real(arena, file);
    const char *origin = real_folder(arena, path_folder(arena, real ? real : file));
    home = home && home[0] == '/' ? real_folder(arena, home) : NULL;
    return (path_bases_t){arena, origin ? origin : path_absolute(arena, "."), home && home[1] ? home : NULL,
                          path_of_install(arena), real_folder(arena, project)};
}

/* The form of `path` with the longest prefix in common with `folder`. It resolves no more symbolic links than that
 * takes, since a link within a project is part of the project. It never resolves a link to a file, such as a virtual
 * environment's interpreter. */
static const char *spell_toward(arena_t *arena, const char *path, const char *folder)
{
    const char *settled = path; /* everything up to the last ".." must be resolved */
    for (const char *up = path; (up = strstr(up, "/..")); up++) {
        settled = up[3] == '/' || !up[3] ? up + 3 : settled;
    }
    const char *best = settled == path ? path : NULL;
    for (const char *end = settled; folder; end = strchrnul(end + 1, '/')) {
        const char *real = end == path ? "/" : real_folder(arena, arena_copy(arena, path, (size_t)(end - path)));
        if (!real) {
            break;
        }
        const char *spelling = *end ? path_join(arena, real, end + strspn(end, "/")) : real;
        best = !best || shared_length(spelling, folder) > shared_length(best, folder) ? spelling : best;
        if (!*end) {
            break;
        }
    }
    return best ? best : path;
}

static const char *from_origin(const path_bases_t *self, const char *path)
{
    size_t shared = shared_length(path, self->origin);
    const char *way = ORIGIN;
    for (const char *rest = self->origin + shared; rest[0] && rest[1]; rest++) {
        way = *rest == '/' ? arena_format(self->arena, "%s/..", way) : way;
    }
    return arena_format(self->arena, "%s%s", way, path + shared);
}

static const char *shorten_path(const path_bases_t *self, const char *path)
{
    arena_t *arena = self->arena;
    if (is_within(path, path_join(arena, self->install, "share/muster")) ||
        is_within(path, path_join(arena, self->install, "libexec/muster")) ||
        (is_within(path, self->install) && install_is_wheel(arena))) {
        return arena_format(arena, INSTALL "%s", path + shared_length(path, self->install));
    }
    const char *at_home = spell_toward(arena, path, self->home);
    bool is_at_home = is_within(at_home, self->home);
    bool origin_is_at_home = is_within(self->origin, self->home);
    const char *near = spell_toward(arena, is_at_home ? at_home : path, self->origin);
    bool goes_with_file = is_within(near, self->origin) ||
                          is_within(spell_toward(arena, path, self->project), self->project) ||
                          shared_length(near, self->origin) > (origin_is_at_home ? strlen(self->home) : 0);
    if (goes_with_file && (origin_is_at_home || !is_within(near, self->home))) {
        return from_origin(self, near);
    }
    return is_at_home ? arena_format(arena, HOME "%s", at_home + strlen(self->home)) : path;
}

static int path_offset(const char *word)
{
    const char *equals = word[0] == '/' || word[0] == '$' ? NULL : strchr(word, '=');
    return equals ? (int)(equals + 1 - word) : 0;
}

const char *path_shorten(const path_bases_t *self, const char *word)
{
    int offset = path_offset(word);
    const char *path = word + offset;
    if (path[0] == '$') {
        return arena_format(self->arena, "%.*s$%s", offset, word, path);
    }
    return path[0] == '/' ? arena_format(self->arena, "%.*s%s", offset, word, shorten_path(self, path)) : word;
}

/* `folder` has no symbolic link in it, so each ".." that follows takes one name off its end. */
static const char *follow(arena_t *arena, const char *folder, const char *rest)
{
    for (; is_within(rest, "/..") && folder[1]; rest += strlen("/..")) {
        folder = path_folder(arena, folder);
    }
    return arena_format(arena, "%s%s", folder[1] || !rest[0] ? folder : "", rest);
}

const char *path_expand(const path_bases_t *self, const char *word)
{
    int offset = path_offset(word);
    const char *path = word + offset;
    if (is_within(path, ORIGIN)) {
        path = follow(self->arena, self->origin, path + strlen(ORIGIN));
    } else if (is_within(path, INSTALL)) {
        path = follow(self->arena, self->install, path + strlen(INSTALL));
    } else if (is_within(path, HOME) && self->home) {
        path = follow(self->arena, self->home, path + strlen(HOME));
    } else if (path[0] == '$' && path[1] == '$') {
        path++;
    }
    return path == word + offset ? word : arena_format(self->arena, "%.*s%s", offset, word, path);
}

bool path_is_from_origin(const char *word)
{
    return is_within(word, ORIGIN);
}
