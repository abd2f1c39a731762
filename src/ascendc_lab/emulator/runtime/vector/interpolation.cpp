#include "vector/interpolation.h"

#include "core/sync.h"
#include "vector/arithmetic.h"
#include "vector/lanes.h"
#include "vector/layout.h"
#include "vector/movement.h"

namespace emu::vec {

void interpolate(const Tensor& dst, const Tensor& src, const Tensor& offsets, const Tensor& weights,
                 const Tensor& work, Mask mask, const Interpolation& params) {
    constexpr uint32_t kBlocks = AscendC::DEFAULT_BLK_NUM;
    const uint32_t terms = params.terms.checked("hRepeat"),
                   results = params.results.checked("vRepeat"),
                   pitch = params.dst_pitch.checked("vROffset");
    require(terms && results && pitch >= kMaxLanes,
            "hRepeat >= 1 && vRepeat >= 1 && vROffset >= 128",
            {{"hRepeat", terms}, {"vRepeat", results}, {"vROffset", pitch}});

    const Stride out{params.dst_block_stride.checked("dstBlkStride"), 0};
    const Range masked = repeats(mask, true, sizeof(half), 1);
    const auto over = [&](uint32_t count, Stride to, Stride src0, Stride src1) {
        return Range{false, count, {masked.mask[0], masked.mask[1]}, to, src0, src1};
    };
    const uint32_t weights_each = terms * (params.weighs_each_block ? kBlocks : 1);
    const Stride weight_stride = params.weighs_each_block ? Stride{} : Stride{0, 1};
    const Tensor products = work.as(dst.dtype), spread = products[terms * kMaxLanes];
    for (uint32_t result = 0; result < results; ++result) {
        const Tensor sum = dst[result * pitch];
        gather_blocks(products, src, offsets[result * terms * kBlocks], terms, {});
        fill_blocks(spread, weights[result * weights_each], weights_each);
        barrier(Pipe::V);
        binary(Op::Mul, products, products, spread, over(terms, {}, {}, weight_stride));
        barrier(Pipe::V);
        copy(sum, products, over(1, out, {}, {}));
        barrier(Pipe::V);
        binary(Op::Add, sum, products[kMaxLanes], sum, over(terms - 1, out, {}, out));
        barrier(Pipe::V);
    }
}

}  // namespace emu::vec
