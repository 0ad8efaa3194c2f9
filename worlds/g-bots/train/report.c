#include "train/report.h"

static const char *const method_names[EVALUATION_METHODS] = {
    [BALLISTICS_STRAIGHT] = "straight", [BALLISTICS_SIMULATE] = "simulate", [BALLISTICS_NEURAL] = "neural"};

void report_table(buffer_t *out, const evaluation_t *evaluation)
{
    buffer_format(out, "%zu targets on another planet, and as many flights, on %d held-out layouts\n\n",
                  evaluation->cases, EVALUATION_LAYOUTS);
    buffer_add(out, "AIM        THROWS     HITS   PER DECISION   ERROR AT 1 S   PER PREDICTION\n");
    for (size_t i = 0; i < EVALUATION_METHODS; i++) {
        const scores_t *scores = &evaluation->methods[i];
        buffer_format(out, "%-8s %7.1f%% %7.1f%% %11.2f us %12.3f m %13.2f us\n", method_names[i],
                      100 * scores->throw_rate, 100 * scores->hit_rate, scores->decision_us, scores->error,
                      scores->prediction_us);
    }
    buffer_format(out, "%-41s %12.3f m\n", "constant acceleration", evaluation->constant_acceleration_error);
}

static value_t scores_value(arena_t *arena, const scores_t *scores)
{
    value_t map = value_with(arena, (value_t){0}, "throw_rate", value_real(scores->throw_rate));
    map = value_with(arena, map, "hit_rate", value_real(scores->hit_rate));
    map = value_with(arena, map, "decision_us", value_real(scores->decision_us));
    map = value_with(arena, map, "error", value_real(scores->error));
    return value_with(arena, map, "prediction_us", value_real(scores->prediction_us));
}

value_t report_value(arena_t *arena, value_t map, const evaluation_t *evaluation)
{
    value_t methods = {0};
    for (size_t i = 0; i < EVALUATION_METHODS; i++) {
        methods = value_with(arena, methods, method_names[i], scores_value(arena, &evaluation->methods[i]));
    }
    map = value_with(arena, map, "layouts", value_int(EVALUATION_LAYOUTS));
    map = value_with(arena, map, "cases", value_int((int64_t)evaluation->cases));
    map = value_with(arena, map, "methods", methods);
    return value_with(arena, map, "constant_acceleration_error", value_real(evaluation->constant_acceleration_error));
}
