#include "launch/cli/programs.h"

#include "common/file.h"
#include "common/install.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *beside_command(arena_t *arena, const char *path)
{
    return path_join(arena, path_of_install(arena), path);
}

const char *programs_muster(arena_t *arena)
{
    return beside_command(arena, "bin/muster");
}

const char *programs_study(arena_t *arena)
{
    return beside_command(arena, "libexec/muster/study");
}

const char *programs_tournament(arena_t *arena)
{
    return beside_command(arena, "libexec/muster/tournament");
}

int programs_hand_over(call_t *call, const char *program)
{
    size_t count = command_count_words((const char *const *)call->words);
    char **words = ARENA_NEW(call->arena, char *, count + 2);
    words[0] = (char *)program;
    memcpy(words + 1, call->words, count * sizeof *words);
    execv(program, words);
    return call_fail(call, EXIT_FAILED, "cannot run %s: %s", program, strerror(errno));
}

const char *programs_environment(arena_t *arena)
{
    return beside_command(arena, "libexec/muster/environment");
}

const char *programs_shared(arena_t *arena, const char *path)
{
    return beside_command(arena, path_join(arena, "share/muster", path));
}

static const char *program_of_role(arena_t *arena, const char *world, const char *role)
{
    return beside_command(arena, arena_format(arena, "libexec/muster/%s/%s", world, role));
}

const char *programs_world_command(arena_t *arena, const char *world, const char *command)
{
    return beside_command(arena, arena_format(arena, "libexec/muster/%s/%s.command", world, command));
}

const char *programs_scenario(call_t *call, const char *word)
{
    return install_find(call->arena, "share/muster/scenarios", "scenario", word, call->problem);
}

const char *programs_study_file(call_t *call, const char *word)
{
    return install_find(call->arena, "share/muster/studies", "study", word, call->problem);
}

/* A build tree has links to the shipped files, and a sandbox could not follow those in an entrant's folder. */
const char *programs_league_file(call_t *call, const char *word)
{
    const char *path = install_find(call->arena, "share/muster/leagues", "league", word, call->problem);
    const char *real = path && path != word ? path_real(call->arena, path) : NULL;
    return real ? real : path;
}

static bool is_runnable(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, X_OK) != 0) {
        return false;
    }
    errno = EISDIR;
    return !S_ISDIR(status.st_mode);
}

const char *programs_locate(arena_t *arena, const char *program, const char *folder, problem_t *problem)
{
    if (strchr(program, '/')) {
        const char *path = path_join(arena, folder, program);
        return is_runnable(path) || problem_set(problem, "cannot run %s: %s", path, strerror(errno)) ? path : NULL;
    }
    const char *search = getenv("PATH");
    for (char *rest = arena_string(arena, search ? search : "/bin:/usr/bin"); rest;) {
        const char *place = strsep(&rest, ":");
        const char *path = path_join(arena, path_join(arena, folder, place[0] ? place : "."), program);
        if (is_runnable(path)) {
            return path;
        }
    }
    bool is_near = is_runnable(path_join(arena, folder, program));
    problem_write(problem, "cannot run \"%s\": it is not on the PATH%s", program,
                  is_near ? arena_format(arena, " (did you mean \"./%s\"?)", program) : "");
    return NULL;
}

char **programs_ordered(arena_t *arena, const char *world, const char *role, const char *const *command, size_t count)
{
    char **words = ARENA_NEW(arena, char *, count + 2);
    for (size_t i = 0; i < count; i++) {
        words[i] = arena_string(arena, command[i]);
    }
    if (count == 0) {
        words[0] = (char *)program_of_role(arena, world, role);
    }
    return words;
}

char **programs_agent(arena_t *arena, const char *world, const char *role, const char *const *command, size_t count,
                      const char *folder, problem_t *problem)
{
    char **words = programs_ordered(arena, world, role, command, count);
    return programs_locate(arena, words[0], folder, problem) ? words : NULL;
}

int programs_capture(call_t *call, char **words, buffer_t *out)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return call_fail(call, EXIT_FAILED, "cannot open a pipe: %s", strerror(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t pid = 0;
    int error = posix_spawnp(&pid, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char chunk[65536];
    for (ssize_t size = 0; (size = read(ends[0], chunk, sizeof chunk)) > 0;) {
        buffer_append(out, chunk, (size_t)size);
    }
    close(ends[0]);
    int status = 0;
    if (error || waitpid(pid, &status, 0) < 0) {
        return call_fail(call, EXIT_FAILED, "cannot run %s: %s", words[0], strerror(error ? error : errno));
    }
    if (WIFSIGNALED(status)) {
        return call_fail(call, EXIT_FAILED, "%s ended abnormally: %s", words[0], strsignal(WTERMSIG(status)));
    }
    return WEXITSTATUS(status) > EXIT_BAD_INPUT ? EXIT_FAILED : WEXITSTATUS(status);
}
