/* The program's side of common/fork_server.h. */
#pragma once

/* To be called before main(). It returns at once unless the program was started as a nursery, and otherwise once in
 * each agent that it forks. */
void fork_server_run(void);
