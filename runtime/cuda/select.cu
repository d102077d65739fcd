/* The kernels of look-ups and selection. A team takes a line, and needs no memory for it. */
#include "select.h"

#include <rankwise-cuda/team.cuh>
#include <rankwise-cuda/walk.cuh>

namespace rankwise
{

/* One thread's part in one line. A thread beyond the last line has a line of no elements. */
struct selector {
    const rw_cuda_selection &call;
    int members, rank;
    bool live;
    char *data[RW_CUDA_SELECTION_OPERANDS];

    RW_DEVICE selector(const rw_cuda_selection &call, int64_t first)
        : call(call), members(1 << call.team_shift), rank(int(threadIdx.x) & (members - 1))
    {
        const int64_t line = first + (threadIdx.x >> call.team_shift);
        live = line < call.lines;
        RW_UNROLL
        for (int t = 0; t < RW_CUDA_SELECTION_OPERANDS; t++)
            data[t] = call.data[t];
        auto rest = uint64_t(live ? line : 0);
        for (int axis = 0; axis < call.rank; axis++) {
            const uint64_t outer = divide(rest, call.axes[axis]);
            const auto steps = int64_t(rest - outer * call.axes[axis].size);
            rest = outer;
            RW_UNROLL
            for (int t = 0; t < RW_CUDA_SELECTION_OPERANDS; t++)
                data[t] += steps * call.strides[t][axis];
        }
    }

    template <class T> RW_DEVICE T *as(int t) const
    {
        return reinterpret_cast<T *>(data[t]);
    }

    RW_DEVICE int64_t position() const
    {
        const int64_t given = call.narrow_positions ? *as<int32_t>(1) : *as<int64_t>(1);
        return given < 0 ? 0 : given < call.length ? given : call.length - 1;
    }

