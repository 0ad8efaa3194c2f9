/* Asks a running deployment something, through its control socket. */
#pragma once

#include "concepts/control.h"
#include "launch/cli/deployment.h"

/* Fills in the request's protocol and id, and waits for the reply, through any restart of the environment. The result
 * lies in the call's arena. Both return an exit status. */
int client_ask_of(call_t *call, const deployment_t *deployment, control_request_t request, value_t *result);

/* The same, of the deployment that the call picks. */
int client_ask(call_t *call, control_request_t request, value_t *result);
