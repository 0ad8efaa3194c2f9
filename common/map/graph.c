#include "common/map/graph.h"
