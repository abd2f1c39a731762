// The shape that a tensor may carry along for DumpTensor and some high-level APIs.
#pragma once

#include <cstdint>

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

enum class DataFormat : uint8_t { ND = 0, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
    // Fixed, so that the runtime and every kernel agree on the layout.
    static constexpr int kMaxDims = 8;

    ShapeInfo() = default;
    ShapeInfo(uint8_t dims, const uint32_t lengths[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dims, lengths, dims, lengths, format) {}
    ShapeInfo(uint8_t dims, const uint32_t lengths[], uint8_t original_dims,
              const uint32_t original_lengths[], DataFormat format);

    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[kMaxDims] = {};
    uint32_t originalShape[kMaxDims] = {};
    DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo& info) {
    int size = 1;
    for (int dim = 0; dim < info.shapeDim; ++dim) size *= static_cast<int>(info.shape[dim]);
    return size;
}

}  // namespace AscendC
