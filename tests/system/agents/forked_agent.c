/* Prints what it finds on entering main(). An argument has it misbehave while it is loaded as a fork server. */
#include <muster/agent.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *find(char **variables, const char *start)
{
    for (; *variables; variables++) {
        if (strncmp(*variables, start, strlen(start)) == 0) {
            return *variables + strlen(start);
        }
    }
    return NULL;
}

static void *idle(void *nothing)
{
    return nothing;
}

/* It runs before any constructor, as a library's would run before the agent library's. */
static void while_loading(int count, char **words, char **variables)
{
    const char *quirk = count > 1 && find(variables, "MUSTER_FORK_SERVER=") ? words[1] : "";
    pthread_t thread = 0;
    dprintf(STDERR_FILENO, "loading\n");
    if (strcmp(quirk, "thread") == 0) {
        pthread_create(&thread, NULL, idle, NULL);
    } else if (strcmp(quirk, "stall") == 0) {
        raise(SIGSTOP);
    } else if (strcmp(quirk, "die") == 0) {
        raise(SIGKILL);
    }
}

__attribute__((used, section(".preinit_array"))) static void (*const loading)(int, char **, char **) = while_loading;

static pid_t constructed_in;

__attribute__((constructor)) static void construct(void)
{
    constructed_in = getpid();
}

int main(int count, char **words, char **variables)
{
    (void)count, (void)words;
    printf("{\"name\": \"%s\", \"is_fork_server\": %d, \"constructed_in\": %d, \"parent\": %d, \"group\": %d}\n",
           find(variables, "MUSTER_AGENT="), getenv("MUSTER_FORK_SERVER") != NULL, constructed_in, getppid(),
           getpgrp());
    fflush(stdout);
    return muster_main(&(muster_role_t){0});
}
