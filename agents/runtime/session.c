#include "agents/runtime/agent.h"
#include "agents/runtime/dealer.h"
#include "common/token.h"
#include "ontology/bind.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    agent_t *agent;
    dealer_t *dealer;
    wire_hello_t hello;
    buffer_t done;
    bool over;
} session_t;

static bool take_refusal(const frame_t *frame, problem_t *problem)
{
    arena_t arena = {0};
    const wire_refused_t *refused = bind_value(&arena, WIRE_REFUSED_TYPE, &frame->fields);
    bool fatal = refused->fatal;
    problem_write(problem, "the environment refused: %s", refused->reason);
    if (!fatal) {
        fprintf(stderr, "%s\n", problem->text);
    }
    arena_release(&arena);
    return !fatal;
}

/* Frames of other kinds are for later versions, and are passed over. */
static bool take_frame(session_t *self, const frame_t *frame, problem_t *problem)
{
    if (frame_is(frame, WIRE_TURN_TYPE)) {
        buffer_clear(&self->done);
        if (!agent_take_turn(self->agent, &frame->fields, &self->done, problem)) {
            return false;
        }
        dealer_send(self->dealer, buffer_bytes(&self->done));
    } else if (frame_is(frame, WIRE_WELCOME_TYPE)) {
        return agent_configure(self->agent, &frame->fields, problem);
    } else if (frame_is(frame, WIRE_IDENTIFY_TYPE)) {
        dealer_say(self->dealer, wire_hello_content(&self->hello));
    } else if (frame_is(frame, WIRE_REFUSED_TYPE)) {
        return take_refusal(frame, problem);
    } else if (frame_is(frame, WIRE_BYE_TYPE)) {
        self->over = true;
    }
    return true;
}

static bool converse(session_t *self, problem_t *problem)
{
    while (!self->over) {
        frame_t frame;
        dealer_result_t result = dealer_receive(self->dealer, -1, -1, &frame, problem);
        if (result == DEALER_FAILED || (result == DEALER_FRAME && !take_frame(self, &frame, problem))) {
            return false;
        }
    }
    return true;
}

int muster_main(const muster_role_t *role)
{
    const char *endpoint = getenv("MUSTER_ENDPOINT");
    const char *name = getenv("MUSTER_AGENT");
    if (!endpoint || !name) {
        fputs("This is a Muster agent. `muster run` or `muster join` starts it, with MUSTER_ENDPOINT and MUSTER_AGENT "
              "set.\n",
              stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that the log has what was printed before a crash */
    token_t own = token_new();
    const char *token = getenv("MUSTER_TOKEN");
    dealer_keys_t keys = {getenv("MUSTER_SERVER_KEY"), getenv("MUSTER_PUBLIC_KEY"), getenv("MUSTER_SECRET_KEY")};
    problem_t problem;
    session_t self = {.agent = agent_new(role),
                      .dealer = dealer_new(endpoint, &keys, &problem),
                      .hello = {PROTOCOL_VERSION, name, token ? token : own.text, getpid()}};
    bool ended_well = self.dealer && converse(&self, &problem);
    if (!ended_well) {
        fprintf(stderr, "%s: %s\n", name, problem.text);
    }
    dealer_destroy(&self.dealer);
    agent_destroy(&self.agent);
    buffer_release(&self.done);
    return ended_well ? 0 : 1;
}
