#pragma once

#include "experiments/batch/progress_bar.h"
