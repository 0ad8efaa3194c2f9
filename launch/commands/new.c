#include "commands.h"
#include "common/file.h"
#include "common/text.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/cli/shell.h"

#include <dirent.h>
#include <errno.h>
#include <muster/alloc.h>
#include <muster/message.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A template has this in strings only, never in an identifier, so a keyword or a leading digit does no harm. */
#define PLACEHOLDER "my-project"
#define CMAKE_STEPS "  cmake -B build && cmake --build build\n  (cd build && ctest)\n"
#define PYTHON_STEPS "  python3 -m pytest    # needs pytest, from pip or your system\n"

enum { LONGEST_NAME = 48, TEMPLATE_MAX_BYTES = 1 << 20 };

typedef struct {
    const char *kind;
    const char *language;
    const char *folder;
    const char *steps;
    const char *scenario;
} template_t;

static const template_t templates[] = {
    {"agent", "c", "agent-c", CMAKE_STEPS, "scenario.yaml"},
    {"agent", "python", "agent-python", PYTHON_STEPS, "scenario.yaml"},
    {"world", "c", "world", CMAKE_STEPS, "scenario.yaml"},
    {"world", "python", "world-python", PYTHON_STEPS, "model.py"},
};

static const template_t *choose_template(call_t *call)
{
    const char *kind = call->operands[0];
    const char *language = call_has(call, "lang") ? call_text(call, "lang") : "c";
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        if (strcmp(kind, templates[i].kind) == 0 && strcasecmp(language, templates[i].language) == 0) {
            return &templates[i];
        }
    }
    if (strcmp(kind, "agent") == 0 || strcmp(kind, "world") == 0) {
        problem_write(call->problem, "--lang: expected c or python, not \"%s\"", language);
    } else {
        problem_write(call->problem, "expected \"agent\" or \"world\", not \"%s\"%s", kind,
                      strcmp(kind, "model") == 0 ? "; for a model, write: muster new world NAME --lang python" : "");
    }
    return NULL;
}

static bool check_name(call_t *call, const template_t *template, const char *name)
{
    if (!name_is_valid(name) || strlen(name) > LONGEST_NAME) {
        return problem_set(call->problem, "\"%s\" is no name; use up to %d ASCII letters, digits, \"-\" and \"_\"",
                           name, LONGEST_NAME);
    }
    const char *lower = text_lowercase(call->arena, name);
    bool is_taken =
        strcmp(template->kind, "world") == 0
            ? access(programs_shared(call->arena, arena_format(call->arena, "scenarios/%s.yaml", lower)), F_OK) == 0
            : !strcmp(lower, ENVIRONMENT_NAME) || !strcmp(lower, USER_NAME) || !strcmp(lower, "all");
    return !is_taken || problem_set(call->problem, "Muster itself uses the name \"%s\"; choose another, such as my-%s",
                                    lower, lower);
}

static bool copy_renamed(const char *from, const char *to, const char *name, problem_t *problem)
{
    buffer_t original = {0};
    buffer_t copy = {0};
    bool copied = file_read(from, TEMPLATE_MAX_BYTES, &original, problem);
    const char *rest = buffer_text(&original);
    for (const char *found = NULL; (found = strstr(rest, PLACEHOLDER)); rest = found + strlen(PLACEHOLDER)) {
        buffer_append(&copy, rest, (size_t)(found - rest));
        buffer_add(&copy, name);
    }
    buffer_add(&copy, rest);
    copied = copied && file_replace(to, buffer_bytes(&copy), FILE_SCRATCH, problem);
    buffer_release(&original);
    buffer_release(&copy);
    return copied;
}

static int is_file(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__pycache__") != 0;
}

/* Leaves nothing behind if it fails. */
static bool fill_folder(call_t *call, const template_t *template, const char *folder)
{
    arena_t *arena = call->arena;
    const char *source = path_join(arena, programs_shared(arena, "templates"), template->folder);
    struct dirent **entries = NULL;
    int count = scandir(source, &entries, is_file, alphasort);
    bool filled = count >= 0 || problem_set(call->problem, "cannot read %s: %s", source, strerror(errno));
    for (int i = 0; filled && i < count; i++) {
        filled =
            copy_renamed(path_join(arena, source, entries[i]->d_name), path_join(arena, folder, entries[i]->d_name),
                         text_lowercase(arena, folder), call->problem);
    }
    for (int i = 0; i < count; i++) {
        if (!filled) {
            unlink(path_join(arena, folder, entries[i]->d_name));
        }
        free(entries[i]);
    }
    free(entries);
    if (!filled) {
        rmdir(folder);
    }
    return filled;
}

/* CMake and the Python tests find Muster through the PATH. What the user ran may be the script that pip has made. */
static void add_path_step(arena_t *arena, buffer_t *out)
{
    const char *called = strchr(program_invocation_name, '/') ? path_real(arena, program_invocation_name) : NULL;
    const char *own = called ? called : programs_muster(arena);
    const char *search = getenv("PATH");
    for (char *rest = arena_string(arena, search ? search : ""); rest;) {
        const char *found = path_real(arena, path_join(arena, strsep(&rest, ":"), "muster"));
        if (found && strcmp(found, own) == 0) {
            return;
        }
    }
    buffer_add(out, "  export PATH=");
    shell_add_word(out, path_folder(arena, own));
    buffer_add(out, ":\"$PATH\"\n");
}

static int new_project(call_t *call)
{
    const char *name = call->operands[1];
    const template_t *template = choose_template(call);
    if (!template || !check_name(call, template, name)) {
        return EXIT_BAD_INPUT;
    }
    if (mkdir(name, 0777) != 0) {
        return errno == EEXIST ? call_fail(call, EXIT_BAD_INPUT, "%s exists already; choose another name", name)
                               : call_fail(call, EXIT_FAILED, "cannot make the folder %s: %s", name, strerror(errno));
    }
    if (!fill_folder(call, template, name)) {
        return EXIT_FAILED;
    }
    buffer_t out = {0};
    buffer_format(&out, "Wrote %s/. To test it and run it:\n\n", name);
    add_path_step(call->arena, &out);
    buffer_format(&out, "  cd %s\n%s  muster run %s --view\n", name, template->steps, template->scenario);
    return present_print(call, &out);
}

const command_t new_command = {
    .name = "new",
    .operands = "agent|world NAME",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Write a small working project into the new folder NAME",
    .details = "It has a test and a README. A world in Python is one file, a model. Any other project has an ontology "
               "file and a scenario, and its agent or world is NAME in lower case.",
    .example = "muster new agent scout --lang python",
    .flags = (const flag_t[]){{"lang", "LANGUAGE", "c (the default) or python"}, {0}},
    .run = new_project,
};
