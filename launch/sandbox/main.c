/* Runs one agent's process in a sandbox, and ends as that does; see launch/cli/sandbox.h for its arguments. */
#include "common/file.h"
#include "common/install.h"
#include "common/seal.h"
#include "launch/cli/programs.h"
#include "launch/cli/sandbox.h"
#include "launch/sandbox/init.h"
#include "launch/sandbox/relay.h"
#include "launch/sandbox/software.h"

#include <errno.h>
#include <fcntl.h>
#include <muster/alloc.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define INNER_SOCKET "/run/muster-agent.sock"

typedef struct {
    arena_t arena;
    layout_t layout;
    software_t software;
    const char *socket; /* NULL for a trial */
    char **command;
    words_t words; /* bubblewrap's */
    words_t variables;
    problem_t problem;
} sandbox_t;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

/* What Muster ships is no secret. */
static void hide(sandbox_t *self, const char *path)
{
    const char *real = path_real(&self->arena, path);
    if (!real || !layout_is_within(real, programs_shared(&self->arena, "scenarios"))) {
        layout_hide(&self->layout, path);
    }
}

static void hide_users_files(sandbox_t *self)
{
    const struct passwd *user = variable("HOME")[0] == '/' ? NULL : getpwuid(getuid());
    self->software.home = path_real(&self->arena, user ? user->pw_dir : variable("HOME"));
    const char *paths[] = {self->software.home, seal_secret_path(&self->arena)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i]) {
            layout_hide(&self->layout, paths[i]);
        }
    }
}

static bool take_folder(sandbox_t *self, const char *given)
{
    const char *folder = self->software.folder = path_real(&self->arena, given);
    const char *home = self->software.home;
    if (!folder) {
        return problem_set(&self->problem, "its folder is %s: %s", given, strerror(errno));
    }
    if (layout_is_within("/tmp", folder) || (home && strcmp(home, folder) == 0)) {
        return problem_set(&self->problem, "its folder would be all of %s; give it a folder of its own", folder);
    }
    layout_show(&self->layout, path_absolute(&self->arena, given));
    return true;
}

static bool read_arguments(sandbox_t *self, char **word)
{
    hide_users_files(self);
    for (; word[0] && word[1] && strcmp(word[0], "--") != 0; word += 2) {
        if (strcmp(word[0], "--socket") == 0) {
            self->socket = word[1];
        } else if (strcmp(word[0], "--show") == 0) {
            layout_show(&self->layout, word[1]);
        } else if (strcmp(word[0], "--hide") == 0) {
            hide(self, word[1]);
        } else if (!take_folder(self, word[1])) {
            return false;
        }
    }
    self->command = word + 1;
    return (word[0] && word[1]) || problem_set(&self->problem, "it has no command");
}

static void list_variables(sandbox_t *self)
{
    arena_t *arena = &self->arena;
    unsetenv("PYTHONPATH");
    const char *const *python = install_python_variables(arena);
    for (size_t i = 0; i < INSTALL_PYTHON_VARIABLES; i++) {
        WORDS_ADD(&self->variables, arena, python[i]);
    }
    WORDS_ADD(&self->variables, arena, arena_format(arena, "MUSTER_ENDPOINT=ipc://%s", INNER_SOCKET),
              "MUSTER_TOKEN=sandbox", arena_format(arena, "MUSTER_AGENT=%s", variable("MUSTER_AGENT")),
              arena_format(arena, "MUSTER_SEED=%s", variable("MUSTER_SEED")),
              arena_format(arena, "PATH=%s", software_search_path(&self->software)), "HOME=/tmp", "LANG=C.UTF-8",
              /* Or a library would start a thread for each processor, and charge their idling to the budget. */
              "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1");
}

/* bubblewrap's own /dev is writable without bound. */
static void add_devices(sandbox_t *self)
{
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
    static const char *const links[][2] = {{"../tmp", "/dev/shm"},
                                           {"/proc/self/fd", "/dev/fd"},
                                           {"/proc/self/fd/0", "/dev/stdin"},
                                           {"/proc/self/fd/1", "/dev/stdout"},
                                           {"/proc/self/fd/2", "/dev/stderr"}};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        WORDS_ADD(&self->words, &self->arena, "--dev-bind", devices[i], devices[i]);
    }
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        WORDS_ADD(&self->words, &self->arena, "--symlink", links[i][0], links[i][1]);
    }
}

