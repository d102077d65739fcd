/* Teams: the threads of a block that share a line, and how they merge their states. */
#ifndef RANKWISE_CUDA_TEAM_CUH
#define RANKWISE_CUDA_TEAM_CUH

#include <rankwise-cuda/formula.cuh>

namespace rankwise
{

/* A fold's state for each of the results that a thread works on. */
template <class Fold, int RESULTS> struct states {
    typename Fold::state of[RESULTS];

    static RW_DEVICE states identity(const rw_cuda_launch &launch)
    {
        states made;
        RW_UNROLL
        for (int r = 0; r < RESULTS; r++)
            made.of[r] = Fold::identity(launch);
        return made;
    }

    RW_DEVICE void merge(const rw_cuda_launch &launch, const states &later)
    {
        RW_UNROLL
        for (int r = 0; r < RESULTS; r++)
            of[r] = Fold::merge(launch, of[r], later.of[r]);
    }
};

/* A value as it travels between threads. */
template <class T> struct parcel {
    static constexpr int count = (size_of<T> + 3) / 4;
    uint32_t words[count];

    static RW_DEVICE parcel wrap(const T &value)
    {
        parcel made{};
        memcpy(made.words, &value, sizeof value);
        return made;
    }

    RW_DEVICE T unwrap() const
    {
        T value;
        memcpy(&value, words, sizeof value);
        return value;
    }
};

/* Threads of different warps swap this many words at a time, at the start of shared memory. */
template <class T> constexpr int words_swapped = least<parcel<T>::count, 8>;

/* Gives the parcel of the thread whose number differs from this one's by the bit `distance`. */
template <class T> RW_DEVICE parcel<T> swap(parcel<T> own, int distance)
{
    constexpr int count = parcel<T>::count, at_once = words_swapped<T>;
    if (distance < RW_CUDA_WARP) {
        RW_UNROLL
        for (int w = 0; w < count; w++)
            own.words[w] = __shfl_xor_sync(UINT32_MAX, own.words[w], distance);
        return own;
    }
    auto *cells = reinterpret_cast<uint32_t *>(rw_shared_memory);
    RW_UNROLL
    for (int first = 0; first < count; first += at_once) {
        __syncthreads(); /* everyone has read the last swap's cells */
        RW_UNROLL
        for (int w = 0; w < at_once; w++)
            if (first + w < count)
                cells[w * RW_CUDA_BLOCK + threadIdx.x] = own.words[first + w];
        __syncthreads(); /* everyone has written this swap's */
        RW_UNROLL
        for (int w = 0; w < at_once; w++)
            if (first + w < count)
                own.words[first + w] = cells[w * RW_CUDA_BLOCK + (threadIdx.x ^ distance)];
    }
    return own;
}

/* Every thread of the block must call this. Partners merge in the same order, so each member ends
 * with the same bits. */
template <class States> RW_DEVICE States merge_team(const rw_cuda_launch &launch, States own)
{
    const int nearest = 1 << launch.teams.member_shift;
    RW_NO_UNROLL
    for (int distance = nearest; distance < nearest << launch.teams.size_shift; distance *= 2) {
        const States other = swap(parcel<States>::wrap(own), distance).unwrap();
        const bool first = (threadIdx.x & distance) == 0;
        const States later = first ? States(other) : States(own);
        own = first ? States(own) : States(other);
        own.merge(launch, later);
    }
    return own;
}

/* As merge_team, and merges into `earlier` the states of the members before this one. */
template <class States>
RW_DEVICE States scan_team(const rw_cuda_launch &launch, States own, States &earlier)
{
    States before = States::identity(launch);
    const int nearest = 1 << launch.teams.member_shift;
    RW_NO_UNROLL
    for (int distance = nearest; distance < nearest << launch.teams.size_shift; distance *= 2) {
        const States other = swap(parcel<States>::wrap(own), distance).unwrap();
        const bool first = (threadIdx.x & distance) == 0;
        States widened = other;
        widened.merge(launch, before);
        before = first ? States(before) : States(widened);
        const States later = first ? States(other) : States(own);
        own = first ? States(own) : States(other);
        own.merge(launch, later);
    }
    earlier.merge(launch, before);
    return own;
}

} // namespace rankwise

#endif
