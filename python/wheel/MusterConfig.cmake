# pip puts this in share/cmake/Muster, beside the bin folder that has the command. The real file is within the package.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../../../bin/muster" --prefix
                OUTPUT_VARIABLE Muster_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)
include("${Muster_PREFIX}/lib/cmake/Muster/MusterConfig.cmake")
# Only pip's script knows the Python in which models are to run.
get_filename_component(_muster_script "${CMAKE_CURRENT_LIST_DIR}/../../../bin/muster" ABSOLUTE)
set_target_properties(Muster::muster PROPERTIES IMPORTED_LOCATION "${_muster_script}")
