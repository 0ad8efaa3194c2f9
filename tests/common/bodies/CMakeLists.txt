find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

muster_unit_test(space common_bodies)
muster_unit_test(contact common_bodies ${CHIPMUNK_LIBRARY})
