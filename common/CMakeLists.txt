muster_library(common address.c alloc.c arena.c buffer.c difference.c encoding.c file.c file_load.c install.c maths.c names.c parallel.c problem.c
               progress.c random.c suggestion.c text.c token.c value.c value_checks.c value_order.c version.c yaml.c yaml_text.c yaml_value.c)
target_link_libraries(common PUBLIC m PRIVATE pthread ${CMAKE_DL_LIBS} PkgConfig::SLEEF PkgConfig::YAML ${UNISTRING})
muster_library(common_stored path_bases.c seal.c)
target_link_libraries(common_stored PUBLIC common PRIVATE PkgConfig::SODIUM)
