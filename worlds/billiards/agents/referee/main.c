#include "agents/referee/referee.h"

int main(void)
{
    return muster_main(&referee_role);
}
