// Forms of LoadData and DataCopy that A2 lacks. They are declared so that portable code, which
// names them in templates it never uses on A2, still compiles, and a real use is refused by name.
#pragma once

#include <cstdint>

#include "basic/data_copy.h"

namespace AscendC {

struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

template <typename T>
struct LoadData3DParamsV1 {
    static_assert(emu::never<T>,
                  "[unsupported] Atlas A2/A3 has no LoadData3DParamsV1. Use LoadData3DParamsV2.");
};

// Params is deduced so that a braced list still means LoadData2DParams.
template <typename T, template <typename> class Src, typename Params,
          std::enable_if_t<std::is_same_v<Params, LoadData2DParamsV2>, int> = 0>
void LoadData(const LocalTensor<T>&, const Src<T>&, const Params&) {
    static_assert(
        emu::never<T>,
        "[unsupported] Atlas A2/A3 has no LoadData with LoadData2DParamsV2. Use LoadData2DParams.");
}

enum class BlockMode : uint8_t { BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR };
struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
};

template <typename Dst, typename Src>
void DataCopy(const Dst&, const Src&, const DataCopyParams&, const DataCopyEnhancedParams&) {
    static_assert(emu::never<Dst>,
                  "[unsupported] DataCopyEnhancedParams steers copies between L0C and UB, which "
                  "Atlas A2/A3 lacks. Use Fixpipe to GM.");
}

}  // namespace AscendC
