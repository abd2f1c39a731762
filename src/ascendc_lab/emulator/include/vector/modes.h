// The vector unit's mask register and saturation switches.
#pragma once

#include "vector/range.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL = 0, COUNTER };
enum class SaturationMode : uint8_t { FLOAT, CAST };

}  // namespace AscendC

namespace emu::vec {

void set_mask_mode(AscendC::MaskMode mode);
void set_mask(uint64_t high, uint64_t low);
void set_mask_length(uint64_t length, AscendC::MaskMode mode);
bool& saturates(AscendC::SaturationMode mode);
// Puts the mask and its mode back as they are when a kernel starts.
void reset_mask_state();

}  // namespace emu::vec

namespace AscendC {

inline void SetMaskCount(emu::Site site = {}) {
    emu::Call call("SetMaskCount", site);
    emu::vec::set_mask_mode(MaskMode::COUNTER);
}

inline void SetMaskNorm(emu::Site site = {}) {
    emu::Call call("SetMaskNorm", site);
    emu::vec::set_mask_mode(MaskMode::NORMAL);
}

inline void ResetMask(emu::Site site = {}) {
    emu::Call call("ResetMask", site);
    emu::vec::set_mask(FULL_MASK, FULL_MASK);
}

// The register takes both words as they are; the mode in force says what they mean.
template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, emu::Site site = {}) {
    emu::Call call("SetVectorMask", site);
    emu::vec::set_mask(maskHigh, maskLow);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len, emu::Site site = {}) {
    emu::Call call("SetVectorMask", site);
    emu::vec::set_mask_length(static_cast<uint32_t>(len), mode);
}

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat, emu::Site site = {}) {
    emu::Call call("SetSaturationFlag", site);
    emu::vec::saturates(mode) = enableSat;
}

template <SaturationMode mode>
bool GetSaturationFlag(emu::Site site = {}) {
    emu::Call call("GetSaturationFlag", site);
    return emu::vec::saturates(mode);
}

// Bit 48 of the control register is set when floats do not saturate.
template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value, emu::Site site = {}) {
    static_assert(startBit == 48 && endBit == 48,
                  "[unsupported] On A2, SetCtrlSpr has only bit 48.");
    SetSaturationFlag<SaturationMode::FLOAT>(value == 0, site);
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr(emu::Site site = {}) {
    static_assert(startBit == 48 && endBit == 48,
                  "[unsupported] On A2, GetCtrlSpr has only bit 48.");
    return !GetSaturationFlag<SaturationMode::FLOAT>(site);
}

struct AscendCUtils {
    static void SetOverflow(uint64_t passes_inf, emu::Site site = {}) {
        SetCtrlSpr<48, 48>(static_cast<int64_t>(passes_inf), site);
    }
};

}  // namespace AscendC
