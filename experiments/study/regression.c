#include "experiments/study/regression.h"

#include "experiments/study/student.h"

#include <lapacke.h>
#include <math.h>
#include <muster/alloc.h>
#include <string.h>

/* Of a column of length 1: less than this outside the span of the others is rounding. */
static const double alias_tolerance = 1e-10;

typedef struct {
    matrix_t packed; /* as dgeqrf leaves it */
    double *reflectors;
    double *lengths; /* by which the columns were divided, so that their units do not matter */
    size_t rank;     /* the columns before the first aliased one */
} qr_t;

/* With valid arguments these routines fail for want of memory alone. */
static void require(lapack_int info)
{
    if (info != 0) {
        alloc_failed();
    }
}

static double *column_of(matrix_t matrix, size_t column)
{
    return matrix.cells + column * matrix.rows;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static qr_t decompose(arena_t *arena, matrix_t terms)
{
    size_t columns = terms.columns < terms.rows ? terms.columns : terms.rows;
    qr_t qr = {{ARENA_NEW(arena, double, terms.rows *columns), terms.rows, columns},
               ARENA_NEW(arena, double, columns),
               ARENA_NEW(arena, double, columns)};
    for (size_t j = 0; j < columns; j++) {
        const double *column = column_of(terms, j);
        qr.lengths[j] = sqrt(dot(column, column, terms.rows));
        for (size_t i = 0; qr.lengths[j] > 0 && isfinite(qr.lengths[j]) && i < terms.rows; i++) {
            column_of(qr.packed, j)[i] = column[i] / qr.lengths[j];
        }
    }
    lapack_int rows = (lapack_int)terms.rows;
    if (rows > 0) {
        require(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, rows, (lapack_int)columns, qr.packed.cells, rows, qr.reflectors));
    }
    while (qr.rank < columns && fabs(column_of(qr.packed, qr.rank)[qr.rank]) > alias_tolerance) {
        qr.rank++;
    }
    return qr;
}

size_t regression_first_aliased(matrix_t terms)
{
    arena_t arena = {0};
    size_t rank = decompose(&arena, terms).rank;
    arena_release(&arena);
    return rank;
}

static matrix_t invert_r(arena_t *arena, const qr_t *qr)
{
    size_t size = qr->rank;
    matrix_t inverse = {ARENA_NEW(arena, double, size *size), size, size};
    for (size_t j = 0; j < size; j++) {
        memcpy(column_of(inverse, j), column_of(qr->packed, j), (j + 1) * sizeof(double));
    }
    require(LAPACKE_dtrtri(LAPACK_COL_MAJOR, 'U', 'N', (lapack_int)size, inverse.cells, (lapack_int)size));
    return inverse;
}

/* Leaving a row out turns its residual e into e / (1 - h), where its leverage h is its squared length in Q. */
static void measure_fit(matrix_t q, const double *observed, regression_t *out)
{
    double mean = 0;
    for (size_t i = 0; i < q.rows; i++) {
        mean += (observed[i] - mean) / (double)(i + 1);
    }
    double total = 0;
    double unexplained = 0;
    double unpredicted = 0;
    for (size_t i = 0; i < q.rows; i++) {
        double slack = 1;
        for (size_t j = 0; j < q.columns; j++) {
            slack -= pow(column_of(q, j)[i], 2);
        }
        double residual = observed[i] - out->fitted[i];
        total += pow(observed[i] - mean, 2);
        unexplained += pow(residual, 2);
        unpredicted += slack > alias_tolerance ? pow(residual / slack, 2) : (double)NAN;
    }
    out->freedom = q.rows - q.columns;
    out->sigma = out->freedom == 0 ? (double)NAN : total > 0 ? sqrt(unexplained / (double)out->freedom) : 0;
    total = total > 0 ? total : (double)NAN;
    out->r2 = 1 - unexplained / total;
    out->r2_adjusted = 1 - pow(out->sigma, 2) * (double)(q.rows - 1) / total;
    out->r2_loo = 1 - unpredicted / total;
}

/* `qr` has full rank, and is used up. */
static void solve(arena_t *scratch, qr_t *qr, const double *observed, regression_t *out)
{
    matrix_t inverse = invert_r(scratch, qr);
    matrix_t q = qr->packed;
    lapack_int rows = (lapack_int)q.rows;
    lapack_int columns = (lapack_int)q.columns;
    require(LAPACKE_dorgqr(LAPACK_COL_MAJOR, rows, columns, columns, q.cells, rows, qr->reflectors));
    for (size_t j = 0; j < q.columns; j++) {
        double projection = dot(column_of(q, j), observed, q.rows);
        for (size_t i = 0; i < q.rows; i++) {
            out->fitted[i] += column_of(q, j)[i] * projection;
        }
        for (size_t i = 0; i <= j; i++) {
            double weight = column_of(inverse, j)[i] / qr->lengths[i];
            out->coefficients[i] += weight * projection;
            out->standard_errors[i] = hypot(out->standard_errors[i], weight);
        }
    }
    measure_fit(q, observed, out);
    for (size_t j = 0; j < q.columns; j++) {
        out->standard_errors[j] *= out->sigma;
    }
}

bool regression_fit(arena_t *arena, matrix_t terms, const double *observed, regression_t *out)
{
    arena_t scratch = {0};
    qr_t qr = decompose(&scratch, terms);
    bool is_determined = qr.rank == terms.columns;
    if (is_determined) {
        *out = (regression_t){ARENA_NEW(arena, double, terms.columns), ARENA_NEW(arena, double, terms.columns),
                              ARENA_NEW(arena, double, terms.rows)};
        solve(&scratch, &qr, observed, out);
    }
    arena_release(&scratch);
    return is_determined;
}

double regression_p_value(const regression_t *self, size_t term)
{
    double error = self->standard_errors[term];
    return error > 0 ? fmax(0, 1 - student_within(self->coefficients[term] / error, self->freedom)) : (double)NAN;
}
