// Sorting into descending order. A sorted entry takes 8 bytes: the score, then its index.
#pragma once

#include "vector/range.h"

namespace AscendC {

inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

template <typename T>
struct MrgSortSrcList {
    MrgSortSrcList() {}
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                   const LocalTensor<T>& third, const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}

    LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
    MrgSort4Info() {}
    MrgSort4Info(const uint16_t lengths[], bool suspends, uint16_t valid_bits, uint16_t times)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(suspends),
          validBit(valid_bits),
          repeatTimes(times) {}

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    emu::Field<uint8_t> repeatTimes = 1;
};

}  // namespace AscendC

namespace emu::vec {

void sort32(const Tensor& dst, const Tensor& scores, const Tensor& indices, RepeatTime times);
void merge(const Tensor& dst, const Tensor lists[], const AscendC::MrgSort4Info& info);
// How many entries the last merge took from a list.
uint16_t merged_from(int list);

}  // namespace emu::vec

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
            const LocalTensor<uint32_t>& src1, int32_t repeatTime, emu::Site site = {}) {
    EMU_FLOATS("Sort32", T);
    emu::Call call("Sort32", site);
    emu::vec::sort32(dst.raw, src0.raw, src1.raw, repeatTime);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             emu::Site site = {}) {
    EMU_FLOATS("MrgSort", T);
    emu::Call call("MrgSort", site);
    const emu::Tensor lists[] = {src.src1.raw, src.src2.raw, src.src3.raw, src.src4.raw};
    emu::vec::merge(dst.raw, lists, params);
}

inline void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4,
                             emu::Site site = {}) {
    emu::Call call("GetMrgSortResult", site);
    list1 = emu::vec::merged_from(0);
    list2 = emu::vec::merged_from(1);
    list3 = emu::vec::merged_from(2);
    list4 = emu::vec::merged_from(3);
}

}  // namespace AscendC
