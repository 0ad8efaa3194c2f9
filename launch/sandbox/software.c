#include "launch/sandbox/software.h"

#include "broker/link/program.h"
#include "common/file.h"
#include "common/install.h"
#include "launch/cli/programs.h"

#include <glob.h>
#include <muster/alloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void show_matches(layout_t *layout, const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            layout_show(layout, found.gl_pathv[i]);
        }
    }
    globfree(&found);
}

void software_show_system(const software_t *self)
{
    static const char *const system[] = {"/usr",         "/bin",        "/sbin",  "/lib*",        "/etc/alternatives",
                                         "/etc/ld.so.*", "/etc/java-*", "/etc/R", "/etc/python3*"};
    static const char *const own[] = {"lib/libmuster.so.0", "libexec/muster/sandbox-init", "share/muster/python"};
    arena_t *arena = self->layout->arena;
    const char *install = path_of_install(arena);
    for (size_t i = 0; i < COUNT_OF(system); i++) {
        show_matches(self->layout, system[i]);
    }
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        layout_show(self->layout, path_join(arena, install, own[i]));
    }
    const char *package = path_real(arena, programs_shared(arena, "python/muster/__init__.py"));
    if (package) { /* a build tree has links to the sources */
        layout_show(self->layout, path_folder(arena, package));
    }
    if (install_is_wheel(arena)) {
        layout_show(self->layout, install);
        layout_show(self->layout, arena_format(arena, "%s.libs", install));
    }
}

static bool is_own(const software_t *self, const char *path)
{
    return self->folder && layout_is_within(path, self->folder);
}

/* Whether it belongs to another agent or to the run. Interpreters are often in the home folder, or in one that holds
 * the agent's. */
static bool is_withheld(const software_t *self, const char *path)
{
    const words_t *hidden = &self->layout->hidden;
    for (size_t i = 0; i < hidden->count; i++) {
        const char *folder = hidden->items[i];
        bool is_general = (self->home && strcmp(folder, self->home) == 0) ||
                          (self->folder && layout_is_within(self->folder, folder) && strcmp(folder, path) != 0);
        if (!is_general && layout_is_within(path, folder)) {
            return true;
        }
    }
    return false;
}

/* A virtual environment, one of conda's, a Java, or a Python. */
static bool is_installation(const software_t *self, const char *prefix)
{
    enum { FIRST_PYTHON = 6, LAST_PYTHON = 40 };
    static const char *const marks[] = {"pyvenv.cfg", "conda-meta", "lib/jvm.cfg"};
    arena_t *arena = self->layout->arena;
    bool found = false;
    for (size_t i = 0; !found && i < COUNT_OF(marks); i++) {
        found = access(path_join(arena, prefix, marks[i]), F_OK) == 0;
    }
    for (int minor = FIRST_PYTHON; !found && minor <= LAST_PYTHON; minor++) {
        found = access(arena_format(arena, "%s/lib/python3.%d/os.py", prefix, minor), F_OK) == 0;
    }
    return found && !(self->home && layout_is_within(self->home, prefix));
}

static void show_installation(const software_t *self, const char *prefix)
{
    static const char *const parts[] = {"bin", "lib", "lib64", "libexec", "conf", "pyvenv.cfg"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *path = path_join(self->layout->arena, prefix, parts[i]);
        if (!layout_add_link(self->layout, path)) {
            layout_show(self->layout, path);
        }
    }
}

/* What follows `start` on one of the first lines of a regular file, or NULL. */
static char *read_line(arena_t *arena, const char *path, const char *start, int lines)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    char line[4096];
    char *found = NULL;
    while (file && !found && lines-- > 0 && fgets(line, sizeof line, file)) {
        if (strncmp(line, start, strlen(start)) == 0) {
            const char *rest = line + strlen(start) + strspn(line + strlen(start), " =");
            found = arena_copy(arena, rest, strcspn(rest, "\r\n"));
        }
    }
    if (file) {
        fclose(file);
    }
    return found && found[0] == '/' ? found : NULL;
}

static bool has_own_link(const software_t *self, const char *path)
{
    layout_t trial = {self->layout->arena};
    layout_follow(&trial, path);
    for (size_t i = 0; i < trial.links.count; i++) {
        if (is_own(self, trial.links.items[i])) {
            return true;
        }
    }
    return false;
}

