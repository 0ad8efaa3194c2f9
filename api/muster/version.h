#pragma once

/* That of the library which the program has loaded, such as "0.1.0". */
const char *muster_version(void);
