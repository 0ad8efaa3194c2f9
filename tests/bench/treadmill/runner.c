/* The agent of the benchmarks. Unlike any proper role it reads the clock, to time its round trips. */
#include "concepts/parcel.h"
#include "packet.h"
#include <muster/toolkit/median.h>

#include <muster/agent.h>
#include <muster/clock.h>
#include <stdlib.h>

enum { TRIPS = 1000 };

typedef struct {
    double left;
    double trips[TRIPS];
    size_t count;
} stopwatch_t;

static void send_packet(muster_turn_t *turn, performative_t performative, const char *receiver)
{
    const runner_settings_t *own = turn->config->own_settings;
    packet_t packet = packet_numbered(turn->tick);
    parcel_t parcel = {packet.number, packet.at, packet.text};
    muster_send(turn, performative, receiver, NULL, own->built_in ? packet_content(&packet) : parcel_content(&parcel));
}

/* Reports the median of each thousand. */
static void note_trip(muster_turn_t *turn, stopwatch_t *watch)
{
    double now = clock_now();
    watch->trips[watch->count++] = now - watch->left;
    watch->left = now;
    if (watch->count == TRIPS) {
        muster_report(turn, "trip_us", median_of(watch->trips, TRIPS) * 1e6, REPORT_MODE_SET);
        watch->count = 0;
    }
}

static void take_packet(muster_turn_t *turn, const muster_message_t *message)
{
    (void)message;
    const runner_settings_t *own = turn->config->own_settings;
    if (own->exercise == EXERCISE_ECHO) {
        send_packet(turn, MUSTER_REQUEST, ENVIRONMENT_NAME);
    } else if (own->exercise == EXERCISE_PING) {
        note_trip(turn, turn->cache);
        send_packet(turn, MUSTER_REQUEST, own->partner);
    }
}

static void answer(muster_turn_t *turn, const muster_message_t *request)
{
    muster_reply(turn, request, MUSTER_INFORM, request->content);
}

static void start(muster_turn_t *turn)
{
    const runner_settings_t *own = turn->config->own_settings;
    if (own->exercise == EXERCISE_ECHO) {
        muster_subscribe(turn, PACKET_TYPE, 1);
    } else if (own->exercise == EXERCISE_PING) {
        send_packet(turn, MUSTER_REQUEST, own->partner);
    }
}

static void act(muster_turn_t *turn)
{
    const runner_settings_t *own = turn->config->own_settings;
    if (own->exercise == EXERCISE_POUR) {
        for (int64_t i = 0; i < own->burst; i++) {
            send_packet(turn, MUSTER_INFORM, own->partner);
        }
        muster_wake_at(turn, turn->tick + 1);
    }
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    (void)problem;
    const runner_settings_t *own = config->own_settings;
    return calloc(1, own->exercise == EXERCISE_PING ? sizeof(stopwatch_t) : 1);
}

static const muster_role_t runner_role = {
    .own_settings = RUNNER_SETTINGS_TYPE,
    .configure = configure,
    .release = free,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, PACKET_TYPE, take_packet},
                                           {MUSTER_INFORM, PARCEL_TYPE, take_packet},
                                           {MUSTER_REQUEST, PARCEL_TYPE, answer},
                                           {0}},
    .act = act,
};

MUSTER_ROLE(runner_role);
