# The supervisor puts share/muster/python on its agents' PYTHONPATH. The build tree links to each source there.
set(place share/muster/python/muster)
if(IS_SYMLINK ${PROJECT_BINARY_DIR}/${place})
  file(REMOVE ${PROJECT_BINARY_DIR}/${place})
endif()
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/muster muster/*.py muster/*.pyi muster/py.typed)
foreach(module IN LISTS modules)
  muster_install_file(${CMAKE_CURRENT_SOURCE_DIR}/muster/${module} ${place}/${module})
endforeach()

# One build serves every CPython from 3.11 on, since it uses only the limited API.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
add_library(python_extension MODULE ${sources})
target_compile_definitions(python_extension PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_compile_options(python_extension PRIVATE -Wno-pedantic) # a type's slots hold functions as `void *`
target_link_libraries(python_extension PRIVATE libmuster Python::Module)
set_target_properties(python_extension PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${place} INSTALL_RPATH "$ORIGIN/../../../../lib")
install(TARGETS python_extension LIBRARY DESTINATION ${place})
