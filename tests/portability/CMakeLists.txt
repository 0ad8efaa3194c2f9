# run.sh builds it against each install. This gives it this project's warnings, and the linters its compile command.
add_library(portability_functions OBJECT functions.c)
target_link_libraries(portability_functions PRIVATE agent_runtime)
