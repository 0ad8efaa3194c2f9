#include "role.h"

int main(void)
{
    return muster_main(&role);
}
