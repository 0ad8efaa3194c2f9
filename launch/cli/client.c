#include "launch/cli/client.h"

#include "broker/link/folder.h"
#include "common/token.h"
#include "concepts/wire.h"
#include "launch/cli/present.h"

#include <muster/bind.h>
#include <muster/clock.h>
#include <string.h>

enum { POLL_MS = 50, SILENCE_SECONDS = 60 };

bool client_open(client_t *self, call_t *call, const deployment_t *deployment)
{
    const char *endpoint = folder_endpoint(call->arena, deployment->folder, FOLDER_CONTROL);
    *self = (client_t){*deployment, dealer_new(endpoint, NULL, call->problem), false};
    return self->dealer != NULL;
}

void client_close(client_t *self)
{
    dealer_destroy(&self->dealer);
}

static int take_reply(call_t *call, const frame_t *frame, value_t *result)
{
    value_t fields = value_clone(call->arena, &frame->fields);
    const control_reply_t *reply = bind_value(call->arena, CONTROL_REPLY_TYPE, &fields);
    *result = reply->result;
    return reply->error ? call_fail(call, reply->bad_input ? EXIT_BAD_INPUT : EXIT_FAILED, "%s", reply->error)
                        : EXIT_DONE;
}

/* A reply without an id refuses a request that could not be read at all. */
static bool is_reply_to(const frame_t *frame, const char *id)
{
    const char *answered = value_text_or(value_get(&frame->fields, "id"), "");
    return frame_is(frame, CONTROL_REPLY_TYPE) && (!answered[0] || strcmp(answered, id) == 0);
}

int client_request(client_t *self, call_t *call, control_request_t request, double seconds, value_t *result)
{
    token_t id = token_new();
    request.protocol = PROTOCOL_VERSION;
    request.id = id.text;
    request.count = request.count ? request.count : 1;
    if (self->connected) {
        dealer_say(self->dealer, control_request_content(&request));
    }
    double began_at = clock_now();
    for (bool running = true;; running = deployment_is_running(&self->deployment)) {
        frame_t frame;
        dealer_result_t got = dealer_receive(self->dealer, POLL_MS, -1, &frame, call->problem);
        if (got == DEALER_FAILED) {
            return EXIT_FAILED;
        }
        if (got == DEALER_FRAME && is_reply_to(&frame, id.text)) {
            return take_reply(call, &frame, result);
        }
        if (got == DEALER_FRAME && frame_is(&frame, WIRE_IDENTIFY_TYPE)) {
            self->connected = true;
            dealer_say(self->dealer, control_request_content(&request));
        } else if (!running || (got == DEALER_FRAME && frame_is(&frame, WIRE_BYE_TYPE))) {
            /* The run ended before this wait, or has sent its last replies, so no reply will come. */
            *result = (value_t){0};
            return request.command == CONTROL_COMMAND_STOP
                       ? EXIT_DONE
                       : call_fail(call, EXIT_FAILED, "the deployment \"%s\" has ended", self->deployment.name);
        } else if (clock_now() - began_at > (self->connected ? seconds : fmin(seconds, SILENCE_SECONDS))) {
            return call_fail(call, EXIT_FAILED, "the deployment \"%s\" does not answer; is it suspended?",
                             self->deployment.name);
        }
    }
}

int client_ask_of(call_t *call, const deployment_t *deployment, control_request_t request, value_t *result)
{
    client_t client;
    int status =
        client_open(&client, call, deployment) ? client_request(&client, call, request, HUGE_VAL, result) : EXIT_FAILED;
    client_close(&client);
    return status;
}

int client_ask(call_t *call, control_request_t request, value_t *result)
{
    deployment_t deployment;
    int status = deployment_find(call, false, &deployment);
    return status == EXIT_DONE ? client_ask_of(call, &deployment, request, result) : status;
}

int client_present(call_t *call, control_request_t request, void (*readable)(buffer_t *out, const value_t *value))
{
    value_t result;
    int status = client_ask(call, request, &result);
    return status == EXIT_DONE ? present_result(call, &result, readable) : status;
}
