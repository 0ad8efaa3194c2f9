cmake_minimum_required(VERSION 3.18)
project(muster VERSION 0.2.0 LANGUAGES C)

option(MUSTER_PYTHON_PACKAGE "Build the Python package, whose extension needs Python's headers" ON)
option(MUSTER_TESTS "Build the unit tests" OFF)
option(MUSTER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MUSTER_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the same objects go into programs and shared libraries
set(CMAKE_C_VISIBILITY_PRESET hidden) # see include/muster/export.h
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-add, or a char whose sign is the architecture's, would make a run's digest depend on the processor.
add_compile_options(-ffp-contract=off -fsigned-char)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wno-overlength-strings -Wno-missing-field-initializers)
add_compile_options(-fno-semantic-interposition)
add_compile_definitions(_GNU_SOURCE MUSTER_VERSION="${PROJECT_VERSION}")
add_link_options(LINKER:--as-needed)
if(MUSTER_WERROR)
  add_compile_options(-Werror)
endif()
if(MUSTER_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(ZMQ REQUIRED IMPORTED_TARGET libzmq)
pkg_check_modules(CZMQ REQUIRED IMPORTED_TARGET libczmq)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET lapacke)
find_library(UNISTRING unistring REQUIRED) # it has no pkg-config file

# Debian 13's msgpack-c.pc gives the relative folder "include", which CMake refuses. The headers are in the usual place.
list(FILTER MSGPACK_INCLUDE_DIRS INCLUDE REGEX ^/)
set_target_properties(PkgConfig::MSGPACK PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${MSGPACK_INCLUDE_DIRS}")

include(cmake/muster.cmake)

foreach(folder IN ITEMS common ontology toolkit broker agents environment python viewer launch experiments)
  add_subdirectory(${folder})
endforeach()
include(cmake/library.cmake)

if(MUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/worlds.cmake)
include(cmake/manual.cmake)

if(SKBUILD)
  include(cmake/wheel.cmake)
else()
  include(cmake/package.cmake)
endif()
