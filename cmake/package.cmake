# The Debian package: `cpack` in the build folder. dpkg-shlibdeps finds the libraries that it depends on.
install(FILES LICENSE DESTINATION share/doc/muster RENAME copyright)

# Under /usr, Debian's Python finds the package here.
if(MUSTER_PYTHON_PACKAGE)
  file(CREATE_LINK ../../../share/muster/python/muster ${PROJECT_BINARY_DIR}/python-link SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/python-link DESTINATION lib/python3/dist-packages RENAME muster)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Muster developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "multi-agent platform with real processes and repeatable runs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Agents are separate processes that exchange typed messages over ZeroMQ.
One seed gives one run, bit for bit, even after kill -9. The package holds the
command, five worlds, two examples, the viewer, and the libraries for C and Python.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libjs-three)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap (>= 0.8), python3 (>= 3.11), python3-pandas")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc, make, pkg-config, python3-msgpack, python3-pytest, python3-zmq, slurm-client")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
