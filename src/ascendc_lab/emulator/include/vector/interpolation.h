// Weighted sums of gathered blocks.
#pragma once

#include "vector/range.h"

namespace emu::vec {

struct Interpolation {
    RepeatTime terms;  // repeats that are summed into one result
    bool weighs_each_block;
    Field<uint16_t> dst_block_stride;
    Field<uint16_t> dst_pitch;  // elements from one result to the next
    RepeatTime results;
};

void interpolate(const Tensor& dst, const Tensor& src, const Tensor& offsets, const Tensor& weights,
                 const Tensor& work, Mask mask, const Interpolation& params);

}  // namespace emu::vec

namespace AscendC {

template <typename T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1,
                           emu::vec::Mask mask, emu::vec::RepeatTime hRepeat, bool repeatMode,
                           emu::Field<uint16_t> dstBlkStride, emu::Field<uint16_t> vROffset,
                           emu::vec::RepeatTime vRepeat,
                           const LocalTensor<uint8_t>& sharedTmpBuffer, emu::Site site = {}) {
    EMU_TAKES("BilinearInterpolation", T, "", half);
    emu::Call call("BilinearInterpolation", site);
    emu::vec::interpolate(dst.raw, src0.raw, src0Offset.raw, src1.raw, sharedTmpBuffer.raw, mask,
                          {hRepeat, repeatMode, dstBlkStride, vROffset, vRepeat});
}

}  // namespace AscendC
