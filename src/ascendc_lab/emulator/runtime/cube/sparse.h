// The hidden buffer that LoadDataWithSparse fills and MmadWithSparse reads.
#pragma once

#include <array>
#include <cstdint>

#include "basic/positions.h"
#include "core/core.h"

namespace emu {

// Two bits for each weight in L0B, at a quarter of the weight's address.
struct SparseIndices : State {
    static constexpr uint32_t kWeightsPerByte = 4;
    std::array<uint8_t, AscendC::TOTAL_L0B_SIZE / kWeightsPerByte> bytes{};
};

}  // namespace emu
