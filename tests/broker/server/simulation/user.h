/* Gives a deployment random commands, several at a time, and keeps each with its reply. */
#pragma once

#include "../fake/deployment.h"

/* The user also names this agent, which may be born at any time or never. */
#define USER_NEWBORN "crowd-4"

enum { USER_MAX_COMMANDS = 24, USER_MAX_NAMES = 32 };

typedef struct {
    const control_request_t *request;
    const control_reply_t *reply; /* NULL if the run ended first */
    double asked_at;
    int64_t seen_tick; /* the latest that any reply had shown before it was asked */
} command_t;

typedef struct {
    deployment_t *deployment;
    arena_t *arena;
    double rate; /* for each step */
    size_t left;
    const char *names[USER_MAX_NAMES]; /* of the agents that it has heard of */
    size_t name_count;

    command_t commands[USER_MAX_COMMANDS];
    size_t command_count;
    command_t *pending[DEPLOYMENT_CLIENT_COUNT];
    int64_t seen_tick;
    bool has_paused; /* and has not asked the run to go on since */
    int64_t paused_at;
} user_t;

user_t user_new(deployment_t *deployment, arena_t *arena, const plan_t *plan);

/* Call it after each step of the deployment. False if a paused run has moved, or a command has waited for too long. */
bool user_step(user_t *self, problem_t *problem);

/* The tick that its reply shows, or -1. */
int64_t command_reply_tick(const command_t *self);
