#include "experiments/slurm/client.h"

#include <errno.h>
#include <fcntl.h>
#include <muster/alloc.h>
#include <muster/file.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A cluster may allow larger arrays, but each task also counts against its limit on jobs. */
enum { MAX_TASKS = 1000 };

/* Marks a job's line, since squeue also prints the name of each cluster. */
#define JOB_MARK "job:"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* sbatch gets all but one, since it hands its variables on to the job. */
static bool is_left_out(const char *program, const char *variable)
{
    return strcmp(program, "sbatch") == 0 ? starts_with(variable, "SBATCH_WAIT=")
                                          : starts_with(variable, "SQUEUE_") || starts_with(variable, "SCANCEL_") ||
                                                starts_with(variable, "SLURM_CLUSTERS=");
}

static char **variables_for(arena_t *arena, const char *program)
{
    char **kept = ARENA_NEW(arena, char *, command_count_words((const char *const *)environ) + 1);
    char **next = kept;
    for (char **variable = environ; *variable; variable++) {
        if (!is_left_out(program, *variable)) {
            *next++ = *variable;
        }
    }
    return kept;
}

/* It dies with its parent, or a waiting sbatch could submit a job that nobody knows of. */
static pid_t start(const slurm_client_t *self, arena_t *arena, const char *const *words, int output, int errors)
{
    char **variables = variables_for(arena, words[0]);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid != 0) {
        return pid;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    if (getppid() == parent && chdir(self->folder) == 0) {
        execvpe(words[0], (char **)words, variables);
    }
    dprintf(STDERR_FILENO, "cannot run %s in %s: %s\n", words[0], self->folder, strerror(errno));
    _exit(127);
}

/* Reads both pipes to their ends. False if the interrupt comes first. */
static bool collect(struct pollfd watched[3], buffer_t texts[2], bool shows_errors)
{
    while ((watched[0].fd >= 0 || watched[1].fd >= 0) && !watched[2].revents) {
        poll(watched, 3, -1);
        for (size_t i = 0; i < 2; i++) {
            char chunk[4096];
            ssize_t size = watched[i].revents ? read(watched[i].fd, chunk, sizeof chunk) : -1;
            if (size == 0) {
                watched[i].fd = -1;
            } else if (size > 0) {
                buffer_append(&texts[i], chunk, (size_t)size);
            }
            if (size > 0 && i == 1 && shows_errors) {
                file_write_all(STDERR_FILENO, (bytes_t){chunk, (size_t)size});
            }
        }
    }
    return !watched[2].revents;
}

slurm_answer_t slurm_ask(const slurm_client_t *self, arena_t *arena, const char *const *words, bool shows_errors)
{
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    bool has_pipes = pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0;
    pid_t pid = has_pipes ? start(self, arena, words, output[1], errors[1]) : -1;
    buffer_t texts[2] = {{0}};
    if (pid < 0) {
        buffer_format(&texts[1], "cannot run %s: %s", words[0], strerror(errno));
    }
    close(output[1]);
    close(errors[1]);
    struct pollfd watched[] = {{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}, {self->interrupt, POLLIN, 0}};
    if (pid > 0 && !collect(watched, texts, shows_errors)) {
        setpgid(pid, pid); /* it may not have come to that yet */
        kill(-pid, SIGKILL);
    }
    close(output[0]);
    close(errors[0]);
    int status = 0;
    slurm_answer_t answer = {pid > 0 && waitpid(pid, &status, 0) == pid && status == 0,
                             arena_string(arena, buffer_text(&texts[0])), arena_string(arena, buffer_text(&texts[1]))};
    buffer_release(&texts[0]);
    buffer_release(&texts[1]);
    return answer;
}

static const char *clusters_option(arena_t *arena, const char *clusters)
{
    return clusters ? arena_format(arena, "--clusters=%s", clusters) : NULL;
}

