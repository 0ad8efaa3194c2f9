#include "launch/cli/manual.h"

static const char HEAD[] = ".TH MUSTER 1 \"\" \"Muster " MUSTER_VERSION "\"\n"
                           ".SH NAME\n"
                           "muster \\- run agents as real processes, with one run for one seed\n"
                           ".SH SYNOPSIS\n"
                           ".B muster\n"
                           ".I COMMAND\n"
                           ".RI [ FLAGS ]\n"
                           ".br\n"
                           ".B muster \\-\\-version\n"
                           ".SH DESCRIPTION\n"
                           "A deployment is one environment process, which carries the messages and owns the world,\n"
                           "and any number of agents. A scenario file describes it.\n"
                           "Data goes to standard output, and progress and errors to standard error.\n"
                           ".SH COMMANDS\n";

static const char TAIL[] = ".SH EXIT STATUS\n"
                           "0 for success, 1 if the run or the request failed, and 2 for bad usage or bad input.\n"
                           ".SH ENVIRONMENT\n"
                           ".TP\n.B MUSTER_RUN_DIR\nWhere deployments keep their sockets and logs.\n"
                           ".TP\n.B XDG_STATE_HOME\nHolds the secret that seals your snapshots and traces.\n"
                           ".TP\n.B NO_COLOR\nTurns colour off.\n"
                           ".SH SEE ALSO\n"
                           "The full manual, in\n"
                           ".I share/doc/muster\n"
                           "under the prefix of the install.\n";

/* Each line starts with a zero-width character, so that troff cannot take it for a directive. */
static void add_line(buffer_t *out, const char *text)
{
    buffer_add(out, "\\&");
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '`'  ? "\\(ga"
                             : *text == '\n' ? "\n\\&"
                                             : NULL;
        buffer_add(out, escape ? escape : (char[]){*text, '\0'});
    }
    buffer_add(out, "\n");
}

static void add_command(const command_t *command, arena_t *arena, buffer_t *out)
{
    buffer_add(out, ".SS\n");
    add_line(out, arena_format(arena, "muster %s %s", command->name, command->operands));
    add_line(out, arena_format(arena, "%s.", command->summary));
    if (command->details) {
        add_line(out, command->details);
    }
    for (const flag_t *flag = command->flags; flag->name; flag++) {
        buffer_add(out, ".TP\n.B\n");
        add_line(out, arena_format(arena, "--%s %s", flag->name, flag->value ? flag->value : ""));
        add_line(out, flag->help);
    }
    buffer_add(out, ".PP\n.EX\n");
    add_line(out, command->example);
    buffer_add(out, ".EE\n");
}

void manual_add(commands_t commands, buffer_t *out)
{
    arena_t arena = {0};
    buffer_add(out, HEAD);
    for (size_t i = 0; i < commands.count; i++) {
        add_command(commands.items[i], &arena, out);
    }
    buffer_add(out, TAIL);
    arena_release(&arena);
}