/* Shows the installation of which `folder` is the bin, and the one on which that is based. */
static void show_prefix(const software_t *self, const char *folder, bool is_trusted)
{
    enum { CONFIGURATION_LINES = 32 };
    arena_t *arena = self->layout->arena;
    for (int depth = 0; folder && depth < 2; depth++) {
        const char *real = layout_follow(self->layout, folder);
        const char *prefix = real ? path_folder(arena, real) : NULL;
        if (!prefix || !is_installation(self, prefix)) {
            return;
        }
        if (!is_own(self, prefix) && (is_trusted || !is_withheld(self, prefix))) {
            show_installation(self, prefix);
        }
        is_trusted = is_trusted && !is_own(self, prefix);
        folder = read_line(arena, path_join(arena, prefix, "pyvenv.cfg"), "home", CONFIGURATION_LINES);
    }
}

/* Each link on the way to a program may lie in another installation. Returns the first, in its real folder. */
static const char *show_interpreter(const software_t *self, const char *program, bool is_trusted)
{
    arena_t *arena = self->layout->arena;
    const char *first = NULL;
    for (const char *path = program; path && access(path, F_OK) == 0; path = layout_add_link(self->layout, path)) {
        const char *folder = layout_follow(self->layout, path_folder(arena, path));
        path = path_join(arena, folder, path_name(path));
        first = first ? first : path;
        show_prefix(self, folder, is_trusted);
    }
    return first ? first : program;
}

/* `--set` gives a script's absolute path, and leaves the agent the scenario's folder. */
static void show_script(const software_t *self, char *const *arguments)
{
    while (*arguments && (*arguments)[0] == '-') {
        arguments++;
    }
    const char *word = *arguments && (*arguments)[0] == '/' && program_is_code(*arguments) ? *arguments : NULL;
    const char *real = word ? path_real(self->layout->arena, word) : NULL;
    struct stat status;
    if (real && stat(real, &status) == 0 && S_ISREG(status.st_mode) && !is_own(self, real) &&
        !has_own_link(self, word) && !is_withheld(self, real)) {
        layout_show(self->layout, word);
    }
}

static bool is_python(const char *program)
{
    return strncmp(path_name(program), "python", strlen("python")) == 0;
}

/* pyenv and its like put a shim on the PATH, which needs much of the home folder to choose the real Python. So it is
 * asked out here, in a folder where no agent's files can steer it. */
static const char *resolve_shim(const software_t *self, const char *program)
{
    arena_t *arena = self->layout->arena;
    bool is_shim = is_python(program) && strcmp(path_stem(arena, path_folder(arena, program)), "shims") == 0;
    const char *usual = is_shim ? programs_locate(arena, path_name(program), "/", &(problem_t){{0}}) : NULL;
    if (!usual || strcmp(usual, program) != 0) {
        return program;
    }
    char *words[] = {
        "/usr/bin/env", "-C", "/", (char *)program, "-I", "-c", "import sys; print(sys.executable, end='')", NULL};
    buffer_t said = {0};
    call_t call = {.arena = arena, .problem = &(problem_t){{0}}};
    bool knows = programs_capture(&call, words, &said) == EXIT_DONE && buffer_text(&said)[0] == '/';
    program = knows ? arena_string(arena, buffer_text(&said)) : program;
    buffer_release(&said);
    return program;
}

/* For a wrapper script or `sh -c`, which may start it. */
static void show_usual_python(software_t *self)
{
    arena_t *arena = self->layout->arena;
    const char *python = programs_locate(arena, "python3", "/", &(problem_t){{0}});
    if (python) {
        self->python = show_interpreter(self, resolve_shim(self, python), false);
    }
}

const char *software_show_command(software_t *self, const char *program, char *const *arguments)
{
    arena_t *arena = self->layout->arena;
    program = resolve_shim(self, program);
    bool is_trusted = !has_own_link(self, program);
    const char *path = show_interpreter(self, program, is_trusted);
    if (is_trusted) {
        layout_show(self->layout, program);
    }
    char *interpreter = read_line(arena, program, "#!", 1);
    if (interpreter) {
        show_interpreter(self, strsep(&interpreter, " \t"), false);
    }
    if (is_python(path)) {
        self->python = path;
    } else if (self->folder) {
        show_usual_python(self);
    }
    show_script(self, arguments);
    return path;
}

const char *software_search_path(const software_t *self)
{
    arena_t *arena = self->layout->arena;
    const char *given = getenv("PATH");
    bool has_python = self->python && layout_has(self->layout, path_folder(arena, self->python));
    const char *kept = has_python ? arena_format(arena, "%s:", path_folder(arena, self->python)) : "";
    for (char *rest = given ? arena_string(arena, given) : NULL; rest;) {
        const char *folder = strsep(&rest, ":");
        const char *real = folder[0] == '/' ? path_real(arena, folder) : NULL;
        kept = real && layout_has(self->layout, real) ? arena_format(arena, "%s%s:", kept, real) : kept;
    }
    return arena_format(arena, "%s/usr/bin:/bin", kept);
}
