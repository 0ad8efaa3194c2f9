#include "launch/cli/client.h"

#include "agents/runtime/dealer.h"
#include "broker/link/folder.h"
#include "common/clock.h"
#include "common/token.h"
#include "concepts/wire.h"
#include "ontology/bind.h"

enum { LOOK_MS = 50, SILENCE_SECONDS = 60 };

static int take_reply(call_t *call, const frame_t *frame, value_t *result)
{
    value_t fields = value_clone(call->arena, &frame->fields);
    const control_reply_t *reply = bind_value(call->arena, CONTROL_REPLY_TYPE, &fields);
    *result = reply->result;
    return reply->error ? call_fail(call, reply->bad_input ? EXIT_BAD_INPUT : EXIT_FAILED, "%s", reply->error)
                        : EXIT_DONE;
}

static int converse(call_t *call, const deployment_t *deployment, dealer_t *dealer, const control_request_t *request,
                    value_t *result)
{
    double give_up_at = clock_now() + SILENCE_SECONDS;
    for (bool running = true;;) {
        frame_t frame;
        dealer_result_t got = dealer_receive(dealer, LOOK_MS, -1, &frame, call->problem);
        if (got == DEALER_FAILED) {
            return EXIT_FAILED;
        }
        if (got == DEALER_FRAME && frame_is(&frame, CONTROL_REPLY_TYPE)) {
            return take_reply(call, &frame, result);
        }
        if (got == DEALER_FRAME && frame_is(&frame, WIRE_IDENTIFY_TYPE)) {
            dealer_say(dealer, control_request_content(request));
            give_up_at = HUGE_VAL; /* a step may take any time */
        } else if (!running) {     /* it had ended before this last wait, so no reply is on its way */
            *result = (value_t){0};
            return request->command == CONTROL_COMMAND_STOP
                       ? EXIT_DONE
                       : call_fail(call, EXIT_FAILED, "the deployment \"%s\" has ended", deployment->name);
        } else if (clock_now() > give_up_at) {
            return call_fail(call, EXIT_FAILED, "the deployment \"%s\" does not answer", deployment->name);
        }
        running = deployment_is_running(deployment);
    }
}

int client_ask_of(call_t *call, const deployment_t *deployment, control_request_t request, value_t *result)
{
    token_t id = token_new();
    request.protocol = PROTOCOL_VERSION;
    request.id = id.text;
    request.count = request.count ? request.count : 1;
    dealer_t *dealer =
        dealer_new(folder_endpoint(call->arena, deployment->folder, FOLDER_CONTROL), NULL, call->problem);
    int status = dealer ? converse(call, deployment, dealer, &request, result) : EXIT_FAILED;
    dealer_destroy(&dealer);
    return status;
}

int client_ask(call_t *call, control_request_t request, value_t *result)
{
    deployment_t deployment;
    int status = deployment_find(call, false, &deployment);
    return status == EXIT_DONE ? client_ask_of(call, &deployment, request, result) : status;
}
