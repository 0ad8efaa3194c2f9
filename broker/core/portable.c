#include "broker/core/portable.h"

#include "broker/core/snapshot.h"
#include "common/file.h"
#include "common/path_bases.h"

#include <muster/bind.h>
#include <sys/stat.h>

typedef struct {
    arena_t *arena;
    path_bases_t bases;
    const char *folder; /* the scenario's when storing, and NULL when restoring */
    buffer_t scripts;
    bool has_programs;
} rewriter_t;

typedef value_t rewrite_t(rewriter_t *self, value_t value);

static value_t rewrite_items(rewriter_t *self, value_t value, rewrite_t *rewrite)
{
    if (value.kind != VALUE_LIST && value.kind != VALUE_MAP) {
        return value;
    }
    size_t stride = value.kind == VALUE_MAP ? 2 : 1;
    value_t *items = arena_extend(self->arena, value.items, stride * value.count, sizeof *items);
    for (size_t i = stride - 1; i < stride * value.count; i += stride) {
        items[i] = rewrite(self, items[i]);
    }
    value.items = items;
    return value;
}

static value_t rewrite_key(rewriter_t *self, value_t map, const char *key, rewrite_t *rewrite)
{
    const value_t *item = value_get(&map, key);
    return item ? value_with(self->arena, map, key, rewrite(self, *item)) : map;
}

static const char *rewrite_path(const rewriter_t *self, const char *word)
{
    return self->folder ? path_shorten(&self->bases, word) : path_expand(&self->bases, word);
}

static value_t rewrite_word(rewriter_t *self, value_t word)
{
    return word.kind == VALUE_STRING ? value_string(rewrite_path(self, word.text)) : word;
}

static value_t rewrite_command(rewriter_t *self, value_t command)
{
    self->has_programs = true;
    return rewrite_items(self, command, rewrite_word);
}

/* A command's first argument counts as a script if it is a file and the program is from outside the project, as an
 * interpreter is. The argument of the project's own program could just as well be its output. */
static void record_script(rewriter_t *self, const value_t *entry)
{
    const value_t *command = value_get(entry, "command");
    if (!command || command->kind != VALUE_LIST || command->count == 0) {
        return;
    }
    const char *program = value_text_or(command->items, "");
    if (program[0] == '/' ? path_is_from_origin(rewrite_path(self, program)) : strchr(program, '/') != NULL) {
        return;
    }
    const char *word = "-";
    for (size_t i = 1; i < command->count && word[0] == '-'; i++) {
        word = value_text_or(&command->items[i], "");
    }
    const char *folder = path_join(self->arena, self->folder, value_text_or(value_get(entry, "folder"), "."));
    struct stat status;
    if (stat(path_join(self->arena, folder, word), &status) == 0 && S_ISREG(status.st_mode)) {
        const char *script = rewrite_path(self, word);
        buffer_append(&self->scripts, &script, sizeof script);
    }
}

static value_t rewrite_entry(rewriter_t *self, value_t entry)
{
    if (self->folder) {
        record_script(self, &entry);
    }
    return rewrite_key(self, rewrite_key(self, entry, "folder", rewrite_word), "command", rewrite_command);
}

static value_t rewrite_entries(rewriter_t *self, value_t entries)
{
    return rewrite_items(self, entries, rewrite_entry);
}

static value_t rewrite_event(rewriter_t *self, value_t event)
{
    return rewrite_key(self, event, "add", rewrite_entries);
}

static value_t rewrite_events(rewriter_t *self, value_t events)
{
    return rewrite_items(self, events, rewrite_event);
}

static value_t rewrite_scenario(rewriter_t *self, value_t scenario)
{
    self->has_programs = value_get(&scenario, "plugin") != NULL;
    scenario = rewrite_key(self, scenario, "plugin", rewrite_word);
    scenario = rewrite_key(self, scenario, "programs", rewrite_entries);
    return rewrite_key(self, rewrite_key(self, scenario, "agents", rewrite_entries), "events", rewrite_events);
}

/* A map or an ontology comes with its content, so its path is only a label, for which its name is enough. */
static value_t shorten_files(rewriter_t *self, value_t value)
{
    const value_t *content = value_get(&value, "content");
    const char *slash = strrchr(value_text_or(value_get(&value, "path"), ""), '/');
    return slash && content && content->kind == VALUE_BYTES
               ? value_with(self->arena, value, "path", value_string(slash + 1))
               : rewrite_items(self, value, shorten_files);
}

