/* Standardises a table whose rows are split across MPI processes, and finds its odd row. */
#include "common.h"

#include <math.h>
#include <rankwise_mpi.h>
#include <rw_ops.h>

enum { ROWS = 100003, COLUMNS = 3, ODD_ROW = 77777 };

int main(int count, char **words)
{
    MPI_Init(&count, &words);
    rw_mpi mpi;
    rw_mpi_open(&mpi, MPI_COMM_WORLD);
    const int64_t own = mpi.processes.number, first = ROWS * own / mpi.processes.count;
    const int64_t rows = ROWS * (own + 1) / mpi.processes.count - first;
    rw_tensor table, means = RW_NEW, odd = RW_NEW;
    must(rw_tensor_alloc(&table, RW_F32, RW_SHAPE(rows, COLUMNS), RW_CPU));
    float *values = table.data;
    for (int64_t i = 0; i < rows * COLUMNS; i++)
        values[i] = (float)own + random_number() + (first + i / COLUMNS == ODD_ROW ? 1000.0F : 0);

    /* From here on, a call that reduces axis 0 reduces the rows of every process. */
    must(rw_context_set_shards(NULL, &mpi.processes, 0));
    must(rw_standardize(NULL, &table, &table, 0, RW_AXES(0)));
    must(rw_mean(NULL, &means, &table, RW_AXES(0)));
    must(rw_argmax(NULL, &odd, &table, RW_AXES(0)));
    must(rw_context_set_shards(NULL, NULL, 0));

    if (own == 0) {
        must(rw_tensor_print(stdout, &odd));
        expect_below("The first column's mean", fabsf(*(float *)means.data), 1e-4);
        expect_below("The odd row's distance from the one found",
                     (double)llabs(*(int64_t *)odd.data - ODD_ROW), 1);
    }
    rw_tensor_free(&table);
    rw_tensor_free(&means);
    rw_tensor_free(&odd);
    rw_mpi_close(&mpi);
    return MPI_Finalize();
}
