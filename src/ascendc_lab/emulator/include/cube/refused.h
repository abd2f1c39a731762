// Cube APIs that the emulator lacks. They are declared so that portable code, which names them in
// templates it never uses on A2, still compiles, and so that a real use is refused by name.
#pragma once

#include <cstdint>

#include "cube/fixpipe.h"
#include "cube/layout_copy.h"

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

template <typename T>
void DataCopy(const LocalTensor<T>&, const LocalTensor<T>&, const Nd2NzParams&) {
    static_assert(emu::never<T>,
                  "[unsupported] The emulator lacks DataCopy from UB to L1 with Nd2NzParams. Copy "
                  "to GM on the vector core, then to L1 on the cube core.");
}

template <typename T>
void DataCopyPad(const LocalTensor<T>&, const LocalTensor<T>&, const DataCopyExtParams&,
                 const Nd2NzParams&) {
    static_assert(emu::never<T>,
                  "[unsupported] The emulator lacks DataCopyPad from UB to L1. Copy to GM on the "
                  "vector core, then to L1 on the cube core.");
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

#define EMU_REFUSE(name, why)                                                \
    template <typename... Types, typename... Arguments>                      \
    void name(const Arguments&...) {                                         \
        static_assert(emu::never<Arguments...>, "[unsupported] " #name why); \
    }
#define EMU_NOT_ON_A2(name) EMU_REFUSE(name, " does not exist on Atlas A2/A3.")
EMU_NOT_ON_A2(BroadCastVecToMM)
EMU_NOT_ON_A2(Conv2D)
EMU_NOT_ON_A2(DataCopyL1ToUB)
EMU_NOT_ON_A2(LoadDataUnzip)
EMU_NOT_ON_A2(LoadDataWithStride)
EMU_NOT_ON_A2(LoadUnzipIndex)
EMU_NOT_ON_A2(MmadMx)
EMU_NOT_ON_A2(SetFixPipeAddr)
EMU_NOT_ON_A2(SetFixPipeClipRelu)
EMU_REFUSE(LoadImageToLocal, " needs the image preprocessor (AIPP), which the emulator lacks.")
EMU_REFUSE(SetAippFunctions, " needs the image preprocessor (AIPP), which the emulator lacks.")
#undef EMU_NOT_ON_A2
#undef EMU_REFUSE

}  // namespace AscendC
