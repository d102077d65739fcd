/* The kernels of rw_copy. An input is converted as it is loaded, which leaves only bits to move.
 * Only a bool changes, since it is stored as 0 or 1. */
#include <rankwise-cuda/kernels.cuh>

namespace rankwise
{

template <class Dtype> struct copy {
    using from = tensor<0, Dtype>;
    using to = tensor<1, Dtype>;
    using tensors = list<from, to>;
    struct line {
    };

    struct move : map_stage<0> {
        using reads = list<from>;
        using writes = list<to>;
        template <class At> static RW_DEVICE void run(RW_ELEMENT)
        {
            const auto bits = select<from>(at.packs.read).get(at.lane);
            select<to>(at.packs.written)
                .fill(at.lane, code_of<Dtype> == RW_BOOL ? bits != 0 : bits);
        }
    };

    using stages = list<move>;
    static constexpr int unroll = 3;
};

extern "C" const rw_cuda_program *rw_device_copier(rw_dtype dtype)
{
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define RW_LIST_COPIER(Dtype, code) map_program<copy<Dtype>>(),
    static constexpr rw_cuda_program copiers[] = {RW_EACH_DTYPE(RW_LIST_COPIER)};
    return &copiers[dtype - RW_BOOL];
}

} // namespace rankwise
