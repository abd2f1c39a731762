// Mmad: C (Nz, in L0C) = A (Zz, in L0A) x B (Zn, in L0B), added to zero, a bias or C itself.
#pragma once

#include <cstdint>

#include "basic/tensors.h"
#include "emu/field.h"

namespace AscendC {

struct MmadParams {
    using U16 = emu::Field<uint16_t>;

    MmadParams() {}
    MmadParams(U16 rows, U16 columns, U16 depth, uint8_t unit_flag, bool from_bias_table,
               bool from_zero)
        : m(rows),
          n(columns),
          k(depth),
          unitFlag(unit_flag),
          cmatrixSource(from_bias_table),
          cmatrixInitVal(from_zero) {}
    MmadParams(U16 rows, U16 columns, U16 depth, bool accumulates, int32_t offset, bool sparse,
               bool winograd_a, bool winograd_b)
        : m(rows),
          n(columns),
          k(depth),
          isBias(accumulates),
          fmOffset(offset),
          enSsparse(sparse),
          enWinogradA(winograd_a),
          enWinogradB(winograd_b) {}

    U16 m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;
    bool kDirectionAlign = false;
    bool isBias = false;       // the old way to clear cmatrixInitVal
    bool disableGemv = false;  // of a later chip; refused where it would matter

    // A2 accepts these for the sake of older chips' code, and makes no use of them.
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
};

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

void SetHF32Mode(HF32Mode mode, emu::Site site = {});
void SetHF32TransMode(HF32TransMode mode, emu::Site site = {});
inline void SetHF32Mode(bool enables, emu::Site site = {}) { SetHF32Mode(HF32Mode{enables}, site); }
inline void SetHF32TransMode(bool to_zero, emu::Site site = {}) {
    SetHF32TransMode(HF32TransMode{to_zero}, site);
}

// These choose which fractal of C the Cube unit finishes first, which changes no value.
void SetMMLayoutTransform(bool alongRows, emu::Site site = {});
inline void SetMMRowMajor(emu::Site site = {}) { SetMMLayoutTransform(true, site); }
inline void SetMMColumnMajor(emu::Site site = {}) { SetMMLayoutTransform(false, site); }

}  // namespace AscendC

namespace emu {

// `bias` may be null.
void mmad(const Tensor& dst, const Tensor& a, const Tensor& b, const Tensor* bias,
          const AscendC::MmadParams& params);
void mmad_sparse(const Tensor& dst, const Tensor& a, const Tensor& b,
                 const AscendC::MmadParams& params);

template <typename C, typename A, typename B>
constexpr void require_mmad_types() {
    static_assert(
        std::is_same_v<A, B> && ((is_one_of<A, half, bfloat16_t, float> && is_one_of<C, float>) ||
                                 (is_one_of<A, int8_t, int4b_t> && is_one_of<C, int32_t>)),
        "[unsupported-dtype] Mmad multiplies two half, bfloat16_t or float matrices "
        "into float, or two int8_t or int4b_t matrices into int32_t.");
}

}  // namespace emu

namespace AscendC {

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
          const MmadParams& params, emu::Site site = {}) {
    emu::require_mmad_types<PrimT<T>, PrimT<U>, PrimT<S>>();
    emu::Call call("Mmad", site);
    emu::mmad(dst.raw, fm.raw, filter.raw, nullptr, params);
}

template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
          const LocalTensor<V>& bias, const MmadParams& params, emu::Site site = {}) {
    emu::require_mmad_types<PrimT<T>, PrimT<U>, PrimT<S>>();
    static_assert(std::is_same_v<PrimT<V>, PrimT<T>>,
                  "[unsupported-dtype] Mmad's bias has the result's type: float or int32_t.");
    emu::Call call("Mmad", site);
    emu::mmad(dst.raw, fm.raw, filter.raw, &bias.raw, params);
}

template <typename T = int32_t, typename U = int8_t>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm,
                    const LocalTensor<U>& filter, const MmadParams& params, emu::Site site = {}) {
    static_assert(emu::is_one_of<PrimT<T>, int32_t> && emu::is_one_of<PrimT<U>, int8_t>,
                  "[unsupported-dtype] MmadWithSparse multiplies int8_t matrices into int32_t.");
    emu::Call call("MmadWithSparse", site);
    emu::mmad_sparse(dst.raw, fm.raw, filter.raw, params);
}

}  // namespace AscendC
