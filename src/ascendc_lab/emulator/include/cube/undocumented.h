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

// Built-in functions of bisheng. The packs make any other min or max in reach the better match.
namespace emu::builtins {

template <typename... Pair, std::enable_if_t<sizeof...(Pair) == 2, int> = 0>
constexpr std::common_type_t<Pair...> min(Pair... pair) {
    const std::common_type_t<Pair...> values[] = {
        static_cast<std::common_type_t<Pair...>>(pair)...};
    return values[values[1] < values[0]];
}

template <typename... Pair, std::enable_if_t<sizeof...(Pair) == 2, int> = 0>
constexpr std::common_type_t<Pair...> max(Pair... pair) {
    const std::common_type_t<Pair...> values[] = {
        static_cast<std::common_type_t<Pair...>>(pair)...};
    return values[values[0] < values[1]];
}

inline void icache_preload(int64_t length) { AscendC::ICachePreLoad(length); }

}  // namespace emu::builtins
using namespace emu::builtins;
