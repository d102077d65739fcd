/* The processes of an MPI communicator, for rw_context_set_shards. It is all in this header, so it
 * uses whichever MPI the program does. Valid C11 and C++17. */
#ifndef RANKWISE_MPI_H
#define RANKWISE_MPI_H

#include <mpi.h>
#include <rankwise.h>

/* It points to itself, so it must stay where it is opened. */
typedef struct rw_mpi {
    rw_processes processes;
    MPI_Comm comm; /* a duplicate, so that no message meets one of the program's */
} rw_mpi;

/* States merge up a binomial tree, and go back down from process 0. MPI_Allreduce would promise
 * neither the same bits everywhere nor the same in every run. */
static inline bool rw_mpi_combine(void *user, void *data, void *spare, size_t bytes,
                                  rw_merge *merge, void *job)
{
    const rw_mpi *mpi = (const rw_mpi *)user;
    const int own = mpi->processes.number, later = mpi->processes.count - 1 - own;
    const int size = (int)bytes, lowest_bit = own & -own;
    for (int64_t gap = 1; gap <= later && gap != lowest_bit; gap *= 2) {
        if (MPI_Recv(spare, size, MPI_BYTE, own + (int)gap, 0, mpi->comm, MPI_STATUS_IGNORE) !=
            MPI_SUCCESS)
            return false;
        merge(job, data, spare);
    }
    if (own && MPI_Send(data, size, MPI_BYTE, own - lowest_bit, 0, mpi->comm) != MPI_SUCCESS)
        return false;
    return MPI_Bcast(data, size, MPI_BYTE, 0, mpi->comm) == MPI_SUCCESS;
}

/* Every process of `comm`, an intracommunicator, must call these. They give MPI's error code. */
static inline int rw_mpi_open(rw_mpi *mpi, MPI_Comm comm)
{
    mpi->processes.combine = rw_mpi_combine;
    mpi->processes.user = mpi;
    MPI_Comm_rank(comm, &mpi->processes.number);
    MPI_Comm_size(comm, &mpi->processes.count);
    return MPI_Comm_dup(comm, &mpi->comm);
}

static inline int rw_mpi_close(rw_mpi *mpi)
{
    return MPI_Comm_free(&mpi->comm);
}

#endif
