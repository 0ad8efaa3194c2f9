/* The program's side of common/nursery.h. */
#pragma once

/* To be called before main(). It returns at once unless the program was started as a nursery, and otherwise once in
 * each agent that it forks. */
void nursery_serve(void);
