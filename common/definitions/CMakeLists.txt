muster_library(common_definitions formula.c sheet.c)
target_link_libraries(common_definitions PUBLIC common PRIVATE PkgConfig::MUPARSER)
