// DataCopy and DataCopyPad, in their forms that leave the layout alone.
#pragma once

#include <cstdint>

#include "basic/tensors.h"
#include "emu/field.h"

namespace AscendC {

// Lengths and gaps count blocks of 32 bytes. A gap runs from one row's end to the next one's start.
struct DataCopyParams {
    DataCopyParams() {}
    DataCopyParams(emu::Field<uint16_t> count, emu::Field<uint16_t> length,
                   emu::Field<uint16_t> src_gap, emu::Field<uint16_t> dst_gap)
        : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}

    emu::Field<uint16_t> blockCount = 1;
    emu::Field<uint16_t> blockLen = 0;
    union {
        emu::Field<uint16_t> srcStride = 0;
        emu::Field<uint16_t> srcGap;
    };
    union {
        emu::Field<uint16_t> dstStride = 0;
        emu::Field<uint16_t> dstGap;
    };
};

// The length counts bytes. A gap counts bytes in GM, and blocks of 32 bytes in UB.
struct DataCopyExtParams {
    DataCopyExtParams() {}
    DataCopyExtParams(emu::Field<uint16_t> count, uint32_t length, uint32_t src_gap,
                      uint32_t dst_gap, uint32_t reserved)
        : blockCount(count),
          blockLen(length),
          srcStride(src_gap),
          dstStride(dst_gap),
          rsv(reserved) {}

    emu::Field<uint16_t> blockCount = 1;
    uint32_t blockLen = 0;
    uint32_t srcStride = 0;
    uint32_t dstStride = 0;
    uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool pads, emu::Field<uint8_t> left, emu::Field<uint8_t> right, T value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    emu::Field<uint8_t> leftPadding = 0;
    emu::Field<uint8_t> rightPadding = 0;
    T paddingValue{};
};

// paddingValue holds the element's bits.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

}  // namespace AscendC

namespace emu {

void copy_elements(const Tensor& dst, const Tensor& src, uint32_t count);
void copy_blocks(const Tensor& dst, const Tensor& src, const AscendC::DataCopyParams& params);
void load_padded(const Tensor& dst, const Tensor& src, const AscendC::DataCopyExtParams& params,
                 const AscendC::DataCopyPadParams& padding);
void store_exact(const Tensor& dst, const Tensor& src, const AscendC::DataCopyExtParams& params);
void set_pad_value(uint64_t bits);
AscendC::DataCopyExtParams widen(const AscendC::DataCopyParams& params);

template <typename T>
uint64_t bits_of_value(const T& value) {
    static_assert(sizeof(T) <= sizeof(uint64_t));
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(T));
    return bits;
}

template <typename T, typename U>
constexpr void require_same_element() {
    static_assert(std::is_same_v<AscendC::PrimT<T>, AscendC::PrimT<U>>,
                  "[dtype-mismatch] A copy moves bytes and converts nothing, so both tensors need "
                  "the same element type. Copy first, then Cast in UB.");
}

}  // namespace emu

namespace AscendC {

#define EMU_DATA_COPY(Dst, Src)                                                                \
    template <typename T, typename U>                                                          \
    void DataCopy(const Dst<T>& dst, const Src<U>& src, uint32_t count, emu::Site site = {}) { \
        emu::require_same_element<T, U>();                                                     \
        emu::Call call("DataCopy", site);                                                      \
        emu::copy_elements(dst.raw, src.raw, count);                                           \
    }                                                                                          \
    template <typename T, typename U>                                                          \
    void DataCopy(const Dst<T>& dst, const Src<U>& src, const DataCopyParams& params,          \
                  emu::Site site = {}) {                                                       \
        /* Between local memories the route decides: L1 to BT converts. */                     \
        if constexpr (!std::is_same_v<Dst<T>, Src<T>>) emu::require_same_element<T, U>();      \
        emu::Call call("DataCopy", site);                                                      \
        emu::copy_blocks(dst.raw, src.raw, params);                                            \
    }
EMU_DATA_COPY(LocalTensor, GlobalTensor)
EMU_DATA_COPY(GlobalTensor, LocalTensor)
EMU_DATA_COPY(LocalTensor, LocalTensor)
#undef EMU_DATA_COPY

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<PrimT<T>>& padding,
                 emu::Site site = {}) {
    emu::Call call("DataCopyPad", site);
    emu::load_padded(dst.raw, src.raw, params,
                     {padding.isPad, padding.leftPadding, padding.rightPadding,
                      emu::bits_of_value(padding.paddingValue)});
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& padding,
                 emu::Site site = {}) {
    emu::Call call("DataCopyPad", site);
    emu::load_padded(dst.raw, src.raw, emu::widen(params), padding);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params, emu::Site site = {}) {
    emu::Call call("DataCopyPad", site);
    emu::store_exact(dst.raw, src.raw, params);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params, emu::Site site = {}) {
    emu::Call call("DataCopyPad", site);
    emu::store_exact(dst.raw, src.raw, emu::widen(params));
}

// The value that DataCopyPad pads with when isPad is false.
template <typename T, TPosition position = TPosition::MAX>
void SetPadValue(T value, emu::Site site = {}) {
    static_assert(
        position == TPosition::MAX || position == TPosition::VECIN || position == TPosition::VECOUT,
        "[invalid-argument] SetPadValue applies to copies from GM to VECIN or VECOUT.");
    emu::Call call("SetPadValue", site);
    emu::set_pad_value(emu::bits_of_value(value));
}

}  // namespace AscendC
