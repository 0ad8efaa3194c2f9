#pragma once

#include "common/gravity/field.h"

/* The four planets of the shipped G-Bots scenario. */
static inline gravity_t standard_layout(void)
{
    return (gravity_t){
        .planet_count = 4,
        .planets = {{{-5, 13}, 130, 4.5}, {{-15, -5}, 290, 6}, {{7, -13}, 175, 5}, {{16, 8}, 320, 6.5}},
    };
}