slurm_answer_t slurm_ask_of_job(const slurm_client_t *self, arena_t *arena, const char *program,
                                const char *const *options)
{
    const char *own[] = {program, "--name", self->name, "--user", arena_format(arena, "%u", getuid())};
    size_t count = command_count_words(options);
    const char **words = ARENA_NEW(arena, const char *, COUNT_OF(own) + count + 2);
    memcpy(words, own, sizeof own);
    memcpy(words + COUNT_OF(own), options, count * sizeof *words);
    words[COUNT_OF(own) + count] = clusters_option(arena, self->clusters);
    return slurm_ask(self, arena, words, false);
}

/* Without --all, squeue leaves out the jobs of hidden partitions. */
slurm_answer_t slurm_find_job(const slurm_client_t *self, arena_t *arena)
{
    slurm_answer_t answer = slurm_ask_of_job(self, arena, "squeue",
                                             (const char *[]){"--all", "--noheader", "--format=" JOB_MARK "%F", NULL});
    const char *id = "";
    for (char *rest = arena_string(arena, answer.printed); rest && !id[0];) {
        const char *line = strsep(&rest, "\n");
        if (!starts_with(line, "CLUSTER: ")) {
            id = line + (starts_with(line, JOB_MARK) ? strlen(JOB_MARK) : 0);
        }
    }
    answer.printed = id;
    return answer;
}

static size_t setting_or(const char *configuration, const char *name, size_t fallback)
{
    const char *found = strstr(configuration, name);
    const char *equals = found ? strchr(found, '=') : NULL;
    return equals ? strtoul(equals + 1, NULL, 10) : fallback;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Each task counts, and so does each job that has ended but is still remembered. */
static size_t count_jobs(const slurm_client_t *self, arena_t *arena, const char *option)
{
    const char *words[] = {"squeue", "--all", "--array", "--states=all", "--noheader", "--format=%t", option, NULL};
    size_t count = 0;
    for (const char *c = slurm_ask(self, arena, words, false).printed; *c; c++) {
        count += *c == '\n';
    }
    return count;
}

/* It takes half of the room under MaxJobCount, since others need some too, and may have jobs that squeue hides. */
static bool lower_to_limits(const slurm_client_t *self, arena_t *arena, const char *cluster, size_t *largest)
{
    const char *option = clusters_option(arena, cluster);
    slurm_answer_t answer = slurm_ask(self, arena, (const char *[]){"scontrol", "show", "config", option, NULL}, false);
    *largest = smaller(*largest, setting_or(answer.printed, "MaxArraySize", MAX_TASKS));
    *largest = smaller(*largest, setting_or(answer.printed, "max_array_tasks", MAX_TASKS));
    size_t most_jobs = setting_or(answer.printed, "MaxJobCount", 0);
    if (most_jobs > 0) {
        size_t room = most_jobs - smaller(most_jobs, count_jobs(self, arena, option));
        *largest = smaller(*largest, room < 2 ? 1 : room / 2);
    }
    return answer.succeeded || !slurm_may_pass(answer);
}

/* scontrol takes one cluster at a time. Of several, one that answers is enough for sbatch. */
bool slurm_largest_array(const slurm_client_t *self, arena_t *arena, size_t *out)
{
    char *rest = self->clusters && strcmp(self->clusters, "all") != 0 ? arena_string(arena, self->clusters) : NULL;
    bool is_known = false;
    *out = MAX_TASKS;
    do {
        is_known = lower_to_limits(self, arena, strsep(&rest, ","), out) || is_known;
    } while (rest);
    return is_known;
}

/* Slurm's commands exit with 1 whatever the cause. */
bool slurm_may_pass(slurm_answer_t answer)
{
    static const char *const causes[] = {"Unable to contact slurm controller", "Socket timed out",
                                         "Zero Bytes were transmitted",        "Communication connection failure",
                                         "Connection reset by peer",           "in standby mode",
                                         "Resource temporarily unavailable"};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (strstr(answer.errors, causes[i])) {
            return true;
        }
    }
    return false;
}
