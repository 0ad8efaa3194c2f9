/* A file of weights. Its checksum is mended first, so that mutated networks are run too. */
#include "harness.h"

#include "common/ballistics/ballistics.h"
#include "common/gravity/networks.h"
#include "common/gravity/scale.h"
#include "tests/standard_layout.h"

#include <xxhash.h>

static void use(const networks_t *networks, double drag)
{
    gravity_t field = standard_layout();
    field.drag = drag;
    ballistics_t neural = {BALLISTICS_NEURAL, &field, networks};
    shot_request_t request = {{{0, 0}, {1, 2}, 0.3}, 16, {{5, 3}, {-2, 4}, 0.7}, .target_falls = true};
    aim_t aim;
    fuzz_require(!ballistics_aim(&neural, &request, &aim) || (isfinite(aim.angle) && aim.speed <= request.max_speed),
                 &(problem_t){"the throw cannot be made"});
    fuzz_require(isfinite(vec2_length(ballistics_predict(&neural, &request.target, 2))),
                 &(problem_t){"the prediction is not finite"});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer_t saved = {0}, again = {0};
    buffer_append(&saved, data, size);
    uint32_t checksum = size >= 4 ? XXH32(data, size - 4, 0) : 0;
    for (size_t i = 0; size >= 4 && i < 4; i++) {
        saved.data[size - 4 + i] = (char)(checksum >> (8 * i));
    }
    networks_t networks;
    if (networks_read(&networks, buffer_bytes(&saved), &(problem_t){0})) {
        use(&networks, 0);
        use(&networks, SCALE_MAX_DRAG);
        networks_write(&networks, &again);
        fuzz_require(bytes_equal(buffer_bytes(&saved), buffer_bytes(&again)),
                     &(problem_t){"the weights are written back differently"});
        networks_release(&networks);
    }
    buffer_release(&saved);
    buffer_release(&again);
    return 0;
}
