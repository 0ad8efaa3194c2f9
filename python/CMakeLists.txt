# The supervisor puts share/muster/python on its agents' PYTHONPATH. The build tree links to each source there.
set(place share/muster/python/muster)

# Older build trees have one link to the whole source folder, through which nothing must be written.
if(IS_SYMLINK ${PROJECT_BINARY_DIR}/${place} OR NOT MUSTER_PYTHON_PACKAGE)
  file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/${place})
endif()

# A study runs this one file in any Python that it starts, so it is here even where the package is not.
if(SKBUILD OR NOT MUSTER_PYTHON_PACKAGE)
  muster_install_file(${CMAKE_CURRENT_SOURCE_DIR}/muster/loaded.py ${place}/loaded.py)
endif()
if(NOT MUSTER_PYTHON_PACKAGE)
  return()
endif()

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.11 or later with its headers (on Debian, python3-dev). "
                      "-DPython_EXECUTABLE=PATH chooses a Python, and -DMUSTER_PYTHON_PACKAGE=OFF builds Muster for C alone.")
endif()

# muster.gym imports every module in its folder, so the link to one that has been deleted must go.
file(GLOB links ${PROJECT_BINARY_DIR}/${place}/gym/*.py)
foreach(link IN LISTS links)
  if(NOT EXISTS ${link})
    file(REMOVE ${link})
  endif()
endforeach()

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/muster muster/*.py muster/*.pyi muster/py.typed)
foreach(module IN LISTS modules)
  muster_python_file(${CMAKE_CURRENT_SOURCE_DIR}/muster/${module} ${module})
endforeach()

# One build serves every CPython from 3.11 on, since it uses only the limited API.
file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
add_library(python_extension MODULE ${sources})
target_compile_definitions(python_extension PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_compile_options(python_extension PRIVATE -fno-plt -Wno-pedantic # a type's slots hold functions as `void *`
                       -include ${CMAKE_CURRENT_SOURCE_DIR}/extension/limited_api.h)
target_link_libraries(python_extension PRIVATE libmuster Python::Module)
file(RELATIVE_PATH to_library /prefix/${MUSTER_PACKAGE_PLACE} /prefix/lib)
set_target_properties(python_extension PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${place} INSTALL_RPATH "$ORIGIN/${to_library}")
install(TARGETS python_extension LIBRARY DESTINATION ${MUSTER_PACKAGE_PLACE})
