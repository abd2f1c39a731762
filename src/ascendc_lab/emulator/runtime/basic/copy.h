// What the families of copy instructions share.
#pragma once

#include <cstdint>

#include "basic/data_copy.h"
#include "core/instruction.h"

namespace emu {

// DataCopy in blocks on the routes that do not join GM, UB and L1, such as L1 to BT.
void copy_on_cube_route(const Tensor& dst, const Tensor& src,
                        const AscendC::DataCopyParams& params);

// DataCopy by count on those routes.
void copy_on_cube_route(const Tensor& dst, const Tensor& src, uint64_t count);

// How a store to GM uses its destination under the core's atomic mode: Write or Atomic.
Use store_use();

// Stores a run of bytes to GM under the core's atomic mode.
void store_to_gm(uint8_t* dst, const uint8_t* src, uint64_t bytes);

}  // namespace emu
