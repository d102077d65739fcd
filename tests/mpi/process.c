/* One of the processes that run.sh starts. */
#include "support/sharded.h"

#include <features_ops.h>
#include <rankwise_mpi.h>
#include <rw_ops.h>

static bool report(const rw_mpi *mpi, words fault)
{
    if (fault.text[0])
        fprintf(stderr, "Process %d: %s\n", mpi->processes.number, fault.text);
    return fault.text[0];
}

int main(int count, char **arguments)
{
    int threading;
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &threading);
    rw_mpi mpi;
    bool failed = rw_mpi_open(&mpi, MPI_COMM_WORLD) != MPI_SUCCESS;

    /* A receive of the program's own must get none of Rankwise's messages. */
    int note = 0;
    MPI_Request pending;
    MPI_Irecv(&note, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
    failed |= report(&mpi, compare_with_one_process(&mpi.processes, rw_ops));
    failed |= report(&mpi, compare_with_one_process(&mpi.processes, features_ops));
    failed |= report(&mpi, check_refusals(&mpi.processes));
    failed |= report(&mpi, check_traffic(&mpi.processes));
    MPI_Send(&(int){42}, 1, MPI_INT, mpi.processes.number, 0, MPI_COMM_WORLD);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);

    failed |= note != 42 || rw_mpi_close(&mpi) != MPI_SUCCESS;
    MPI_Finalize();
    return failed;
}