static bool list_words(sandbox_t *self)
{
    arena_t *arena = &self->arena;
    const char *folder = self->software.folder;
    const char *bubblewrap = programs_locate(arena, "bwrap", "/", &self->problem);
    if (!bubblewrap) {
        return problem_set(&self->problem, "bwrap is not on the PATH; install the package bubblewrap");
    }
    const char *program = programs_locate(arena, self->command[0], folder ? folder : "/", &self->problem);
    if (!program) {
        return false;
    }
    software_show_system(&self->software);
    program = software_show_command(&self->software, program, self->command + 1);
    WORDS_ADD(&self->words, arena, bubblewrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop",
              "ALL", "--die-with-parent", "--as-pid-1", "--hostname", "sandbox", "--proc", "/proc", "--size",
              arena_format(arena, "%d", SANDBOX_TMP_BYTES), "--tmpfs", "/tmp");
    add_devices(self);
    if (!layout_write(&self->layout, &self->words, &self->problem)) {
        return false;
    }
    if (self->socket) {
        WORDS_ADD(&self->words, arena, "--ro-bind", self->socket, INNER_SOCKET);
    }
    WORDS_ADD(&self->words, arena, "--remount-ro", "/", "--remount-ro", "/proc", "--chdir", folder ? folder : "/tmp",
              "--", path_join(arena, path_of_install(arena), "libexec/muster/sandbox-init"), program);
    words_add(&self->words, arena, (const char *const *)self->command + 1);
    list_variables(self);
    return true;
}

/* The socket's whole path may be too long for an address. */
static relay_t *open_relay(sandbox_t *self)
{
    arena_t *arena = &self->arena;
    int folder = open(path_folder(arena, self->socket), O_PATH | O_DIRECTORY | O_CLOEXEC);
    relay_options_t options = {arena_format(arena, "ipc:///proc/self/fd/%d%s", folder, strrchr(self->socket, '/')),
                               variable("MUSTER_ENDPOINT"), variable("MUSTER_AGENT"), variable("MUSTER_TOKEN")};
    return relay_open(options, &self->problem);
}

static pid_t start_bubblewrap(sandbox_t *self, int *news)
{
    int ends[2];
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        problem_write(&self->problem, "cannot start a process: %s", strerror(errno));
        return -1;
    }
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], INIT_DESCRIPTOR);
        fcntl(INIT_DESCRIPTOR, F_SETFD, 0);
        closefrom(INIT_DESCRIPTOR + 1);
        execve(self->words.items[0], (char **)self->words.items, (char **)self->variables.items);
        _exit(127);
    }
    close(ends[1]);
    *news = ends[0];
    return pid;
}

/* The supervisor takes the last line for the cause. */
static _Noreturn void give_up(const char *what, const char *cause)
{
    fprintf(stderr, "\n%s%s\n", what, cause);
    _exit(SANDBOX_GAVE_UP);
}

static _Noreturn void end_like(int status)
{
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
}

int main(int count, char **arguments)
{
    sandbox_t self = {0};
    self.layout.arena = &self.arena;
    self.software.layout = &self.layout;
    relay_t *relay = NULL;
    int news = -1;
    bool is_ready = count > 0 && read_arguments(&self, arguments + 1) && list_words(&self) &&
                    (!self.socket || (relay = open_relay(&self)));
    if (!self.socket) {
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
    pid_t pid = is_ready ? start_bubblewrap(&self, &news) : -1;
    if (pid < 0) {
        give_up(self.socket ? "could not be started: " : "", self.problem.text);
    }
    int ending = 0;
    bool has_started = read(news, &ending, sizeof ending) > 0;
    if (self.socket) {
        unlink(self.socket); /* the sandbox's mount keeps it */
    }
    bool has_flooded = has_started && relay && !relay_run(relay, news, &self.problem);
    if (has_flooded) {
        kill(pid, SIGKILL);
    }
    bool has_ended = read(news, &ending, sizeof ending) > 0;
    int status = 0;
    waitpid(pid, &status, 0);
    if (has_flooded || (has_ended && ending == INIT_TOO_MANY_FILES)) {
        give_up("", has_flooded ? self.problem.text
                                : arena_format(&self.arena, "made more than %d files in /tmp", INIT_MAX_FILES));
    }
    end_like(has_ended ? ending : has_started ? W_EXITCODE(0, SIGKILL) : status);
}
