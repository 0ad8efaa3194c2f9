muster_library(sandbox_parts layout.c relay.c software.c)
target_link_libraries(sandbox_parts PUBLIC cli PkgConfig::ZMQ)

muster_program(sandbox sandbox main.c)
target_link_libraries(sandbox PRIVATE sandbox_parts common_stored)

muster_program(sandbox_init sandbox-init init.c filter.c)
target_link_libraries(sandbox_init PRIVATE sandbox_parts)
target_link_options(sandbox_init PRIVATE LINKER:--as-needed)
