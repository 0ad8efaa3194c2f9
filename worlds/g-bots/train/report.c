#include "report.h"

static const char *const method_names[JUDGE_METHODS] = {
    [BALLISTICS_STRAIGHT] = "straight", [BALLISTICS_SIMULATE] = "simulate", [BALLISTICS_NEURAL] = "neural"};

void report_table(buffer_t *out, const verdict_t *verdict)
{
    buffer_format(out, "%zu targets on another planet, and as many flights, on %d held-out layouts\n\n", verdict->cases,
                  JUDGE_LAYOUTS);
    buffer_add(out, "AIM        THROWS     HITS   PER DECISION   ERROR AT 1 S   PER PREDICTION\n");
    for (size_t i = 0; i < JUDGE_METHODS; i++) {
        const marks_t *marks = &verdict->methods[i];
        buffer_format(out, "%-8s %7.1f%% %7.1f%% %11.2f us %12.3f m %13.2f us\n", method_names[i],
                      100 * marks->throw_rate, 100 * marks->hit_rate, marks->decision_us, marks->error,
                      marks->prediction_us);
    }
    buffer_format(out, "%-41s %12.3f m\n", "constant acceleration", verdict->constant_acceleration_error);
}

static value_t marks_value(arena_t *arena, const marks_t *marks)
{
    value_t map = value_with(arena, (value_t){0}, "throw_rate", value_real(marks->throw_rate));
    map = value_with(arena, map, "hit_rate", value_real(marks->hit_rate));
    map = value_with(arena, map, "decision_us", value_real(marks->decision_us));
    map = value_with(arena, map, "error", value_real(marks->error));
    return value_with(arena, map, "prediction_us", value_real(marks->prediction_us));
}

value_t report_value(arena_t *arena, value_t map, const verdict_t *verdict)
{
    value_t methods = {0};
    for (size_t i = 0; i < JUDGE_METHODS; i++) {
        methods = value_with(arena, methods, method_names[i], marks_value(arena, &verdict->methods[i]));
    }
    map = value_with(arena, map, "layouts", value_int(JUDGE_LAYOUTS));
    map = value_with(arena, map, "cases", value_int((int64_t)verdict->cases));
    map = value_with(arena, map, "methods", methods);
    return value_with(arena, map, "constant_acceleration_error", value_real(verdict->constant_acceleration_error));
}
