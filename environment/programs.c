#include "environment/programs.h"

#include "common/file.h"
#include "common/text.h"

#include <ctype.h>
#include <muster/bind.h>
#include <muster/names.h>
#include <unistd.h>

/* What the entries of a scenario, or of one `add`, have in common. */
typedef struct {
    const char *folder;
    scripts_t scripts;
    const char *key; /* by which --set reaches them, or NULL */
    bool is_past;
} group_t;

static void add_piece(buffer_t *out, bytes_t piece)
{
    arena_t arena = {0};
    value_t text = value_string(arena_copy(&arena, piece.data, piece.size));
    value_render(out, &text);
    arena_release(&arena);
}

static void add_word(programs_t *self, buffer_t *out, const char *word)
{
    bytes_t whole = bytes_of_string(word);
    if (whole.size <= PROGRAMS_WORD_BYTES) {
        add_piece(out, whole);
        return;
    }
    size_t head = text_cut(whole, PROGRAMS_WORD_BYTES / 2);
    size_t tail = text_cut(whole, whole.size - PROGRAMS_WORD_BYTES / 2);
    add_piece(out, (bytes_t){word, head});
    buffer_format(out, "<%zu bytes not shown>", tail - head);
    add_piece(out, (bytes_t){word + tail, whole.size - tail});
    self->has_cut_word = true;
}

/* `command` is NULL for the plug-in. */
static void list_program(programs_t *self, const char *name, const value_t *command, const char *path)
{
    self->count++;
    if (self->listing.size >= PROGRAMS_MAX_BYTES) {
        self->unlisted++;
        return;
    }
    buffer_t *out = &self->listing;
    buffer_add(out, "\n  ");
    text_add_printable(out, bytes_of_string(name));
    buffer_add(out, ": ");
    for (size_t i = 0; command && i < command->count; i++) {
        add_word(self, out, command->items[i].text);
        buffer_add(out, " ");
    }
    buffer_add(out, command ? "(in " : "");
    add_word(self, out, path);
    buffer_add(out, command ? ")" : "");
}

static void note_if_missing(programs_t *self, const char *name, const char *path, const char *remedy)
{
    if (!self->missing.text[0] && access(path, F_OK) != 0) {
        problem_write(
            &self->missing,
            "%s needs %s, which is not there. This file finds its project from its own folder: if it was moved, "
            "put it back where it lay in the project%s",
            name, path, remedy);
    }
}

static void check_command_files(programs_t *self, arena_t *arena, const group_t *group, const char *name,
                                const value_t *command, const char *folder)
{
    const char *remedy =
        group->key ? arena_format(arena, ", or give --set '%s.%s.command=[PROGRAM, ...]'", group->key, name) : "";
    note_if_missing(self, name, folder, remedy);
    if (strchr(command->items[0].text, '/')) {
        note_if_missing(self, name, path_join(arena, folder, command->items[0].text), remedy);
    }
    size_t first = 1;
    while (first < command->count && command->items[first].text[0] == '-') {
        first++;
    }
    const scripts_t *scripts = &group->scripts;
    const char *word = first < command->count ? command->items[first].text : NULL;
    if (word && !self->missing.text[0] && names_find(scripts->items, scripts->count, word) < scripts->count) {
        note_if_missing(self, name, path_join(arena, folder, word), remedy);
    }
}

static bool makes_agent(const char *entry, const char *agent)
{
    size_t length = strlen(entry);
    return strncmp(entry, agent, length) == 0 &&
           (!agent[length] || (agent[length] == '-' && isdigit((unsigned char)agent[length + 1])));
}

static bool will_run(const programs_t *self, const value_t *entry)
{
    const value_t *key = value_get(entry, self->is_replay ? "deterministic" : "external");
    bool is_started = !key || key->boolean == self->is_replay;
    return self->only_agent || (is_started && value_int_or(value_get(entry, "count"), 1) > 0);
}

bool programs_is_replaced(const value_t *entry)
{
    const value_t *command = value_get(entry, "command");
    for (size_t i = 0; command && i < command->count; i++) {
        if (!command->items[i].origin) {
            return false;
        }
    }
    return command != NULL;
}

/* A command that this run would not start is listed too: it would pass into the files that the run writes and seals. */
static void list_entries(programs_t *self, const group_t *group, const value_t *entries)
{
    arena_t arena = {0};
    for (size_t i = 0; entries && i < entries->count; i++) {
        const char *name = value_key_at(entries, i);
        const value_t *entry = value_at(entries, i);
        const value_t *command = value_get(entry, "command");
        if (!command || programs_is_replaced(entry) || (self->only_agent && !makes_agent(name, self->only_agent))) {
            continue;
        }
        const char *own = value_text_or(value_get(entry, "folder"), NULL);
        const char *folder = own ? path_join(&arena, group->folder, own) : group->folder;
        list_program(self, name, command, folder);
        if (!group->is_past && will_run(self, entry)) {
            check_command_files(self, &arena, group, name, command, folder);
        }
        arena_reset(&arena);
    }
    arena_release(&arena);
}

void programs_list_snapshot(programs_t *self, const saved_snapshot_t *snapshot)
{
    const value_t *plugin = value_get(&snapshot->scenario, "plugin");
    if (plugin && !plugin->origin) {
        arena_t arena = {0};
        const char *path = path_join(&arena, snapshot->folder, plugin->text);
        list_program(self, "the plug-in, with its roles beside it", NULL, path);
        note_if_missing(self, "the world", path, ", or give --set plugin=FILE");
        arena_release(&arena);
    }
    group_t group = {snapshot->folder, {snapshot->scripts.items, snapshot->scripts.count}, .key = "agents"};
    list_entries(self, &group, value_get(&snapshot->scenario, "agents"));
    group.key = "programs";
    list_entries(self, &group, value_get(&snapshot->scenario, "programs"));
    group.key = NULL;
    const value_t *events = value_get(&snapshot->scenario, "events");
    for (size_t i = 0; !self->only_agent && i < events->count; i++) {
        group.is_past = value_get(&events->items[i], "tick")->integer < snapshot->state.tick;
        list_entries(self, &group, value_get(&events->items[i], "add"));
    }
}

void programs_list_event(programs_t *self, const event_t *event, const char *folder, scripts_t scripts)
{
    arena_t arena = {0};
    value_t lifted = lift_content(&arena, event_content(event));
    list_entries(self, &(group_t){folder, scripts}, self->only_agent ? NULL : value_get(&lifted, "add"));
    arena_release(&arena);
}
