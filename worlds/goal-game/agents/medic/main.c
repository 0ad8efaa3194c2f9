#include "agents/medic/medic.h"

int main(void)
{
    return muster_main(&medic_role);
}
