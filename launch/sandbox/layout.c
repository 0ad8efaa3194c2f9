#include "launch/sandbox/layout.h"

#include "common/file.h"
#include "common/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <muster/names.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void words_add(words_t *self, arena_t *arena, const char *const *more)
{
    for (; *more; more++) {
        if (self->count + 1 >= self->capacity) {
            self->capacity = 2 * self->capacity + 16;
            const char **items = ARENA_NEW(arena, const char *, self->capacity);
            self->items = self->count ? memcpy(items, self->items, self->count * sizeof *items) : items;
        }
        self->items[self->count++] = *more;
    }
}

static bool is_listed(const words_t *paths, const char *path)
{
    return names_find(paths->items, paths->count, path) < paths->count;
}

static void add_once(layout_t *self, words_t *paths, const char *path)
{
    if (path && !is_listed(paths, path)) {
        WORDS_ADD(paths, self->arena, path);
    }
}

bool layout_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || !path[length] || path[length] == '/');
}

void layout_hide(layout_t *self, const char *path)
{
    add_once(self, &self->hidden, path_real_so_far(self->arena, path_absolute(self->arena, path)));
}

static const char *read_link(arena_t *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);
    return size > 0 ? arena_copy(arena, target, (size_t)size) : NULL;
}

const char *layout_add_link(layout_t *self, const char *path)
{
    const char *target = read_link(self->arena, path);
    add_once(self, &self->links, target ? path : NULL);
    return !target || target[0] == '/' ? target : path_join(self->arena, path_folder(self->arena, path), target);
}

/* The path is known to exist, so its links form no loop. */
static const char *follow(layout_t *self, const char *path)
{
    const char *real = "/";
    for (char *rest = arena_string(self->arena, path); rest;) {
        const char *name = strsep(&rest, "/");
        if (strcmp(name, "..") == 0) {
            real = path_folder(self->arena, real);
        } else if (name[0] && strcmp(name, ".") != 0) {
            real = path_join(self->arena, real, name);
            const char *target = layout_add_link(self, real);
            real = target ? follow(self, target) : real;
        }
    }
    return real;
}

const char *layout_follow(layout_t *self, const char *path)
{
    return access(path, F_OK) == 0 ? follow(self, path) : NULL;
}

void layout_show(layout_t *self, const char *path)
{
    add_once(self, &self->shown, layout_follow(self, path));
}

/* The length of the longest of them that holds `path`, or 0. */
static size_t nearest(const words_t *paths, const char *path)
{
    size_t longest = 0;
    for (size_t i = 0; i < paths->count; i++) {
        size_t length = strlen(paths->items[i]);
        longest = length > longest && layout_is_within(path, paths->items[i]) ? length : longest;
    }
    return longest;
}

bool layout_has(const layout_t *self, const char *path)
{
    size_t shown = nearest(&self->shown, path);
    return shown > 0 && shown >= nearest(&self->hidden, path);
}

static bool comes_with_parent(const layout_t *self, const char *path)
{
    return layout_has(self, path_folder(self->arena, path)) && layout_has(self, path);
}

static bool holds_hidden(const layout_t *self, const char *folder)
{
    for (size_t i = 0; i < self->hidden.count; i++) {
        if (layout_is_within(self->hidden.items[i], folder) && !layout_has(self, self->hidden.items[i])) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const layout_t *layout;
    words_t *out;
    words_t made; /* the folders that were put together */
    size_t mounts;
    problem_t *problem;
} writer_t;

static bool write_path(writer_t *self, const char *path);

static bool write_entries(writer_t *self, const char *folder)
{
    arena_t *arena = self->layout->arena;
    DIR *listing = opendir(folder);
    if (!listing) {
        return problem_set(self->problem, "cannot read %s: %s", folder, strerror(errno));
    }
    WORDS_ADD(self->out, arena, "--tmpfs", folder);
    WORDS_ADD(&self->made, arena, folder);
    bool written = true;
    for (const struct dirent *entry = NULL; written && (entry = readdir(listing));) {
        const char *path = path_join(arena, folder, entry->d_name);
        bool is_own = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
        written = !is_own || !layout_has(self->layout, path) || write_path(self, path);
    }
    closedir(listing);
    return written;
}

static bool write_path(writer_t *self, const char *path)
{
    arena_t *arena = self->layout->arena;
    const char *target = read_link(arena, path);
    if (++self->mounts > LAYOUT_MAX_MOUNTS) {
        return problem_set(self->problem,
                           "%s has too many entries beside one that is hidden (the limit is %d); give the agent a "
                           "folder of its own",
                           path_folder(arena, path), LAYOUT_MAX_MOUNTS);
    }
    if (!target && holds_hidden(self->layout, path)) {
        return write_entries(self, path);
    }
    WORDS_ADD(self->out, arena, target ? "--symlink" : "--ro-bind-try", target ? target : path, path);
    return true;
}

bool layout_write(const layout_t *self, words_t *out, problem_t *problem)
{
    writer_t writer = {self, out, .problem = problem};
    words_t all = {0};
    for (size_t i = 0; i < self->shown.count; i++) {
        WORDS_ADD(&all, self->arena, self->shown.items[i]);
    }
    for (size_t i = 0; i < self->links.count; i++) {
        WORDS_ADD(&all, self->arena, self->links.items[i]);
    }
    if (all.items) {
        qsort(all.items, all.count, sizeof *all.items, text_compare_pointed); /* a folder comes before what it holds */
    }
    for (size_t i = 0; i < all.count; i++) {
        if (!comes_with_parent(self, all.items[i]) && !write_path(&writer, all.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < writer.made.count; i++) {
        WORDS_ADD(out, self->arena, "--remount-ro", writer.made.items[i]);
    }
    return true;
}
