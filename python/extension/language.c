#include "language.h"

bool language_fill_options(PyObject *language, muster_engine_options_t *options)
{
    (void)language, (void)options;
    return true;
}

PyObject *language_raise(PyObject *language, const problem_t *problem)
{
    (void)language;
    return native_raise(problem);
}