    /* Every thread of the block must call this. `join` must commute. */
    template <class T, class Join> RW_DEVICE T join_team(T own, Join join) const
    {
        RW_NO_UNROLL
        for (int distance = 1; distance < members; distance *= 2)
            own = join(own, swap(parcel<T>::wrap(own), distance).unwrap());
        return own;
    }
};

template <class Work> RW_DEVICE void for_each_line(const rw_cuda_selection &call, Work work)
{
    const int64_t teams = RW_CUDA_BLOCK >> call.team_shift;
    /* Teams that fit in a warp meet no barrier, so a warp with no line may leave. */
    const int skipped = 1 << call.team_shift <= RW_CUDA_WARP
                            ? int(threadIdx.x) / RW_CUDA_WARP * RW_CUDA_WARP >> call.team_shift
                            : 0;
    for (int64_t first = blockIdx.x * teams; first + skipped < call.lines;
         first += gridDim.x * teams)
        work(selector(call, first));
}

template <class Bits> RW_KERNEL pick(rw_cuda_selection const __grid_constant__ call)
{
    for_each_line(call, [&](const selector &own) {
        if (own.live)
            *own.as<Bits>(2) =
                *reinterpret_cast<Bits *>(own.data[0] + own.position() * call.stride);
    });
}

template <class Bits> constexpr Bits sign_bit = Bits(1) << (8 * size_of<Bits> - 1);

/* An unsigned integer that is ordered as the key is, with -0 just below +0 and NaN on top. */
template <class Bits> RW_DEVICE Bits order_of(Bits bits, bool floats)
{
    constexpr Bits infinity = size_of<Bits> == 4 ? 0x7f800000 : Bits(0x7ff0000000000000);
    if (floats && (bits & ~sign_bit<Bits>) > infinity)
        return ~Bits(0);
    return floats && (bits & sign_bit<Bits>) ? ~bits : bits ^ sign_bit<Bits>;
}

/* ---- One rank: finds its order two bits at a time, by counting the keys below each guess ---- */

struct tally {
    int64_t below[3];
};

template <class Bits> RW_DEVICE tally count_below(const selector &own, Bits found, int shift)
{
    tally counted{};
    for (int64_t i = own.rank; own.live && i < own.call.length; i += own.members) {
        const Bits order = order_of(own.as<Bits>(0)[i], own.call.floats);
        RW_UNROLL
        for (int guess = 0; guess < 3; guess++)
            counted.below[guess] += order < (found | Bits(guess + 1) << shift);
    }
    return own.join_team(counted, [](tally a, tally b) {
        return tally{{a.below[0] + b.below[0], a.below[1] + b.below[1], a.below[2] + b.below[2]}};
    });
}

template <class Bits> RW_KERNEL nth(rw_cuda_selection const __grid_constant__ call)
{
    for_each_line(call, [&](const selector &own) {
        const int64_t rank = own.position();
        Bits found = 0;
        RW_NO_UNROLL
        for (int shift = 8 * size_of<Bits> - 2; shift >= 0; shift -= 2) {
            const tally counted = count_below(own, found, shift);
            found |= Bits((counted.below[0] <= rank) + (counted.below[1] <= rank) +
                          (counted.below[2] <= rank))
                     << shift;
        }
        if (own.live && own.rank == 0)
            *own.as<Bits>(2) =
                call.floats && !(found & sign_bit<Bits>) ? ~found : found ^ sign_bit<Bits>;
    });
}

/* ---- The best few ----
 * Each member offers the best of its stripe of the line. The best offer is taken, and then the
 * whole team searches that stripe for the next. The previous block's results go before the line. */

template <class Bits> struct offer {
    Bits order; /* the lower, the better */
    int64_t at;

    static RW_DEVICE offer none()
    {
        return {~Bits(0), INT64_MAX};
    }

    RW_DEVICE bool beats(offer other) const
    {
        return order < other.order || (order == other.order && at < other.at);
    }
};

template <class Bits> struct contest {
    const selector &own;
    int64_t kept, count; /* keys: of the previous block, and in all */

    RW_DEVICE Bits key(int64_t at) const
    {
        return at < kept ? own.as<Bits>(1)[at] : own.as<Bits>(0)[at - kept];
    }

    /* The best of every `step`-th key from `first` on, among those that `taken` beats. */
    RW_DEVICE offer<Bits> search(int64_t first, int64_t step, offer<Bits> taken) const
    {
        auto best = offer<Bits>::none();
        for (int64_t at = first; at < count; at += step) {
            Bits order = order_of(key(at), own.call.floats);
            order += own.call.floats && order == sign_bit<Bits> - 1; /* -0 ties with +0 */
            const offer<Bits> next = {own.call.largest ? Bits(~order) : order, at};
            if (taken.beats(next) && next.beats(best))
                best = next;
        }
        return best;
    }

    RW_DEVICE offer<Bits> best_in_team(offer<Bits> offered) const
    {
        return own.join_team(offered,
                             [](offer<Bits> a, offer<Bits> b) { return a.beats(b) ? a : b; });
    }

    RW_DEVICE void record(int64_t place, int64_t at) const
    {
        (own.call.carries ? own.as<Bits>(3) : own.as<Bits>(1))[place] = key(at);
        (own.call.carries ? own.as<int64_t>(4) : own.as<int64_t>(2))[place] =
            at < kept ? own.as<int64_t>(2)[at] : own.call.base + at - kept;
    }
};

template <class Bits> RW_KERNEL best(rw_cuda_selection const __grid_constant__ call)
{
    for_each_line(call, [&](const selector &own) {
        const int64_t kept = call.base < call.wanted ? call.base : call.wanted;
        const contest<Bits> line = {own, kept, own.live ? kept + call.length : 0};
        offer<Bits> offered = line.search(own.rank, own.members, {0, -1});
        for (int64_t place = 0; place < call.wanted && place < kept + call.length; place++) {
            const offer<Bits> taken = line.best_in_team(offered);
            if (own.live && own.rank == 0)
                line.record(place, taken.at);
            const int stripe = int(taken.at & (own.members - 1));
            const offer<Bits> next = line.best_in_team(
                line.search(stripe + own.rank * own.members, own.members * own.members, taken));
            offered = own.rank == stripe ? next : offered;
        }
    });
}

template <class Bits> const void *find_for_keys(rw_step_kind kind)
{
    return reinterpret_cast<const void *>(kind == RW_STEP_PICK  ? pick<Bits>
                                          : kind == RW_STEP_NTH ? nth<Bits>
                                                                : best<Bits>);
}

extern "C" const void *rw_find_selection_kernel(rw_step_kind kind, int size)
{
    if (size <= 2)
        return reinterpret_cast<const void *>(size == 1 ? pick<uint8_t> : pick<uint16_t>);
    return size == 4 ? find_for_keys<uint32_t>(kind) : find_for_keys<uint64_t>(kind);
}

} // namespace rankwise
