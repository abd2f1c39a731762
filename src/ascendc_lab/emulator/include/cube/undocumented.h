// Names outside the API reference that CATLASS relies on.
#pragma once

#include <cstdint>

#include "cube/load_image.h"

namespace AscendC {

template <typename T>
struct SizeOfBits {
    static constexpr uint32_t value = emu::is_one_of<T, int4b_t> ? 4 : 8 * sizeof(T);
};

inline void Load3DSetFMatrixCal(emu::Field<uint16_t> l1H, emu::Field<uint16_t> l1W,
                                const uint8_t padList[4], emu::Site site = {}) {
    SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT, site);
}

}  // namespace AscendC
