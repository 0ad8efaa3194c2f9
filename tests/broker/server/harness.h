/* What the directed tests of the server share: a fake deployment, driven as a user would drive a real one. */
#pragma once

#include "fake/deployment.h"
#include "support/literal.h"

#define ONE(name, keys) "agents: {" name ": {role: talker, " keys "}}"
#define BESIDE_A_CHATTY_ONE(name, keys) \
    "agents: {" name ": {role: talker, " keys "}, other: {role: talker, settings: {chatty: true}}}"

/* An unpaced run, which pauses at tick 0 unless `setup.ticks` is given. No process has started yet. */
deployment_t *launch(const char *scenario, link_setup_t setup, quirk_t quirk);

/* A paused run whose agents have all joined. */
deployment_t *start(const char *scenario, quirk_t quirk);

/* These fail the test if an hour passes on the fake clock. */
void take_step(deployment_t *run);
#define await(run, condition) \
    while (!(condition)) { \
        take_step(run); \
    }
void pass_time(deployment_t *run, double seconds);

/* Gives a command, such as "{command: status}", and waits for its reply. With ask(), a refusal fails the test. */
const control_reply_t *try_to_ask(deployment_t *run, const char *request);
const value_t *ask(deployment_t *run, const char *request);

/* `event` is the inside of an event's map, such as "kill: ann". */
const value_t *change(deployment_t *run, const char *event);
void step(deployment_t *run, int count);

/* Follows a dotted path into `muster status`, an agent's row of `muster ps`, or its memory. */
const value_t *status(deployment_t *run, const char *path);
const value_t *ps(deployment_t *run, const char *agent, const char *path);
const value_t *memory(deployment_t *run, const char *agent, const char *path);

/* As `kill -9`. They return once the successor has started, or has recovered. */
void kill_process(deployment_t *run, const char *name);
void kill_environment(deployment_t *run);

/* Lets slow agents go on at once, and ends the quirk. */
void end_quirk(deployment_t *run);

/* These wait for the end of the run. With the first two, it must not fail; with the last, it must. */
const link_summary_t *finish(deployment_t *run);
const link_summary_t *stop(deployment_t *run);
const char *failure(deployment_t *run);

/* Compares the digest of a run that has ended with that of a run in which nothing goes wrong. */
void assert_undisturbed(deployment_t *run, const char *scenario);

/* Each fault of a run that has ended as "KIND of AGENT at TICK: TEXT", a line for each. */
const char *faults(deployment_t *run);

static inline const char *notices(deployment_t *run)
{
    return buffer_text(&run->supervisor.notices);
}
