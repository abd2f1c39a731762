// TCubeTiling: how one matrix product is cut up among cores and buffers.
#pragma once

#include <cstddef>
#include <cstdint>

// In CANN's order, since kernels read the structure from raw bytes.
// clang-format off
#define EMU_CUBE_TILING_FIELDS(X)                                                   \
    X(usedCoreNum) X(M) X(N) X(Ka) X(Kb)                                            \
    X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK)         \
    X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength)                \
    X(iterateOrder) X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize)      \
    X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb)         \
    X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C)                \
    X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG) X(ALayoutInfoD) \
    X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) \
    X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG)                \
    X(CLayoutInfoS2) X(BatchNum) X(mxTypePara)
// clang-format on

namespace AscendC::tiling {

struct TCubeTiling {
#define EMU_FIELD(name) int32_t name = 0;
    EMU_CUBE_TILING_FIELDS(EMU_FIELD)
#undef EMU_FIELD
};

}  // namespace AscendC::tiling

namespace optiling {

// The host's view. It has the same bytes as the kernel's, so it nests in other tiling data as is.
class TCubeTiling {
public:
#define EMU_FIELD(name)                                      \
    void set_##name(int32_t value) { fields_.name = value; } \
    int32_t get_##name() const { return fields_.name; }
    EMU_CUBE_TILING_FIELDS(EMU_FIELD)
#undef EMU_FIELD

    size_t GetDataSize() const { return sizeof(fields_); }
    void SaveToBuffer(void* buffer, size_t capacity) const;

    AscendC::tiling::TCubeTiling& emu_fields() { return fields_; }

private:
    AscendC::tiling::TCubeTiling fields_;
};

}  // namespace optiling
