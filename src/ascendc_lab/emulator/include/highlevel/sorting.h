// Full sorts and TopK, from Sort32 and MrgSort.
#pragma once

#include "highlevel/tilings.h"
#include "highlevel/workspace.h"
#include "vector/sort.h"

namespace AscendC {

struct TopKInfo {
    int32_t outter = 1;
    int32_t inner, n;
};

}  // namespace AscendC

namespace emu::hl {

struct Ranked {
    const Tensor& values;
    const Tensor* indices;  // of a source, null for 0, 1, 2 and so on
};

void sort(const Tensor& dst, const Tensor& scores, const Tensor& indices, const Tensor& work,
          int32_t runs_of_32);
void extract(Ranked dst, const Tensor& sorted, uint64_t count);
void top_k(Ranked dst, Ranked src, const Tensor* finished, int32_t k, const AscendC::TopKInfo& info,
           AscendC::TopKMode mode, bool largest, Workspace work);

}  // namespace emu::hl

namespace AscendC {

// A sorted entry takes 8 bytes, and these give its place in elements of T.
template <typename T>
uint32_t GetSortOffset(uint32_t entries) {
    return entries * 8 / sizeof(T);
}
template <typename T>
uint32_t GetSortLen(uint32_t entries) {
    return GetSortOffset<T>(entries);
}

// On A2 scores are sorted as they are, so there is nothing to prepare.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
    EMU_FLOATS("Concat", T);
    concat = src;
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
          const LocalTensor<uint32_t>& index, const LocalTensor<T>& tmp, int32_t repeatTime,
          emu::Site site = {}) {
    EMU_FLOATS("Sort", T);
    emu::Call call("Sort", site);
    if (!isFullSort) return Sort32(dst, concat, index, repeatTime);
    emu::hl::sort(dst.raw, concat.raw, index.raw, tmp.raw, repeatTime);
}

template <typename T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
             const LocalTensor<T>& sorted, int32_t repeatTime, emu::Site site = {}) {
    EMU_FLOATS("Extract", T);
    emu::Call call("Extract", site);
    emu::hl::extract({dstValue.raw, &dstIndex.raw}, sorted.raw,
                     32 * emu::fit_field("repeatTime", repeatTime, 8));
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t lengths[],
             uint32_t sortedNum[], uint16_t validBit, int32_t repeatTime, emu::Site site = {}) {
    emu::Call call("MrgSort", site);
    MrgSort4Info info(lengths, isExhaustedSuspension, validBit, 1);
    info.repeatTimes = repeatTime;
    MrgSort(dst, lists, info);
    for (int list = 0; isExhaustedSuspension && list < MRG_SORT_ELEMENT_LEN; ++list)
        sortedNum[list] = emu::vec::merged_from(list);
}

#define EMU_TOP_K(TMP, work, Name)                                                           \
    template <typename T, bool isInitIndex = false, bool isHasfinish = false,                \
              bool isReuseSrc = false, TopKMode mode = TopKMode::TOPK_NORMAL>                \
    void Name(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex,          \
              const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndex,               \
              const LocalTensor<bool>& finish, TMP() int32_t k, const TopkTiling&,           \
              const TopKInfo& info, bool isLargest = true, emu::Site site = {}) {            \
        EMU_FLOATS(#Name, T);                                                                \
        emu::Call call(#Name, site);                                                         \
        emu::hl::top_k({dstValue.raw, &dstIndex.raw},                                        \
                       {src.raw, isInitIndex ? &srcIndex.raw : nullptr},                     \
                       isHasfinish ? &finish.raw : nullptr, k, info, mode, isLargest, work); \
    }
EMU_BOTH_FORMS(EMU_TOP_K, TopK)
#undef EMU_TOP_K

}  // namespace AscendC
