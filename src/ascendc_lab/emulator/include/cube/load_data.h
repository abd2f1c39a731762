// Loads that move whole fractals of 512 bytes into L1, L0A and L0B, and Fill.
#pragma once

#include <cstdint>

#include "basic/data_copy.h"

namespace AscendC {

// Indices, strides and gaps count fractals. A2 makes no use of sid.
struct LoadData2DParams {
    using U16 = emu::Field<uint16_t>;

    LoadData2DParams() {}
    LoadData2DParams(U16 start, emu::Field<uint8_t> repeats, U16 src_stride, uint8_t stream_id,
                     U16 dst_gap, bool transposes, uint8_t descends)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(src_stride),
          sid(stream_id),
          dstGap(dst_gap),
          ifTranspose(transposes),
          addrMode(descends) {}

    U16 startIndex = 0;
    emu::Field<uint8_t> repeatTimes = 0;
    U16 srcStride = 0;
    uint8_t sid = 0;
    U16 dstGap = 0;
    bool ifTranspose = false;
    uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// startIndex and srcStride count squares, each of 1, 2 or 4 fractals; the gaps count fractals.
struct LoadData2dTransposeParams {
    using U16 = emu::Field<uint16_t>;

    LoadData2dTransposeParams() {}
    LoadData2dTransposeParams(U16 start, emu::Field<uint8_t> repeats, U16 src_stride, U16 dst_gap,
                              U16 dst_fractal_gap, uint8_t descends = 0)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(src_stride),
          dstGap(dst_gap),
          dstFracGap(dst_fractal_gap),
          addrMode(descends) {}

    U16 startIndex = 0;
    emu::Field<uint8_t> repeatTimes = 0;
    U16 srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t addrMode = 0;
};

// A block is 32 bytes in L1 and 512 bytes in L0A and L0B.
template <typename T>
struct InitConstValueParams {
    using U16 = emu::Field<uint16_t>;

    InitConstValueParams() {}
    InitConstValueParams(U16 repeats, U16 blocks, U16 gap, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

    U16 repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue{};
};

}  // namespace AscendC

namespace emu {

void load_fractals(const Tensor& dst, const Tensor& src, const AscendC::LoadData2DParams& params);
void load_squares(const Tensor& dst, const Tensor& src,
                  const AscendC::LoadData2dTransposeParams& params);
void load_sparse(const Tensor& dst, const Tensor& src, const Tensor& indices,
                 const AscendC::LoadData2DParams& params);
// initValue holds the element's bits.
void fill_blocks(const Tensor& dst, const AscendC::InitConstValueParams<uint64_t>& params);

template <typename T>
constexpr void require_fractal_element() {
    static_assert(sizeof(AscendC::PrimT<T>) <= 4,
                  "[unsupported-dtype] LoadData moves elements of at most 32 bits.");
}

}  // namespace emu

namespace AscendC {

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params,
              emu::Site site = {}) {
    emu::require_fractal_element<T>();
    emu::Call call("LoadData", site);
    emu::load_fractals(dst.raw, src.raw, params);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params,
              emu::Site site = {}) {
    emu::require_fractal_element<T>();
    emu::Call call("LoadData", site);
    emu::load_fractals(dst.raw, src.raw, params);
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, emu::Site site = {}) {
    emu::require_fractal_element<T>();
    emu::Call call("LoadDataWithTranspose", site);
    emu::load_squares(dst.raw, src.raw, params);
}

// Of the parameters, the chip reads only startIndex and repeatTimes.
template <typename T = int8_t, typename U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<U>& idx, const LoadData2DParams& params,
                        emu::Site site = {}) {
    static_assert(
        emu::is_one_of<PrimT<T>, int8_t> && emu::is_one_of<PrimT<U>, uint8_t>,
        "[unsupported-dtype] LoadDataWithSparse takes int8_t weights and uint8_t indices.");
    emu::Call call("LoadDataWithSparse", site);
    emu::load_sparse(dst.raw, src.raw, idx.raw, params);
}

template <typename T, typename U = PrimT<T>>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, emu::Site site = {}) {
    static_assert(emu::is_one_of<U, PrimT<T>>,
                  "[dtype-mismatch] Fill's value must have the tensor's element type.");
    static_assert(sizeof(U) == 2 || sizeof(U) == 4,
                  "[unsupported-dtype] Fill writes elements of 16 or 32 bits. View the tensor as "
                  "uint16_t with ReinterpretCast.");
    emu::Call call("Fill", site);
    emu::fill_blocks(dst.raw, {params.repeatTimes, params.blockNum, params.dstGap,
                               emu::bits_of_value(params.initValue)});
}

// Fill's earlier name.
template <typename T, typename U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params,
                    emu::Site site = {}) {
    emu::Call call("InitConstValue", site);
    Fill(dst, params);
}

}  // namespace AscendC
