/* The terms in which generated code describes a variant to the skeletons.
 *
 * A variant is a struct with these members:
 *   tensors        a list of `tensor`s: the inputs, then the results
 *   unroll         how many axes its index arithmetic is written out for
 *   line           a struct of what one stage leaves for the next: states and reduced values
 *   stages         a list of structs, each derived from one of the stage kinds below
 *   resident       a bit for each input that more than one pass reads
 *
 * A stage has lists `reads` and `writes`, and a function run(launch, at, known) that computes one
 * element. A fold's is run(launch, at, known, state) instead, and gives the new state. A fold also
 * has a struct `state`, identity(launch), merge(launch, a, b), and keep(known, total). A scan is
 * like a fold, but in place of `keep` has emit(launch, at, known, state), which stores results. */
#ifndef RANKWISE_CUDA_FORMULA_CUH
#define RANKWISE_CUDA_FORMULA_CUH

#include <rankwise-cuda/pack.cuh>

/* Three blocks to a multiprocessor leave each thread 80 registers, and two leave it 128. Left to
 * choose, the assembler would spill a few to fit in another. */
#define RW_KERNEL_IN_BLOCKS(count) __global__ void __launch_bounds__(RW_CUDA_BLOCK, count)
#define RW_KERNEL RW_KERNEL_IN_BLOCKS(3)

/* All of a block's shared memory; each launch says how much that is. */
extern __shared__ uint4 rw_shared_memory[];

namespace rankwise
{

template <class... Items> struct list {
    static constexpr int count = sizeof...(Items);
};

template <int NUMBER, class Dtype> struct tensor {
    static constexpr int number = NUMBER;
    using dtype = Dtype;
    using bits = typename Dtype::bits;
};

/* REREAD has a bit for each input that an earlier pass has read. */
template <rw_stage_kind KIND, int NUMBER, uint32_t REREAD> struct stage {
    static constexpr rw_stage_kind kind = KIND;
    static constexpr int number = NUMBER; /* among the folds */
    static constexpr uint32_t reread = REREAD;
    struct state {
    };
};
template <int NUMBER, uint32_t REREAD> using fold_stage = stage<RW_STAGE_FOLD, NUMBER, REREAD>;
template <uint32_t REREAD> using map_stage = stage<RW_STAGE_MAP, 0, REREAD>;
template <uint32_t REREAD> using scan_stage = stage<RW_STAGE_SCAN, 0, REREAD>;
using finish_stage = stage<RW_STAGE_FINISH, 0, 0>;

/* A kernel's argument: the start of an rw_cuda_call. */
template <class Variant> struct call {
    rw_cuda_launch launch;
    rw_cuda_operand operands[Variant::tensors::count];
};

/* ---- A pack of each of some tensors ---- */

template <class Tensor, int LANES> struct pack_of {
    pack<typename Tensor::bits, LANES> held;
};

template <class Tensors, int LANES> struct packs;
template <class... Tensors, int LANES>
struct packs<list<Tensors...>, LANES> : pack_of<Tensors, LANES>... {
};

template <class Tensor, int LANES> RW_DEVICE auto &select(pack_of<Tensor, LANES> &among)
{
    return among.held;
}

template <class Stage, int LANES> struct operands {
    packs<typename Stage::reads, LANES> read;
    packs<typename Stage::writes, LANES> written;
};

/* ---- What a stage's function sees ---- */

template <class Stage, int LANES> struct element {
    operands<Stage, LANES> &packs;
    int lane;
    int64_t index;
};

template <class Tensor, class Element> RW_DEVICE auto load(const Element &at)
{
    return Tensor::dtype::decode(select<Tensor>(at.packs.read).get(at.lane));
}

template <class Tensor, class Element>
RW_DEVICE void store(const Element &at, typename Tensor::dtype::value x)
{
    select<Tensor>(at.packs.written).fill(at.lane, Tensor::dtype::encode(x));
}

/* Arguments of a stage's functions, any of which a formula may leave unused. */
#define RW_LAUNCH [[maybe_unused]] const rw_cuda_launch &launch
#define RW_ELEMENT RW_LAUNCH, [[maybe_unused]] At at, [[maybe_unused]] line &known
#define RW_STATE(name) [[maybe_unused]] state name

} // namespace rankwise

#endif
