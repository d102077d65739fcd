/* Finding a pack from its number in a walk. */
#ifndef RANKWISE_CUDA_WALK_CUH
#define RANKWISE_CUDA_WALK_CUH

#include <rankwise-cuda/formula.cuh>

namespace rankwise
{

template <class Variant, class Offset = int64_t> struct place {
    Offset offsets[Variant::tensors::count]; /* bytes into each tensor */
    Offset counters[RW_CUDA_COUNTERS];
};

RW_DEVICE uint32_t divide(uint32_t n, const rw_cuda_axis &axis)
{
    return (__umulhi(n, uint32_t(axis.magic)) + n) >> axis.shift;
}

RW_DEVICE uint64_t divide(uint64_t n, const rw_cuda_axis &axis)
{
    return (__umul64hi(n, axis.magic) + n) >> axis.shift;
}

/* Moves `at` by the coordinate of `number` along one axis, and leaves in `number` the rest. */
template <class Variant, class Offset, class Number>
RW_DEVICE void advance(const call<Variant> &call, place<Variant, Offset> &at, Number &number,
                       int axis, bool outermost)
{
    const Number rest = outermost ? 0 : divide(number, call.launch.axes[axis]);
    const auto steps = Offset(number - rest * Number(call.launch.axes[axis].size));
    number = rest;
    RW_UNROLL
    for (int t = 0; t < Variant::tensors::count; t++)
        at.offsets[t] += steps * Offset(call.operands[t].strides[axis]);
    RW_UNROLL
    for (int c = 0; c < RW_CUDA_COUNTERS; c++)
        at.counters[c] += steps * Offset(call.launch.counter_strides[c][axis]);
}

enum class walk { outer, line };

/* Where pack `number` of a walk is, if the walk starts at `at`. */
template <walk WALK, class Variant>
RW_DEVICE place<Variant> locate(const call<Variant> &call, int64_t number, place<Variant> at = {})
{
    const rw_cuda_walk &own = WALK == walk::outer ? call.launch.outer : call.launch.line;
    constexpr int first = WALK == walk::outer ? 0 : RW_CUDA_MAX_AXES - 1,
                  step = WALK == walk::outer ? 1 : -1;
    if (!own.narrow) {
        auto rest = uint64_t(number);
        RW_NO_UNROLL
        for (int i = 0; i < own.rank; i++)
            advance(call, at, rest, first + i * step, false);
        return at;
    }
    place<Variant, int32_t> moved{};
    auto rest = uint32_t(number);
    RW_UNROLL
    for (int i = 0; i <= Variant::unroll; i++) {
        const bool outermost = i == Variant::unroll || i + 1 == own.rank;
        advance(call, moved, rest, first + i * step, outermost);
        if (outermost)
            break;
    }
    RW_UNROLL
    for (int t = 0; t < Variant::tensors::count; t++)
        at.offsets[t] += moved.offsets[t];
    RW_UNROLL
    for (int c = 0; c < RW_CUDA_COUNTERS; c++)
        at.counters[c] += moved.counters[c];
    return at;
}

/* How many lanes come before the end of an axis, which is `room` elements from the first. */
template <int LANES> RW_DEVICE int count_live(int64_t room, int gap_shift)
{
    return room > (LANES - 1) << gap_shift ? LANES
           : room > 0                      ? ((int(room) - 1) >> gap_shift) + 1
                                           : 0;
}

/* A pack, and how many of its lanes are elements. */
template <class Variant> struct spot {
    place<Variant> at;
    int live;
};

/* A pack at or after `end` has no live lanes. */
template <walk WALK, int LANES, class Variant>
RW_DEVICE spot<Variant> find_pack(const call<Variant> &call, int64_t number, int64_t end,
                                  place<Variant> start = {})
{
    const place<Variant> at = locate<WALK>(call, number < end ? number : 0, start);
    const int64_t room = call.launch.lane_extent - at.counters[RW_CUDA_LANE];
    return {at, number < end ? count_live<LANES>(room, call.launch.gap_shift) : 0};
}

template <class Tensor, int LANES, class Variant>
RW_DEVICE void load_tensor(const call<Variant> &call, const spot<Variant> &from,
                           pack_of<Tensor, LANES> &to)
{
    to.held = load_pack<typename Tensor::dtype, LANES>(call.operands[Tensor::number],
                                                       from.at.offsets[Tensor::number], from.live);
}

template <class... Tensors, int LANES, class Variant>
RW_DEVICE void load_packs(const call<Variant> &call, const spot<Variant> &from,
                          packs<list<Tensors...>, LANES> &to)
{
    (load_tensor<Tensors>(call, from, to), ...);
}

template <class... Tensors, int LANES, class Variant>
RW_DEVICE void store_packs(const call<Variant> &call, const spot<Variant> &to,
                           packs<list<Tensors...>, LANES> &from)
{
    (store_pack<typename Tensors::dtype>(call.operands[Tensors::number],
                                         to.at.offsets[Tensors::number], to.live,
                                         select<Tensors>(from)),
     ...);
}

} // namespace rankwise

#endif
