#include "agents/walker/walker.h"

int main(void)
{
    return muster_main(&walker_role);
}
