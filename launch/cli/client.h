/* Asks a running deployment something, through its control socket. */
#pragma once

#include "agents/dealer.h"
#include "concepts/control.h"
#include "launch/cli/deployment.h"

typedef struct {
    deployment_t deployment;
    dealer_t *dealer;
    bool connected;
} client_t;

bool client_open(client_t *self, call_t *call, const deployment_t *deployment);
void client_close(client_t *self);

/* Fills in the request's protocol and id, and waits for the reply, through any restart of the environment, for up to
 * `seconds`. The result lies in the call's arena. This and those below return an exit status. */
int client_request(client_t *self, call_t *call, control_request_t request, double seconds, value_t *result);

/* One request, which may take any time. */
int client_ask_of(call_t *call, const deployment_t *deployment, control_request_t request, value_t *result);

/* The same, to the deployment that --name picks, or the only one. */
int client_ask(call_t *call, control_request_t request, value_t *result);

/* client_ask(), and then present_result(). */
int client_present(call_t *call, control_request_t request, void (*readable)(buffer_t *out, const value_t *value));
