#pragma once

#include <muster/problem.h>
#include <stdarg.h>

void problem_vwrite(problem_t *self, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
