/* Sends "NAME NUMBER" to a port of this machine, and keeps the answer. One that begins with "!" is a failure, and
 * "abort" crashes the process. */
#include "concepts/asker.h"

#include <muster/agent.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <unistd.h>

static bool ask(const void *argument, void *result, arena_t *arena, problem_t *problem)
{
    enum { ROOM = 256 };
    const question_t *question = argument;
    struct sockaddr_in address = {AF_INET, htons((uint16_t)question->port), {htonl(INADDR_LOOPBACK)}};
    char *answer = ARENA_NEW(arena, char, ROOM);
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_answered = connect(connection, (const void *)&address, sizeof address) == 0 &&
                       send(connection, question->text, strlen(question->text), MSG_NOSIGNAL) > 0 &&
                       recv(connection, answer, ROOM - 1, MSG_WAITALL) > 0;
    close(connection);
    if (strcmp(answer, "abort") == 0) {
        abort();
    }
    ((ping_t *)result)->text = answer;
    return (is_answered && answer[0] != '!') || problem_set(problem, "%s", is_answered ? answer : "no answer");
}

static void ask_next(muster_turn_t *turn)
{
    const asker_settings_t *settings = turn->config->own_settings;
    size_t count = ((const asker_memory_t *)turn->memory)->answers.count;
    if ((int64_t)count < settings->questions) {
        question_t question = {settings->port, arena_format(turn->arena, "%s %zu", turn->config->name, count + 1)};
        muster_call_outside(turn, "ask", question_content(&question),
                            settings->waits ? MUSTER_WORLD_WAITS : MUSTER_WORLD_GOES_ON);
    }
}

static void keep_answer(muster_turn_t *turn, const muster_outcome_t *outcome)
{
    asker_memory_t *memory = turn->memory;
    const char **answers = ARENA_NEW(turn->arena, const char *, memory->answers.count + 1);
    for (size_t i = 0; i < memory->answers.count; i++) {
        answers[i] = memory->answers.items[i];
    }
    answers[memory->answers.count++] = outcome->result ? ((const ping_t *)outcome->result)->text : outcome->failure;
    memory->answers.items = answers;
    muster_report(turn, "answers", 1, REPORT_MODE_ADD);
    ask_next(turn);
}

static const muster_role_t asker_role = {
    .own_settings = ASKER_SETTINGS_TYPE,
    .memory = ASKER_MEMORY_TYPE,
    .start = ask_next,
    .functions = (const muster_function_t[]){{"ask", QUESTION_TYPE, PING_TYPE, ask, keep_answer}, {0}},
};

MUSTER_ROLE(asker_role);