static scripts_t take_scripts(rewriter_t *self)
{
    scripts_t scripts = {.count = self->scripts.size / sizeof *scripts.items};
    scripts.items = arena_extend(self->arena, self->scripts.data, scripts.count, sizeof *scripts.items);
    buffer_release(&self->scripts);
    return scripts;
}

static const char **restore_words(const rewriter_t *self, const char **words, size_t count)
{
    const char **restored = ARENA_NEW(self->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        restored[i] = rewrite_path(self, words[i]);
    }
    return restored;
}

static void rewrite_trace(const rewriter_t *self, saved_snapshot_t *snapshot)
{
    if (snapshot->has_following && snapshot->following.trace) {
        snapshot->following.trace = rewrite_path(self, snapshot->following.trace);
    }
}

void portable_store_snapshot(arena_t *arena, const char *file, saved_snapshot_t *snapshot)
{
    rewriter_t self = {arena, path_bases_of(arena, file, snapshot->folder), snapshot->folder};
    snapshot->scenario = shorten_files(&self, rewrite_scenario(&self, snapshot->scenario));
    snapshot->folder = self.has_programs ? rewrite_path(&self, snapshot->folder) : ".";
    rewrite_trace(&self, snapshot);
    scripts_t scripts = take_scripts(&self);
    snapshot->scripts.items = scripts.items;
    snapshot->scripts.count = scripts.count;
    snapshot->portable = true;
}

bool portable_write_snapshot(arena_t *arena, const char *file, saved_snapshot_t snapshot, const broker_t *broker,
                             problem_t *problem)
{
    snapshot.has_following = snapshot.trusted = false; /* it may be a checkpoint, and must need no other file */
    portable_store_snapshot(arena, file, &snapshot);
    buffer_t saved = {0};
    snapshot_encode(&snapshot, broker, seal_key_load(arena, &(problem_t){{0}}), &saved);
    bool is_written = saved.size <= SNAPSHOT_MAX_BYTES
                          ? file_replace(file, buffer_bytes(&saved), FILE_DURABLE, problem)
                          : problem_set(problem, "the snapshot would be above the limit of 1 GiB");
    buffer_release(&saved);
    return is_written;
}

void portable_encode_checkpoint(const broker_t *broker, const char *file, const value_t *server, buffer_t *out)
{
    pool_stock_shed(broker->pool_stock);
    arena_t arena = {0};
    saved_snapshot_t snapshot = snapshot_take(broker, &arena);
    snapshot.has_server = true;
    snapshot.server = *server;
    snapshot_add_following(&snapshot, broker->plan);
    portable_store_snapshot(&arena, file, &snapshot);
    snapshot_encode(&snapshot, broker, broker->plan->seal_key, out);
    arena_release(&arena);
}

void portable_restore_snapshot(arena_t *arena, const char *file, saved_snapshot_t *snapshot)
{
    if (!snapshot->portable) {
        return;
    }
    rewriter_t self = {arena, path_bases_of(arena, file, NULL)};
    snapshot->scenario = rewrite_scenario(&self, snapshot->scenario);
    rewrite_trace(&self, snapshot);
    snapshot->folder = path_absolute(arena, rewrite_path(&self, snapshot->folder));
    snapshot->scripts.items = restore_words(&self, snapshot->scripts.items, snapshot->scripts.count);
}

/* The snapshot that begins a trace has the scenario's folder only if it has a command itself. */
static value_t give_folder(rewriter_t *self, value_t entry)
{
    const char *own = value_text_or(value_get(&entry, "folder"), NULL);
    const char *folder = own ? path_join(self->arena, self->folder, own) : self->folder;
    return value_get(&entry, "command") ? value_with(self->arena, entry, "folder", value_string(folder)) : entry;
}

void portable_store_event(arena_t *arena, const char *file, const char *folder, event_t *event, scripts_t *scripts)
{
    rewriter_t self = {arena, path_bases_of(arena, file, folder), folder};
    value_t value = lift_content(arena, event_content(event));
    value = value_with(arena, value, "add", rewrite_items(&self, *value_get(&value, "add"), give_folder));
    value = shorten_files(&self, rewrite_event(&self, value));
    *event = *(event_t *)bind_value(arena, EVENT_TYPE, &value);
    *scripts = take_scripts(&self);
}

void portable_restore_event(arena_t *arena, const char *file, event_t *event, scripts_t *scripts)
{
    rewriter_t self = {arena, path_bases_of(arena, file, NULL)};
    value_t value = rewrite_event(&self, lift_content(arena, event_content(event)));
    *event = *(event_t *)bind_value(arena, EVENT_TYPE, &value);
    scripts->items = restore_words(&self, scripts->items, scripts->count);
}
