// Tiling structures of the high-level vector APIs, shared by host and kernel.
//
// The emulator reads only shapes from them: it splits the work to fit the scratch that it is given.
// Those that the API reference does not spell out hold just those shapes.
#pragma once

#include <cstdint>

#include "basic/shape_info.h"

namespace AscendC {

enum class ReducePattern : uint32_t { AR = 0, RA };
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

enum class SortType { RADIX_SORT, MERGE_SORT };

// On A2 only the host helper takes one.
struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false;
};

struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};

namespace tiling {

struct SoftMaxTiling {
    uint32_t srcM = 0, srcK = 0, srcSize = 0;
    uint32_t outMaxM = 0, outMaxK = 0, outMaxSize = 0;
    uint32_t splitM = 0, splitK = 0, splitSize = 0;
    uint32_t reduceM = 0, reduceK = 0, reduceSize = 0;
    uint32_t rangeM = 0, tailM = 0, tailSplitSize = 0, tailReduceSize = 0;
};
struct LogSoftMaxTiling : SoftMaxTiling {};

struct LayerNormTiling {
    uint32_t bLength = 0, sLength = 0, hLength = 0, originalHLength = 0;
};
struct LayerNormGradTiling : LayerNormTiling {};
struct LayerNormGradBetaTiling : LayerNormTiling {};
struct DeepNormTiling : LayerNormTiling {};

struct LayerNormSeparateTiling {
    uint32_t aLength = 0, rLength = 0;
};

struct RmsNormTiling : LayerNormTiling {
    float reciprocalOfHLength = 0;
    uint32_t mainBshLength = 0, mainBsLength = 0, mainBsLengthAlign = 0;
    uint32_t loopRound = 0, inputTailPos = 0, tailBshLength = 0, tailBsLength = 0;
};

struct PadTiling {
    uint32_t srcHeight = 0, srcWidth = 0, srcOriHeight = 0, srcOriWidth = 0;
};

struct UnPadTiling {
    uint32_t srcHeight = 0, srcWidth = 0;
};

struct ConfusionTransposeTiling {
    uint32_t lengths[4] = {};
    uint32_t reserved[14] = {};  // programs copy this structure by its size in CANN
};

struct TopkTiling {
    int32_t tmpLocalSize = 0, allDataSize = 0;
};

}  // namespace tiling
}  // namespace AscendC

#define EMU_TILING_NAME(Name)    \
    using AscendC::tiling::Name; \
    namespace optiling {         \
    using AscendC::tiling::Name; \
    }
EMU_TILING_NAME(SoftMaxTiling)
EMU_TILING_NAME(LogSoftMaxTiling)
EMU_TILING_NAME(LayerNormTiling)
EMU_TILING_NAME(LayerNormGradTiling)
EMU_TILING_NAME(LayerNormGradBetaTiling)
EMU_TILING_NAME(LayerNormSeparateTiling)
EMU_TILING_NAME(DeepNormTiling)
EMU_TILING_NAME(RmsNormTiling)
EMU_TILING_NAME(PadTiling)
EMU_TILING_NAME(UnPadTiling)
EMU_TILING_NAME(ConfusionTransposeTiling)
EMU_TILING_NAME(TopkTiling)
#undef EMU_TILING_NAME
