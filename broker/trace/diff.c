#include "broker/trace/diff.h"

#include "broker/trace/block.h"
#include "broker/trace/recorded_call.h"
#include "broker/trace/setting_gaps.h"
#include "broker/trace/tick_gaps.h"

#include <inttypes.h>

typedef struct {
    arena_t *arena;
    trace_t *const *traces;
    side_t sides[2];
    const trace_record_t *records[2];
    settings_t settings[2];
    metric_gaps_t gaps;
    arena_t tick_arena;
    dated_parting_t cause; /* a setting or a command */
    dated_parting_t effect;
    diff_t *out;
} differ_t;

static bool read_tick(differ_t *self, size_t side, int64_t tick, problem_t *problem)
{
    trace_result_t result = trace_next(self->traces[side], &self->records[side], problem);
    return result != TRACE_CORRUPT && ((result == TRACE_TICK && self->records[side]->tick == tick) ||
                                       problem_set(problem, "%s: the trace is corrupt: it lacks tick %" PRId64,
                                                   trace_facts(self->traces[side])->path, tick));
}

/* Reads on to the first shared tick, and keeps the settings as that begins. */
static bool catch_up(differ_t *self, size_t side, problem_t *problem)
{
    settings_t *settings = &self->settings[side];
    if (!settings_open(settings, self->traces[side], problem)) {
        return false;
    }
    trace_seek(self->traces[side], 0);
    for (int64_t tick = trace_facts(self->traces[side])->opening->first_tick; read_tick(self, side, tick, problem);
         tick++) {
        const trace_record_t *record = self->records[side];
        for (size_t i = 0; i < record->changes.count; i++) {
            if (record->changes.items[i].event.has_set) {
                settings_change(settings, &record->changes.items[i].event.set);
            }
        }
        if (tick == self->out->first_tick) {
            return true;
        }
        settings_pass_tick(settings, tick);
    }
    return false;
}

static dated_parting_t keep(differ_t *self, int64_t tick, parting_t parting)
{
    if (parting.kind) {
        parting.text = arena_string(self->arena, parting.text);
        parting.agent = parting.agent ? arena_string(self->arena, parting.agent) : NULL;
        parting.values[0] = value_clone(self->arena, &parting.values[0]);
        parting.values[1] = value_clone(self->arena, &parting.values[1]);
    }
    return (dated_parting_t){tick, parting};
}

static parting_t compare_digests(differ_t *self, int64_t first, int64_t second)
{
    return self->out->compares_digests && first != second
               ? parting_of_digests(&self->tick_arena, self->sides, (uint64_t)first, (uint64_t)second)
               : (parting_t){0};
}

static parting_t compare_beginnings(differ_t *self)
{
    parting_t parting = compare_digests(self, self->records[0]->digest, self->records[1]->digest);
    if (parting.kind) {
        parting.text = arena_format(&self->tick_arena, "they have parted before this tick, since %s", parting.text);
    }
    return parting;
}

static bool compare_tick(differ_t *self, int64_t tick, problem_t *problem)
{
    const trace_record_t *const *records = self->records;
    const settings_t *settings = self->settings;
    tick_pair_t pair = {&self->tick_arena, self->sides, {records[0], records[1]}, tick == self->out->first_tick};
    for (size_t side = 0; side < 2; side++) {
        bool begins_here = trace_facts(self->traces[side])->opening->first_tick == tick;
        pair.first_round =
            begins_here && settings[side].round > pair.first_round ? settings[side].round : pair.first_round;
    }
    tick_gap_t play = {pair.is_first ? compare_beginnings(self) : (parting_t){0}, -1};
    if (!play.parting.kind && !tick_gap_in_play(&pair, &play, problem)) {
        return false;
    }
    if (!self->cause.parting.kind) {
        tick_gap_t command = tick_gap_in_commands(&pair);
        self->cause =
            !play.parting.kind || command.round <= play.round ? keep(self, tick, command.parting) : self->cause;
    }
    if (!play.parting.kind && records[0]->has_next_digest && records[1]->has_next_digest) {
        play.parting = compare_digests(self, records[0]->next_digest, records[1]->next_digest);
        play.parting.text =
            play.parting.kind
                ? arena_format(&self->tick_arena, "the world's state differs after its step: %s", play.parting.text)
                : NULL;
    }
    self->effect = keep(self, tick, play.parting);
    return true;
}

static bool compare_metrics(differ_t *self, int64_t tick, problem_t *problem)
{
    bool is_last = tick == self->out->last_tick;
    if (!is_last && bytes_equal(self->records[0]->metrics, self->records[1]->metrics)) {
        return true;
    }
    value_t both[2];
    for (size_t side = 0; side < 2; side++) {
        if (!trace_decode(self->traces[side], &self->tick_arena, self->records[side]->metrics, &both[side], problem)) {
            return false;
        }
    }
    metric_gaps_add(&self->gaps, tick, both, is_last);
    if (self->gaps.count > 0 && !self->effect.parting.kind) { /* where the digests cannot be compared */
        self->effect = (dated_parting_t){tick, {"state", "the metrics differ as this tick begins"}};
    }
    return true;
}

static bool compare_all(differ_t *self, problem_t *problem)
{
    const diff_t *out = self->out;
    if (!catch_up(self, 0, problem) || !catch_up(self, 1, problem)) {
        return false;
    }
    self->cause = keep(self, out->first_tick, settings_compare(&self->tick_arena, self->sides, self->settings));
    for (int64_t tick = out->first_tick; tick <= out->last_tick; tick++) {
        arena_reset(&self->tick_arena);
        bool is_read =
            tick == out->first_tick || (read_tick(self, 0, tick, problem) && read_tick(self, 1, tick, problem));
        if (!is_read || (!self->effect.parting.kind && !compare_tick(self, tick, problem)) ||
            !compare_metrics(self, tick, problem)) {
            return false;
        }
    }
    return true;
}

bool diff_traces(arena_t *arena, trace_t *const traces[2], const char *const labels[2], diff_t *out, problem_t *problem)
{
    const trace_facts_t *a = trace_facts(traces[0]);
    const trace_facts_t *b = trace_facts(traces[1]);
    int64_t firsts[] = {a->opening->first_tick, b->opening->first_tick};
    *out = (diff_t){firsts[0] > firsts[1] ? firsts[0] : firsts[1],
                    a->last_tick < b->last_tick ? a->last_tick : b->last_tick,
                    (a->version >= TRACE_FIRST_WITH_TODAYS_DIGEST) == (b->version >= TRACE_FIRST_WITH_TODAYS_DIGEST)};
    if (out->first_tick > out->last_tick) {
        return problem_set(problem, "%s and %s share no tick: one ends before tick %" PRId64 ", where the other begins",
                           a->path, b->path, out->first_tick);
    }
    differ_t self = {arena,
                     traces,
                     {{traces[0], labels[0]}, {traces[1], labels[1]}},
                     .gaps = {arena, a->version != b->version},
                     .out = out};
    bool is_done = compare_all(&self, problem);
    if (is_done) {
        recorded_call_name(arena, traces, self.sides, &self.effect.parting);
        out->first = self.cause.parting.kind ? self.cause : self.effect;
        out->effect = self.cause.parting.kind ? self.effect : out->effect;
        out->gaps = arena_extend(arena, self.gaps.items, self.gaps.count, sizeof *out->gaps);
        out->gap_count = self.gaps.count;
        out->has_more_gaps = self.gaps.has_more;
    }
    metric_gaps_release(&self.gaps);
    settings_release(&self.settings[0]);
    settings_release(&self.settings[1]);
    arena_release(&self.tick_arena);
    return is_done;
}
