/* The program's side of common/fork_server.h. */
#pragma once

/* Call it before main(). It returns at once, unless the program was started as a fork server: then it returns only in
 * each forked agent. */
void fork_server_run(void);
