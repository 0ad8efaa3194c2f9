#pragma once

#include "experiments/batch/pool.h"
