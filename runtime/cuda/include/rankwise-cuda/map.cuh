/* The skeletons of an op without axes: the map, and the tiled map for transposed inputs. */
#ifndef RANKWISE_CUDA_MAP_CUH
#define RANKWISE_CUDA_MAP_CUH

#include <rankwise-cuda/walk.cuh>

namespace rankwise
{

/* A thread loads this many packs before it uses one, to keep memory busy. */
template <int LANES> constexpr int packs_in_flight = LANES < 8 ? 2 : 1;

template <class Stage, int LANES, class Variant>
RW_DEVICE void map_pack(const call<Variant> &call, const spot<Variant> &here,
                        operands<Stage, LANES> &packs)
{
    if (here.live == 0)
        return;
    typename Variant::line nothing{};
    RW_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        Stage::run(call.launch, element<Stage, LANES>{packs, lane, 0}, nothing);
    store_packs(call, here, packs.written);
}

template <class Variant, class Stage, int LANES>
RW_KERNEL map(call<Variant> const __grid_constant__ call)
{
    constexpr int in_flight = packs_in_flight<LANES>;
    constexpr int64_t per_block = in_flight * RW_CUDA_BLOCK;
    const int64_t end = call.launch.outer.count;
    for (int64_t first = blockIdx.x * per_block + threadIdx.x; first < end;
         first += gridDim.x * per_block) {
        spot<Variant> spots[in_flight];
        operands<Stage, LANES> packs[in_flight] = {};
        RW_UNROLL
        for (int p = 0; p < in_flight; p++) {
            spots[p] = find_pack<walk::outer, LANES>(call, first + p * RW_CUDA_BLOCK, end);
            load_packs(call, spots[p], packs[p].read);
        }
        RW_UNROLL
        for (int p = 0; p < in_flight; p++)
            map_pack(call, spots[p], packs[p]);
    }
}

/* ---- Tiles ----
 * A block takes a square tile. A thread has the same pack of every tensor's tile, but of a turned
 * input it first reads the mirror image, which is contiguous there. The threads then swap. */

template <int LANES> struct tile {
    static constexpr int side = LANES < 8 ? 32 : 64, packs_per_row = side / LANES;
    static constexpr int packs_per_thread = side * packs_per_row / RW_CUDA_BLOCK;
    /* One more than a side, so that a column does not lie in one bank. */
    static constexpr int pitch = side + 1;
    using cell = either<LANES <= 2, either<LANES == 1, __uint128_t, uint64_t>, uint32_t>;
    static constexpr int shared_bytes = side * pitch * size_of<cell>;

    static RW_DEVICE int row(int p)
    {
        return (int(threadIdx.x) + p * RW_CUDA_BLOCK) / packs_per_row;
    }
    static RW_DEVICE int column()
    {
        return int(threadIdx.x) % packs_per_row * LANES;
    }
};

/* Where this thread's pack `p` of a tile is, for the turned inputs or for the other tensors. */
template <int LANES, class Variant>
RW_DEVICE spot<Variant> find_in_tile(const call<Variant> &call, place<Variant> corner, int p,
                                     bool turned)
{
    const int row = tile<LANES>::row(p), column = tile<LANES>::column();
    const int64_t columns = call.launch.lane_extent - corner.counters[RW_CUDA_LANE];
    const int64_t rows = call.launch.row_extent - corner.counters[RW_CUDA_INDEX];
    RW_UNROLL
    for (int t = 0; t < Variant::tensors::count; t++)
        corner.offsets[t] += row * call.operands[t].strides[RW_CUDA_MAX_AXES - 1] +
                             column * call.operands[t].lane_stride;
    return {corner, row < (turned ? columns : rows)
                        ? count_live<LANES>((turned ? rows : columns) - column, 0)
                        : 0};
}

template <class Tensor, class Stage, int LANES, int PACKS>
RW_DEVICE void turn(operands<Stage, LANES> (&packs)[PACKS])
{
    using tile = tile<LANES>;
    auto *cells = reinterpret_cast<typename tile::cell *>(rw_shared_memory);
    __syncthreads(); /* everyone has read the last turn's cells */
    RW_UNROLL
    for (int p = 0; p < PACKS; p++) {
        RW_UNROLL
        for (int lane = 0; lane < LANES; lane++)
            cells[tile::row(p) * tile::pitch + tile::column() + lane] =
                select<Tensor>(packs[p].read).get(lane);
    }
    __syncthreads(); /* everyone has written this turn's */
    RW_UNROLL
    for (int p = 0; p < PACKS; p++) {
        auto &held = select<Tensor>(packs[p].read) = {};
        RW_UNROLL
        for (int lane = 0; lane < LANES; lane++)
            held.fill(lane, typename Tensor::bits(
                                cells[(tile::column() + lane) * tile::pitch + tile::row(p)]));
    }
}

template <class Tensor> RW_DEVICE bool is_turned(const rw_cuda_launch &launch)
{
    return launch.turned >> Tensor::number & 1;
}

template <class Stage, int LANES, class Variant, class... Inputs>
RW_DEVICE void map_tile(const call<Variant> &call, place<Variant> corner, list<Inputs...>)
{
    constexpr int count = tile<LANES>::packs_per_thread;
    operands<Stage, LANES> packs[count] = {};
    RW_UNROLL
    for (int p = 0; p < count; p++)
        (load_tensor<Inputs>(call,
                             find_in_tile<LANES>(call, corner, p, is_turned<Inputs>(call.launch)),
                             packs[p].read),
         ...);
    ((is_turned<Inputs>(call.launch) ? turn<Inputs>(packs) : void()), ...);
    RW_UNROLL
    for (int p = 0; p < count; p++)
        map_pack(call, find_in_tile<LANES>(call, corner, p, false), packs[p]);
}

template <class Variant, class Stage, int LANES>
RW_KERNEL tiled_map(call<Variant> const __grid_constant__ call)
{
    for (int64_t number = blockIdx.x; number < call.launch.outer.count; number += gridDim.x)
        map_tile<Stage, LANES>(call, locate<walk::outer>(call, number), typename Stage::reads{});
}

} // namespace rankwise

#endif
