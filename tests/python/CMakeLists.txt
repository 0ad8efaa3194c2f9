# A sanitized extension loads only into a program that has the sanitizers' runtime. tests/run.sh --sanitize runs pytest
# with this one, and puts it first on the PATH.
if(NOT MUSTER_SANITIZE OR NOT MUSTER_PYTHON_PACKAGE)
  return()
endif()

pkg_check_modules(SYSTEM_PYTHON REQUIRED IMPORTED_TARGET python3-embed)
add_executable(sanitized_python interpreter.c)
# The runtime looks for C++'s `throw` as the program starts, so muparser, which throws, cannot be loaded only later.
target_link_libraries(sanitized_python PRIVATE PkgConfig::SYSTEM_PYTHON -Wl,--no-as-needed PkgConfig::MUPARSER)
set_target_properties(sanitized_python PROPERTIES OUTPUT_NAME python3 RUNTIME_OUTPUT_DIRECTORY bin)
