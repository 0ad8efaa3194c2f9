# Nothing is built. This ships the model, and its study as `muster study crossing`.
if(MUSTER_PYTHON_PACKAGE)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
  foreach(module IN LISTS modules)
    muster_install_file(${CMAKE_CURRENT_SOURCE_DIR}/${module} share/muster/crossing/${module})
  endforeach()
  muster_install_file(${CMAKE_CURRENT_SOURCE_DIR}/study.yaml share/muster/studies/crossing.yaml)
endif()
