/* The commands that change a run from outside. Each is journaled before it is acknowledged. */
#include "broker/sniffer/transcript.h"
#include "commands.h"
#include "common/text.h"
#include "common/yaml.h"
#include "launch/cli/client.h"
#include "launch/cli/present.h"
#include "ontology/conform.h"
#include "ontology/json.h"
#include "ontology/message_codec.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static int submit(call_t *call, event_t event, value_t *result)
{
    return client_ask(call, (control_request_t){.command = CONTROL_COMMAND_CHANGE, .has_event = true, .event = event},
                      result);
}

static int change(call_t *call, event_t event, const char *outcome)
{
    value_t result;
    int status = submit(call, event, &result);
    if (status == EXIT_DONE && !call_has(call, "json")) {
        present_note("%s at tick %" PRId64, outcome, value_int_or(value_get(&result, "tick"), 0));
    }
    return status == EXIT_DONE ? present_result(call, &result, NULL) : status;
}

static bool check_agent(call_t *call)
{
    const char *agent = call->operands[0];
    if (strcmp(agent, ENVIRONMENT_NAME) == 0) {
        return problem_set(
            call->problem,
            "the environment is no agent: end the run with `muster stop`, or `kill -9` its pid to see it recover");
    }
    return name_is_valid(agent) || problem_set(call->problem, "no agent is called \"%s\"", agent);
}

static int kill_agent(call_t *call)
{
    const char *agent = call->operands[0];
    return check_agent(call) ? change(call, (event_t){.kill = agent}, arena_format(call->arena, "%s is down", agent))
                             : EXIT_BAD_INPUT;
}

const command_t kill_command = {
    .name = "kill",
    .operands = "AGENT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Take an agent down until it is restarted",
    .details = "The world reacts, so unlike `kill -9` this changes the run.",
    .example = "muster kill scout",
    .flags = (const flag_t[]){FLAG_NAME, FLAG_JSON, {0}},
    .run = kill_agent,
};

static int restart_agent(call_t *call)
{
    event_t event = {.restart = call->operands[0], .fresh = call_has(call, "fresh")};
    return check_agent(call) ? change(call, event, arena_format(call->arena, "%s is up", event.restart))
                             : EXIT_BAD_INPUT;
}

const command_t restart_command = {
    .name = "restart",
    .operands = "AGENT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Give an agent a new process, and bring it up if it is down",
    .example = "muster restart scout --fresh",
    .flags = (const flag_t[]){{"fresh", NULL, "Without its memory, mail and subscriptions"}, FLAG_NAME, FLAG_JSON, {0}},
    .run = restart_agent,
};

static int remove_agent(call_t *call)
{
    event_t event = {.remove = call->operands[0]};
    return check_agent(call) ? change(call, event, arena_format(call->arena, "%s was removed", event.remove))
                             : EXIT_BAD_INPUT;
}

const command_t remove_command = {
    .name = "remove",
    .operands = "AGENT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Take an agent out of the run for good",
    .details = "Its process ends, its name is never used again, and mail to it earns a `failure`.",
    .example = "muster remove scout",
    .flags = (const flag_t[]){FLAG_NAME, FLAG_JSON, {0}},
    .run = remove_agent,
};

static int set(call_t *call)
{
    event_t event = {.has_set = true};
    for (size_t i = 0; i < call->operand_count; i++) {
        const char *word = call->operands[i];
        const char *equals = strchr(word, '=');
        if (!equals || !text_is_valid(bytes_of_string(word))) {
            return call_fail(call, EXIT_BAD_INPUT, "expected PATH=VALUE, such as radio.loss=0.3, not \"%s\"", word);
        }
        const char *path = arena_copy(call->arena, word, (size_t)(equals - word));
        value_t item;
        if (!yaml_read_flag(call->arena, equals + 1, path, &item, call->problem)) {
            return EXIT_BAD_INPUT;
        }
        event.set = value_with(call->arena, event.set, path, item);
    }
    return change(call, event, "set");
}

const command_t set_command = {
    .name = "set",
    .operands = "PATH=VALUE...",
    .min_operands = 1,
    .max_operands = 1000,
    .summary = "Change live settings of a run",
    .details = "The value is YAML. Several changes take effect together, between two ticks, or not at all.",
    .example = "muster set radio.loss=0.3",
    .flags = (const flag_t[]){FLAG_NAME, FLAG_JSON, {0}},
    .run = set,
};

static int show_replies(call_t *call, const value_t *replies)
{
    transcript_t transcript = {.json = call_has(call, "json"), .colour = present_has_colour(STDOUT_FILENO)};
    bool failed = false;
    for (size_t i = 0; i < replies->count; i++) {
        message_t reply;
        if (message_read(&replies->items[i], &reply, call->problem)) {
            transcript_add(&transcript, &reply, &replies->items[i]);
            failed = failed || performative_is_error(reply.performative);
        }
    }
    if (replies->count == 0) {
        present_note("sent; there was no reply before the next tick");
    }
    int status = present_print(call, &transcript.out);
    transcript_release(&transcript);
    return failed ? EXIT_FAILED : status;
}

static int send_message(call_t *call)
{
    event_t event = {.has_send = true,
                     .send = {call_text(call, "to"), call_text(call, "performative"), call_text(call, "subject"),
                              value_map(NULL, 0), call_text(call, "conversation"), call_text(call, "protocol")}};
    if (!event.send.to || !event.send.performative || !event.send.subject) {
        return call_fail(call, EXIT_BAD_INPUT, "send needs --to, --performative and --subject, as in: %s",
                         call->command->example);
    }
    if (!call_int(call, "reply-by", 1, INT64_MAX, &event.send.reply_by)) {
        return EXIT_BAD_INPUT;
    }
    event.send.has_reply_by = event.send.reply_by != 0;
    const char *content = call_text(call, "content");
    if (content && (!json_read(call->arena, content, &event.send.content, call->problem) ||
                    !conform_untyped(&event.send.content, "", call->problem))) {
        problem_write_prefix(call->problem, "--content: ");
        return EXIT_BAD_INPUT;
    }
    value_t replies;
    int status = submit(call, event, &replies);
    return status == EXIT_DONE ? show_replies(call, &replies) : status;
}

const command_t send_command = {
    .name = "send",
    .operands = "",
    .summary = "Inject a message from `user`, and print the replies",
    .details = "It is delivered between two ticks, also while the run is paused.",
    .example = "muster send --to scout --performative request --subject ping --content '{\"text\": \"hi\"}'",
    .flags =
        (const flag_t[]){
            {"to", "NAME", "An agent, a group (team:red, role:scout, all) or environment"},
            {"performative", "P", "Such as request or inform"},
            {"subject", "S", "A concept; `muster ontology` lists them"},
            {"content", "JSON", "Its fields (default {})"},
            {"conversation", "ID", "Replies carry it too"},
            {"protocol", "NAME", "Such as fipa-request; replies carry it too"},
            {"reply-by", "TICK", "An answer is wanted before this tick"},
            FLAG_NAME,
            FLAG_JSON,
            {0},
        },
    .run = send_message,
};
