/* Packs: a thread's few elements of one tensor, in registers, and their way to and from memory. */
#ifndef RANKWISE_CUDA_PACK_CUH
#define RANKWISE_CUDA_PACK_CUH

#include <rankwise-cuda/dtypes.cuh>

#define RW_UNROLL _Pragma("unroll")
#define RW_NO_UNROLL _Pragma("unroll 1")

namespace rankwise
{

template <int A, int B> constexpr int least = A < B ? A : B;

/* Narrow lanes stay packed in words until they are used, so nothing waits for a load before that.
 */
template <class Bits, int LANES>
struct alignas(least<LANES * size_of<Bits>, RW_CUDA_PACK_BYTES>) pack {
    using word = either<(size_of<Bits> < 4 && LANES * size_of<Bits> >= 4), uint32_t, Bits>;
    static constexpr int per_word = size_of<word> / size_of<Bits>, width = 8 * size_of<Bits>;
    word words[LANES / per_word];

    RW_DEVICE Bits get(int lane) const
    {
        return Bits(words[lane / per_word] >> lane % per_word * width);
    }

    /* The lane must still be zero. No word is indexed by it, so it need not be a constant. */
    RW_DEVICE void fill(int lane, Bits bits)
    {
        RW_UNROLL
        for (int w = 0; w < LANES / per_word; w++)
            words[w] |=
                w == lane / per_word ? word(word(bits) << lane % per_word * width) : word(0);
    }

    static RW_DEVICE pack splat(Bits bits)
    {
        pack made;
        RW_UNROLL
        for (word &each : made.words)
            each = word(bits * (word(-1) / Bits(-1)));
        return made;
    }
};

/* Whether one access, of up to 16 bytes at a time, can move a whole pack. */
template <class Pack, int LANES>
RW_DEVICE bool moves_whole(const rw_cuda_operand &tensor, const char *first, int live)
{
    return tensor.access == RW_CUDA_DENSE && live == LANES &&
           reinterpret_cast<uintptr_t>(first) % alignof(Pack) == 0;
}

template <class Dtype, int LANES>
RW_DEVICE_CALL pack<typename Dtype::bits, LANES> gather(const char *first, rw_dtype dtype,
                                                        int64_t lane_stride, int live)
{
    using Bits = typename Dtype::bits;
    pack<Bits, LANES> made{};
    if (has_bits_of<Dtype>(dtype)) {
        RW_UNROLL
        for (int lane = 0; lane < LANES; lane++, first += lane_stride)
            made.fill(lane, lane < live ? load_bits<Dtype>(first) : Bits(0));
        return made;
    }
    RW_NO_UNROLL
    for (int lane = 0; lane < live; lane++, first += lane_stride)
        made.fill(lane, Dtype::encode(load_as<Dtype>(first, dtype)));
    return made;
}

template <class Dtype, int LANES>
RW_DEVICE_CALL void scatter(char *first, int64_t lane_stride, int live,
                            pack<typename Dtype::bits, LANES> held)
{
    RW_UNROLL
    for (int lane = 0; lane < LANES; lane++, first += lane_stride)
        if (lane < live)
            store_bits<Dtype>(first, held.get(lane));
}

/* Reads the first `live` lanes, and no other byte. */
template <class Dtype, int LANES>
RW_DEVICE pack<typename Dtype::bits, LANES> load_pack(const rw_cuda_operand &tensor, int64_t offset,
                                                      int live)
{
    using Bits = typename Dtype::bits;
    using Pack = pack<Bits, LANES>;
    const char *first = tensor.data + offset;
    if (moves_whole<Pack, LANES>(tensor, first, live))
        return *reinterpret_cast<const Pack *>(first);
    if (tensor.access == RW_CUDA_BY_VALUE || live == 0)
        return Pack::splat(Bits(__uint128_t(tensor.value[1]) << 64 | tensor.value[0]));
    if (tensor.access == RW_CUDA_STRETCHED)
        return Pack::splat(load_bits<Dtype>(first));
    return gather<Dtype, LANES>(first, tensor.dtype, tensor.lane_stride, live);
}

template <class Dtype, int LANES>
RW_DEVICE void store_pack(const rw_cuda_operand &tensor, int64_t offset, int live,
                          pack<typename Dtype::bits, LANES> held)
{
    char *first = tensor.data + offset;
    if (moves_whole<decltype(held), LANES>(tensor, first, live))
        *reinterpret_cast<decltype(held) *>(first) = held;
    else
        scatter<Dtype>(first, tensor.lane_stride, live, held);
}

} // namespace rankwise

#endif
