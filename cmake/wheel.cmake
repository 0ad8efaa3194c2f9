# What a wheel has beyond an ordinary install. pyproject.toml makes site-packages/muster the prefix, so the package's
# modules lie beside bin/, lib/ and share/.
set(sources ${PROJECT_SOURCE_DIR}/python/wheel)

install(FILES ${sources}/_muster_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
install(FILES ${sources}/forward.py DESTINATION share/muster/python/muster RENAME __init__.py)

# CMake looks beside the folder in which pip puts the command.
install(FILES ${sources}/MusterConfig.cmake ${PROJECT_BINARY_DIR}/lib/cmake/Muster/MusterConfigVersion.cmake
        DESTINATION ${SKBUILD_DATA_DIR}/share/cmake/Muster)

# A wheel holds no links. So the library lies under its soname, and a linker script does for -lmuster.
set_target_properties(libmuster PROPERTIES VERSION 0)
install(TARGETS libmuster LIBRARY DESTINATION lib NAMELINK_SKIP)
file(WRITE ${PROJECT_BINARY_DIR}/linker-script "INPUT(libmuster.so.0)\n")
install(FILES ${PROJECT_BINARY_DIR}/linker-script DESTINATION lib RENAME libmuster.so)

if(NOT EXISTS ${MUSTER_THREE_JS})
  message(FATAL_ERROR "The viewer needs three.js (on Debian, libjs-three) at ${MUSTER_THREE_JS}. "
                      "The option MUSTER_THREE_JS names another place.")
endif()
get_filename_component(three_js ${MUSTER_THREE_JS} REALPATH)
install(FILES ${three_js} DESTINATION share/muster/viewer RENAME three.js)
