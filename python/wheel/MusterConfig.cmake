# pip puts this in share/cmake/Muster, beside the bin folder that has the command. The real file is within the package.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../../../bin/muster" --prefix
                OUTPUT_VARIABLE Muster_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)
include("${Muster_PREFIX}/lib/cmake/Muster/MusterConfig.cmake")
