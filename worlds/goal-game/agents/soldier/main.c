#include "agents/soldier/soldier.h"

int main(void)
{
    return muster_main(&soldier_role);
}
