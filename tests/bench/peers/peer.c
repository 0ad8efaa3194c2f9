/* PEER ticks|stream|ping ADDRESS MEMBERS SECONDS: the least that a transport needs for what Muster does. It
 * prints the members' pids once all have joined, and goes on until it is killed.
 *
 * `stream` and `ping` then print one figure. `ticks` runs as many as each line of its input says, and echoes the line.
 */
#include "wire.h"
#include <muster/toolkit/median.h>

#include <muster/clock.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { WINDOW = 1000, WINDOWS_IN_FLIGHT = 8, MAX_TRIPS = 1000000 };

static const double WARM_UP_SHARE = 0.2;

_Noreturn static void report(double figure)
{
    printf("%.9g\n", figure);
    fflush(stdout);
    for (;;) {
        pause();
    }
}

static void tick(wire_t *hub, size_t members)
{
    packet_t packet = {0};
    for (size_t i = 0; i < members; i++) {
        hub_send(hub, i, &packet);
    }
    for (size_t i = 0; i < members; i++) {
        hub_receive(hub, &packet);
    }
}

static void tick_as_told(wire_t *hub, size_t members)
{
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        for (long left = strtol(line, NULL, 10); left > 0; left--) {
            tick(hub, members);
        }
        fputs(line, stdout);
        fflush(stdout);
    }
}

_Noreturn static void echo(wire_t *wire, bool to_partner)
{
    for (packet_t packet;;) {
        member_receive(wire, &packet);
        member_send(wire, to_partner, &packet);
    }
}

/* Each window is acknowledged, so that no transport has to drop anything. */
_Noreturn static void pour(wire_t *wire)
{
    packet_t packet = {0};
    for (size_t windows = 0;; windows++) {
        if (windows >= WINDOWS_IN_FLIGHT) {
            member_receive(wire, &packet);
        }
        for (int i = 0; i < WINDOW; i++) {
            member_send(wire, true, &packet);
        }
    }
}

static void drain_window(wire_t *wire)
{
    packet_t packet;
    for (int i = 0; i < WINDOW; i++) {
        member_receive(wire, &packet);
    }
    member_send(wire, true, &packet);
}

static double messages_a_second(wire_t *wire, double seconds)
{
    for (double warm = clock_now() + WARM_UP_SHARE * seconds; clock_now() < warm;) {
        drain_window(wire);
    }
    double began = clock_now();
    double messages = 0;
    do {
        drain_window(wire);
        messages += WINDOW;
    } while (clock_now() - began < seconds);
    return messages / (clock_now() - began);
}

static double median_trip_us(wire_t *wire, double seconds)
{
    double *trips = calloc(MAX_TRIPS, sizeof *trips);
    require(trips, "allocate");
    size_t count = 0;
    packet_t packet = {0};
    for (double left = clock_now(), end = left + seconds; count < MAX_TRIPS && (count == 0 || left < end); count++) {
        member_send(wire, true, &packet);
        member_receive(wire, &packet);
        double back = clock_now();
        trips[count] = back - left;
        left = back;
    }
    double median = median_of(trips, count);
    free(trips);
    return median * 1e6;
}

_Noreturn static void be_member(const char *job, const char *address, size_t number, double seconds)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    bool streams = strcmp(job, "stream") == 0;
    wire_t *wire = member_open(address, number, !streams);
    packet_t packet = {0};
    member_send(wire, false, &packet);
    if (strcmp(job, "ticks") == 0) {
        echo(wire, false);
    }
    if (number == 1 && streams) {
        report(messages_a_second(wire, seconds));
    }
    if (number == 1) {
        echo(wire, true);
    }
    member_receive(wire, &packet);
    if (streams) {
        pour(wire);
    }
    report(median_trip_us(wire, seconds));
}

static void fork_members(const char *job, const char *address, size_t members, double seconds)
{
    for (size_t i = 0; i < members; i++) {
        pid_t pid = fork();
        require(pid >= 0, "fork a member");
        if (pid == 0) {
            be_member(job, address, i, seconds);
        }
        dprintf(STDOUT_FILENO, "%d ", (int)pid); /* or the next member would inherit it in a buffer */
    }
}

static void load_members(wire_t *hub, char **words, size_t members)
{
    for (size_t i = 0; i < members; i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i);
        char *own[] = {words[0], words[1], (char *)hub_address_for(hub, i), number, words[4], "member", NULL};
        pid_t pid = 0;
        require(posix_spawn(&pid, words[0], NULL, NULL, own, environ) == 0, "start a member");
        printf("%d ", (int)pid);
    }
}

static void gather(wire_t *hub, size_t members)
{
    packet_t hello;
    for (size_t i = 0; i < members; i++) {
        hub_receive(hub, &hello);
    }
    printf("\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    require(argc >= 5, "run without: ticks|stream|ping ADDRESS MEMBERS SECONDS");
    size_t count = strtoul(argv[3], NULL, 10);
    double seconds = strtod(argv[4], NULL);
    if (argc > 5) {
        be_member(argv[1], argv[2], count, seconds);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (members_are_forked) {
        fork_members(argv[1], argv[2], count, seconds);
    }
    wire_t *hub = hub_open(argv[2], count);
    if (!members_are_forked) {
        load_members(hub, argv, count);
    }
    gather(hub, count);
    if (strcmp(argv[1], "ticks") == 0) {
        tick_as_told(hub, count);
        return 0;
    }
    packet_t packet = {0};
    hub_send(hub, 0, &packet);
    for (;;) {
        hub_send(hub, 1 - hub_receive(hub, &packet), &packet);
    }
}
