/* The system's Python, as a program with the sanitizers' runtime. */
#include <Python.h>
#include <sanitizer/lsan_interface.h>

/* Python leaves much unfreed when it exits. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void)
{
    return 1;
}

int main(int argc, char **argv)
{
    return Py_BytesMain(argc, argv);
}
