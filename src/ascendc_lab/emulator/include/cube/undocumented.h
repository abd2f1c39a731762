// Names outside the API reference that CATLASS relies on.
#pragma once

#include <cstdint>

#include "basic/caches.h"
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

// Says where in GM the chip keeps its cross-core flags. The emulator keeps them itself.
inline void SetSyncBaseAddr(uint64_t /*address*/) {}

}  // namespace AscendC

// Built-in functions of bisheng. A program's own templates of these names are preferred.
namespace emu::builtins {

template <typename T, typename U>
constexpr std::common_type_t<T, U> min(T a, U b) {
    return b < a ? b : a;
}

template <typename T, typename U>
constexpr std::common_type_t<T, U> max(T a, U b) {
    return a < b ? b : a;
}

inline void icache_preload(int64_t length) { AscendC::ICachePreLoad(length); }

}  // namespace emu::builtins
using namespace emu::builtins;
