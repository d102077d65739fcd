/* Instantiates the skeletons for a variant, and describes them to the runtime. Generated code
 * includes this. */
#ifndef RANKWISE_CUDA_KERNELS_CUH
#define RANKWISE_CUDA_KERNELS_CUH

#include <rankwise-cuda/lines.cuh>
#include <rankwise-cuda/map.cuh>

namespace rankwise
{

template <class... Tensors> constexpr int widest(list<Tensors...>)
{
    return greatest<1, size_of<typename Tensors::bits>...>::value;
}

/* As many as fill 16 bytes of the widest tensor that a pass touches. */
template <class... Stages> constexpr int lanes_of(list<Stages...>)
{
    return RW_CUDA_PACK_BYTES /
           greatest<
               1, (Stages::kind == RW_STAGE_FINISH ? 1 : widest(typename Stages::reads{}))...,
               (Stages::kind == RW_STAGE_FINISH ? 1 : widest(typename Stages::writes{}))...>::value;
}

template <class Variant, class Stage, int LANES> const void *find_map()
{
    return reinterpret_cast<const void *>(map<Variant, Stage, LANES>);
}

template <class Variant, class Stage, int LANES> const void *find_tiled_map()
{
    return reinterpret_cast<const void *>(tiled_map<Variant, Stage, LANES>);
}

template <class Variant, int LANES, rw_cuda_skeleton FORM> const void *find_lines()
{
    return reinterpret_cast<const void *>(lines<Variant, LANES, FORM>);
}

template <class Variant, class Stage> constexpr rw_cuda_program describe_map(list<Stage> stages)
{
    constexpr int lanes = lanes_of(stages);
    rw_cuda_program made{};
    made.kernels[RW_CUDA_MAP] = {find_map<Variant, Stage, lanes>, lanes,
                                 packs_in_flight<lanes> * RW_CUDA_BLOCK, 0, 0};
    made.kernels[RW_CUDA_TILED_MAP] = {find_tiled_map<Variant, Stage, lanes>, lanes,
                                       tile<lanes>::side, tile<lanes>::shared_bytes, 0};
    made.unrolled_axes = Variant::unroll + 1;
    return made;
}

template <class Variant> constexpr rw_cuda_program map_program()
{
    return describe_map<Variant>(typename Variant::stages{});
}

template <class Variant, int LANES, rw_cuda_skeleton FORM> constexpr rw_cuda_kernel describe_lines()
{
    using needs = typename member<Variant, LANES, FORM>::needs;
    return {find_lines<Variant, LANES, FORM>, LANES, 0, needs::swap_bytes, needs::slot_bytes};
}

/* In columns each lane has its own reduced values, and they must all stay in registers. */
constexpr int column_lanes(int lanes, int line_bytes)
{
    return lanes > 1 && lanes * line_bytes > (lanes > 4 ? 64 : 128)
               ? column_lanes(lanes / 2, line_bytes)
               : lanes;
}

template <class Variant> constexpr rw_cuda_program lines_program()
{
    constexpr int lanes = least<lanes_of(typename Variant::stages{}), 8>;
    rw_cuda_program made{};
    made.kernels[RW_CUDA_ROWS] = describe_lines<Variant, lanes, RW_CUDA_ROWS>();
    made.kernels[RW_CUDA_COLUMNS] =
        describe_lines<Variant, column_lanes(lanes, size_of<typename Variant::line>),
                       RW_CUDA_COLUMNS>();
    made.unrolled_axes = Variant::unroll + 1;
    made.folds = needs<typename Variant::stages, 1>::folds;
    made.maps = needs<typename Variant::stages, 1>::maps;
    made.scans = needs<typename Variant::stages, 1>::scans;
    made.resident_inputs = count_bits<Variant::resident>;
    return made;
}

template <class Variant> constexpr rw_cuda_program pairs_program()
{
    constexpr int lanes = column_lanes(least<lanes_of(typename Variant::stages{}), 4>,
                                       size_of<typename Variant::line>);
    rw_cuda_program made = lines_program<Variant>();
    made.kernels[RW_CUDA_PAIRS] = describe_lines<Variant, lanes, RW_CUDA_PAIRS>();
    return made;
}

} // namespace rankwise

#endif
