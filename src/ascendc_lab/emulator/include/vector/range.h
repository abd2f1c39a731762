// Which elements a vector instruction covers: a count, or a mask, repeats and strides.
#pragma once

#include <cstdint>
#include <type_traits>

#include "basic/tensors.h"
#include "emu/field.h"
#include "vector/rules.h"

namespace AscendC {

inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16;
inline constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

// Strides count blocks of 32 bytes, from one start to the next.
struct UnaryRepeatParams {
    UnaryRepeatParams() {}
    UnaryRepeatParams(emu::Field<uint16_t> dst_block, emu::Field<uint16_t> src_block,
                      emu::Field<uint8_t> dst_repeat, emu::Field<uint8_t> src_repeat,
                      bool second_half = false)
        : dstBlkStride(dst_block),
          srcBlkStride(src_block),
          dstRepStride(dst_repeat),
          srcRepStride(src_repeat),
          halfBlock(second_half) {}

    emu::Field<uint16_t> dstBlkStride = 1;
    emu::Field<uint16_t> srcBlkStride = 1;
    emu::Field<uint8_t> dstRepStride = 8;
    emu::Field<uint8_t> srcRepStride = 8;
    bool halfBlock = false;  // reserved, as are the rest
    uint32_t blockNumber = DEFAULT_BLK_NUM;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

struct BinaryRepeatParams {
    using Stride = emu::Field<uint8_t>;

    BinaryRepeatParams() {}
    BinaryRepeatParams(Stride dst_block, Stride src0_block, Stride src1_block, Stride dst_repeat,
                       Stride src0_repeat, Stride src1_repeat)
        : dstBlkStride(dst_block),
          src0BlkStride(src0_block),
          src1BlkStride(src1_block),
          dstRepStride(dst_repeat),
          src0RepStride(src0_repeat),
          src1RepStride(src1_repeat) {}

    Stride dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    Stride dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    uint32_t blockNumber = DEFAULT_BLK_NUM;  // reserved, as are the rest
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

}  // namespace AscendC

namespace emu::vec {

using RepeatTime = Field<uint8_t>;

// The mask argument in either of its forms: a length, or an array of bits.
struct Mask {
    template <typename T, std::enable_if_t<std::is_convertible_v<T, uint64_t>, int> = 0>
    Mask(T lanes) : length(static_cast<uint64_t>(lanes)) {}
    Mask(const uint64_t* words) : bits(words) {}

    uint64_t length = 0;
    const uint64_t* bits = nullptr;
};

struct Stride {
    // Each repeat starts where the last one ended, whatever the element type.
    static constexpr uint32_t kPacked = UINT32_MAX;

    uint32_t block = 1;
    uint32_t repeat = kPacked;
};

struct Range {
    bool is_counted = true;
    uint64_t count = 0;  // elements if is_counted, else repeats
    uint64_t mask[2] = {};
    Stride dst, src0, src1;
};

// These read and update the core's mask register as the public APIs do, and report a value that
// does not fit its field. `element_bytes` is the size of the instruction's widest type.
Range first(int64_t count, bool sets_mask = true);
Range repeats(Mask mask, bool sets_mask, uint32_t element_bytes, uint64_t times);
Range repeats(Mask mask, bool sets_mask, uint32_t element_bytes, RepeatTime times,
              const AscendC::UnaryRepeatParams& strides);
Range repeats(Mask mask, bool sets_mask, uint32_t element_bytes, RepeatTime times,
              const AscendC::BinaryRepeatParams& strides);

template <typename T, typename U = T>
inline constexpr uint32_t widest = sizeof(AscendC::PrimT<T>) > sizeof(AscendC::PrimT<U>)
                                       ? sizeof(AscendC::PrimT<T>)
                                       : sizeof(AscendC::PrimT<U>);

template <typename T, typename... Allowed>
inline constexpr bool holds = is_one_of<AscendC::PrimT<T>, Allowed...>;

}  // namespace emu::vec

// The element types that an API takes on A2. Each of these is used as CHECK("Name", T).
#define EMU_TAKES(api, T, advice, ...)                                                       \
    static_assert(emu::vec::holds<T, __VA_ARGS__>,                                           \
                  "[unsupported-dtype] On A2, " api " takes only these types: " #__VA_ARGS__ \
                  ". " advice)
#define EMU_CAST_ADVICE \
    "Cast to float first (int8_t and uint8_t to half), and Cast the result back."
#define EMU_BITS_ADVICE "ReinterpretCast the tensors to one of them."
#define EMU_FLOATS(api, T) EMU_TAKES(api, T, EMU_CAST_ADVICE, half, float)
#define EMU_NUMBERS(api, T) EMU_TAKES(api, T, EMU_CAST_ADVICE, half, float, int16_t, int32_t)
#define EMU_WORDS(api, T)                                                                   \
    EMU_TAKES(api, T, EMU_BITS_ADVICE, half, bfloat16_t, float, int16_t, uint16_t, int32_t, \
              uint32_t)
