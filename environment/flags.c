#include "environment/flags.h"

#include "common/file.h"
#include "common/text.h"
#include "environment/override.h"

#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <string.h>
#include <sys/stat.h>

static bool is_from_flag(const value_t *value)
{
    return value && value->origin && value->origin->line == 0;
}

/* Makes `value`, which lies at `path`, absolute if it is text from a flag. Returns whether it was. */
static bool make_absolute(arena_t *arena, value_t *scenario, const char *path, const value_t *value)
{
    if (!is_from_flag(value) || value->kind != VALUE_STRING || !value->text[0]) {
        return false;
    }
    value_t absolute = value_string(path_absolute(arena, value->text));
    absolute.origin = value->origin;
    return override_apply(arena, scenario, path, absolute, &(problem_t){{0}});
}

/* A program without a slash is one of the PATH's. */
static bool names_file(const value_t *word, bool is_program)
{
    struct stat status;
    return word->kind == VALUE_STRING && (!is_program || strchr(word->text, '/')) && stat(word->text, &status) == 0 &&
           S_ISREG(status.st_mode);
}

/* Commands run in the scenario's folder, but the files that a flag names are in the working directory, unless the flag
 * gives a folder too. */
static void resolve_entry_paths(arena_t *arena, value_t *scenario, const char *place, const value_t *entry)
{
    const value_t *hidden = value_get_any_case(entry, "hide");
    for (size_t i = 0; hidden && hidden->kind == VALUE_LIST && i < hidden->count; i++) {
        make_absolute(arena, scenario, arena_format(arena, "%s.hide.%zu", place, i), &hidden->items[i]);
    }
    if (make_absolute(arena, scenario, arena_format(arena, "%s.folder", place), value_get_any_case(entry, "folder"))) {
        return;
    }
    const value_t *command = value_get_any_case(entry, "command");
    for (size_t i = 0; command && command->kind == VALUE_LIST && i < command->count; i++) {
        if (names_file(&command->items[i], i == 0)) {
            make_absolute(arena, scenario, arena_format(arena, "%s.command.%zu", place, i), &command->items[i]);
        }
    }
}

static void resolve_entries_paths(arena_t *arena, value_t *scenario, const char *place, const value_t *entries)
{
    for (size_t i = 0; entries && entries->kind == VALUE_MAP && i < entries->count; i++) {
        resolve_entry_paths(arena, scenario, arena_format(arena, "%s.%s", place, value_key_at(entries, i)),
                            value_at(entries, i));
    }
}

static void resolve_paths(arena_t *arena, value_t *scenario)
{
    make_absolute(arena, scenario, "plugin", value_get_any_case(scenario, "plugin"));
    resolve_entries_paths(arena, scenario, "agents", value_get_any_case(scenario, "agents"));
    resolve_entries_paths(arena, scenario, "programs", value_get_any_case(scenario, "programs"));
    const value_t *events = value_get_any_case(scenario, "events");
    for (size_t i = 0; events && events->kind == VALUE_LIST && i < events->count; i++) {
        resolve_entries_paths(arena, scenario, arena_format(arena, "events.%zu.add", i),
                              value_get_any_case(&events->items[i], "add"));
    }
}

/* A path with a misspelt entry makes a new one, which has no role. */
static bool check_new_entries(const value_t *known, const value_t *agents, problem_t *problem)
{
    for (size_t i = 0; known && known->kind == VALUE_MAP && agents && agents->kind == VALUE_MAP && i < agents->count;
         i++) {
        const value_t *entry = value_at(agents, i);
        suggestion_t meant = {.word = value_key_at(agents, i)};
        if (entry->kind != VALUE_MAP || value_get_any_case(entry, "role") || value_get(known, meant.word)) {
            continue;
        }
        for (size_t j = 0; j < known->count; j++) {
            suggestion_offer(&meant, value_key_at(known, j));
        }
        return value_reject(entry, problem, "agents: there is no entry \"%s\"%s, and a new one needs a \"role\"",
                            meant.word, suggestion_hint(&meant));
    }
    return true;
}

bool flags_is_deployment(const char *path)
{
    static const char *const entry_keys[] = {"command",  "folder",  "per_process", "external",
                                             "deadline", "sandbox", "hide",        "budget"};
    const char *name = text_path_is_within(path, "agents") ? strchr(path, '.') : NULL;
    const char *key = name ? strchr(name + 1, '.') : NULL;
    for (size_t i = 0; key && i < COUNT_OF(entry_keys); i++) {
        if (text_path_is_within(key + 1, entry_keys[i])) {
            return true;
        }
    }
    return text_path_is_within(path, "plugin") || text_path_is_within(path, "programs");
}

/* A flag overrides those before it, but the order of a map's paths counts for nothing. */
static value_t add_change(arena_t *arena, value_t changes, const char *path, value_t item)
{
    for (size_t i = changes.count; i-- > 0;) {
        if (text_path_is_within(value_key_at(&changes, i), path)) {
            changes = value_without(arena, changes, value_key_at(&changes, i));
        }
    }
    return value_with(arena, changes, path, item);
}

bool flags_apply(arena_t *arena, char *const *overrides, value_t *scenario, value_t *changes, problem_t *problem)
{
    if (scenario->kind != VALUE_MAP) {
        return true; /* loading it will say what is wrong */
    }
    const value_t *known = value_get_any_case(scenario, "agents");
    for (char *const *pair = overrides; pair[0] && pair[1]; pair += 2) {
        const char *path = NULL;
        value_t item;
        if (!override_parse(arena, pair[1], pair[0], &path, &item, problem)) {
            return false;
        }
        if (changes && !text_path_is_within(path, "seed") && !flags_is_deployment(path)) {
            *changes = add_change(arena, *changes, path, item);
        } else if (!override_apply(arena, scenario, path, item, problem)) {
            return false;
        }
    }
    resolve_paths(arena, scenario);
    return check_new_entries(known, value_get_any_case(scenario, "agents"), problem);
}
