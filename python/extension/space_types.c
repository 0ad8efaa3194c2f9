/* Adds the spaces and the layer to the module. */
#include "space_parts.h"

bool space_add(PyObject *module)
{
    PyType_Spec *specs[] = {&space_grid_spec, &space_plane_spec, &space_network_spec};
    for (size_t kind = 0; kind < COUNT_OF(specs); kind++) {
        space_types[kind] = native_add_type(module, specs[kind]);
        if (!space_types[kind]) {
            return false;
        }
    }
    layer_type = native_add_type(module, &layer_spec);
    return layer_type != NULL;
}
