#include "agents/referee/referee.h"

int main(void)
{
    return muster_main(&gbots_referee_role);
}
