#include "commands.h"
#include "common/file.h"
#include "experiments/study/usage.h"
#include "experiments/tournament/usage.h"
#include "launch/cli/declarations.h"
#include "launch/cli/manual.h"
#include "launch/cli/present.h"
#include "launch/cli/versions.h"

#include <fcntl.h>
#include <muster/alloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const command_t *builtin[] = {
    &run_command,        &check_command,   &ps_command,     &status_command,   &inspect_command, &logs_command,
    &sniff_command,      &why_command,     &view_command,   &replay_command,   &diff_command,    &export_command,
    &kill_command,       &restart_command, &remove_command, &add_command,      &set_command,     &send_command,
    &pause_command,      &resume_command,  &step_command,   &speed_command,    &stop_command,    &snapshot_command,
    &join_command,       &debug_command,   &keygen_command, &ontology_command, &map_command,     &study_command,
    &tournament_command, &new_command,
};

static void add_overview(arena_t *arena, commands_t commands, const declarations_t *declarations, buffer_t *out)
{
    buffer_add(out, "Usage: muster COMMAND [FLAGS]\n\n"
                    "Runs agents as real processes, with one run for one seed.\n\nCommands:\n");
    for (size_t i = 0; i < commands.count; i++) {
        buffer_format(out, "  %-10s  %s\n", commands.items[i]->name, commands.items[i]->summary);
    }
    buffer_format(out,
                  "\n`muster COMMAND --help` tells more, and `muster --version` gives the versions.\n"
                  "The manual, with its tutorials, starts at %s/share/doc/muster/README.md\n\nExample:\n  "
                  "muster run %s\n",
                  path_of_install(arena), declarations_example_scenario(declarations));
}

static bool asks_for_help(char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
            return true;
        }
    }
    return false;
}

static bool choose_command(call_t *call, commands_t commands, const char *name)
{
    const command_t **found = commands_find(commands, name, call->problem);
    call->command = found ? *found : NULL;
    return found != NULL;
}

static int dispatch(call_t *call, char **words)
{
    /* A correct call of a built-in command does not wait for the worlds' declarations to be read. */
    commands_t commands = {builtin, COUNT_OF(builtin)};
    if (words[0] && !asks_for_help(words) && choose_command(call, commands, words[0]) && call_parse(call, words + 1)) {
        return call->command->run(call);
    }
    declarations_t declarations;
    if (!declarations_read(call->arena, &declarations, call->problem) ||
        !declarations_extend(&declarations, call->arena, &commands, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    buffer_t out = {0};
    if (!words[0]) {
        add_overview(call->arena, commands, &declarations, &out);
        fputs(buffer_text(&out), stderr);
        buffer_release(&out);
        return EXIT_BAD_INPUT;
    }
    bool helps = asks_for_help(words) || strcmp(words[0], "help") == 0;
    words += strcmp(words[0], "help") == 0;
    if (helps && (!words[0] || words[0][0] == '-')) {
        add_overview(call->arena, commands, &declarations, &out);
    } else if (strcmp(words[0], "--version") == 0) {
        versions_add(&declarations, &out);
    } else if (strcmp(words[0], "--man") == 0) {
        manual_add(commands, &out);
    } else if (strcmp(words[0], "--prefix") == 0) {
        buffer_format(&out, "%s\n", path_of_install(call->arena));
    } else if (!choose_command(call, commands, words[0])) {
        return EXIT_BAD_INPUT;
    } else if (helps) {
        command_add_help(call->command, &out);
    } else {
        return call_parse(call, words + 1) ? call->command->run(call) : EXIT_BAD_INPUT;
    }
    return present_print(call, &out);
}

int main(int argc, char **argv)
{
    /* A closed stdin, stdout or stderr would hand its number to the next file that is opened. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", O_RDWR);
        }
    }
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is a full disk, not a crash */
    signal(SIGCHLD, SIG_DFL);
    arena_t arena = {0};
    problem_t problem = {""};
    int status = dispatch(&(call_t){.arena = &arena, .problem = &problem}, argv + (argc > 0));
    if (status != EXIT_DONE && problem.text[0]) {
        fprintf(stderr, "muster: %s\n", problem.text);
    }
    arena_release(&arena);
    return status;
}
