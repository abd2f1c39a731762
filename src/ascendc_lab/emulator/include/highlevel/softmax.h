// SoftMax and its relatives, on the rows of an ND matrix.
#pragma once

#include "highlevel/tilings.h"
#include "highlevel/workspace.h"

namespace AscendC {

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
    uint32_t loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375f;
};

enum class SoftmaxMode { SOFTMAX_NORMAL = 0, SOFTMAX_OUTPUT_WITHOUT_BRC = 1 };

struct SoftmaxConfig {
    bool isCheckTiling = true;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

}  // namespace AscendC

namespace emu::hl {

// The figures that a softmax keeps for each row. Each fills a block, unless `is_packed`.
struct RowFigures {
    const Tensor* sum = nullptr;
    const Tensor* max = nullptr;
    const Tensor* mean = nullptr;
    bool is_packed = false;
};

// Takes the shape from `config`, else `given`, else what the source tensor carries.
Shape softmax_shape(const AscendC::SoftMaxShapeInfo& given, const AscendC::ShapeInfo& carried,
                    DType dtype, bool is_basic_block = false,
                    const AscendC::SoftmaxConfig& config = {});

void softmax(const Tensor& dst, RowFigures out, const Tensor& src, bool takes_log, Shape shape,
             Workspace work);
void simple_softmax(const Tensor& dst, RowFigures in, const Tensor& src, Shape shape,
                    Workspace work);
// `in` is empty for the first tile of a row.
void softmax_flash(const Tensor& dst, RowFigures out, const Tensor& exp_max, const Tensor* tile_max,
                   const Tensor& src, RowFigures in, Shape shape, Workspace work);
// The first version, which divides by the sum so far.
void softmax_flash_normalized(const Tensor& dst, RowFigures out, const Tensor& exp_max,
                              const Tensor& src, RowFigures in, Shape shape, Workspace work);
void softmax_flash_shifted(const Tensor& dst, RowFigures out, const Tensor& exp_max,
                           const Tensor& src, RowFigures in, const AscendC::SoftMaxParams& params,
                           Workspace work);
void softmax_grad(const Tensor& dst, const Tensor& grad, const Tensor& src, bool sums_only,
                  Shape shape, Workspace work);
bool replace_rows(const Tensor& rows, const Tensor& maxima, bool is_packed, uint32_t from_bits,
                  double to, Shape shape);

}  // namespace emu::hl

namespace AscendC {

#define EMU_SOFTMAX_CALL(api)                                                                \
    EMU_FLOATS(api, T);                                                                      \
    static_assert(!isDataFormatNZ, "[unsupported] The emulator has no " api " on NZ data."); \
    emu::Call call(api, site)
#define EMU_SOFTMAX_FLAGS                                                               \
    bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, \
         const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG
#define EMU_SOFTMAX_TAIL \
    const SoftMaxTiling &, const SoftMaxShapeInfo &info = {}, emu::Site site = {}
#define EMU_SOFTMAX_SHAPE(...) \
    emu::hl::softmax_shape(info, src.GetShapeInfo(), src.raw.dtype, __VA_ARGS__)
#define EMU_NORMAL_MODE                                                                           \
    emu::vec::expect(config.mode == SoftmaxMode::SOFTMAX_NORMAL, "config.mode == SOFTMAX_NORMAL", \
                     {{"config.mode", config.mode}})

#define EMU_SOFTMAX(TMP, work, unused)                                                            \
    template <typename T, EMU_SOFTMAX_FLAGS, typename U>                                          \
    void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max, \
                 const LocalTensor<T>& src, TMP() EMU_SOFTMAX_TAIL) {                             \
        EMU_SOFTMAX_CALL("SoftMax");                                                              \
        emu::hl::expect_no_narrower<T, U>();                                                      \
        EMU_NORMAL_MODE;                                                                          \
        emu::hl::softmax(dst.raw, {&sum.raw, &max.raw}, src.raw, false,                           \
                         EMU_SOFTMAX_SHAPE(isBasicBlock, config), work);                          \
    }                                                                                             \
    template <typename T, bool isReuseSource = false, bool isBasicBlock = false,                  \
              const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                  \
    void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() EMU_SOFTMAX_TAIL) {  \
        EMU_FLOATS("SoftMax", T);                                                                 \
        emu::Call call("SoftMax", site);                                                          \
        emu::hl::softmax(dst.raw, {}, src.raw, false, EMU_SOFTMAX_SHAPE(isBasicBlock, config),    \
                         work);                                                                   \
    }                                                                                             \
    template <typename T, EMU_SOFTMAX_FLAGS, typename U>                                          \
    void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum,                      \
                       const LocalTensor<U>& max, const LocalTensor<T>& src,                      \
                       TMP() EMU_SOFTMAX_TAIL) {                                                  \
        EMU_SOFTMAX_CALL("SimpleSoftMax");                                                        \
        emu::hl::expect_no_narrower<T, U>();                                                      \
        EMU_NORMAL_MODE;                                                                          \
        emu::hl::simple_softmax(dst.raw, {&sum.raw, &max.raw}, src.raw,                           \
                                EMU_SOFTMAX_SHAPE(isBasicBlock, config), work);                   \
    }                                                                                             \
    template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>                \
    void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad,                       \
                     const LocalTensor<T>& src, TMP() const SoftMaxTiling&, bool isFront = false, \
                     const SoftMaxShapeInfo& info = {}, emu::Site site = {}) {                    \
        EMU_SOFTMAX_CALL("SoftmaxGrad");                                                          \
        emu::hl::softmax_grad(dst.raw, grad.raw, src.raw, isFront, EMU_SOFTMAX_SHAPE(false),      \
                              work);                                                              \
    }                                                                                             \
    template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>                 \
    void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad,                  \
                          const LocalTensor<T>& src, TMP() EMU_SOFTMAX_TAIL) {                    \
        EMU_SOFTMAX_CALL("SoftmaxGradFront");                                                     \
        emu::hl::softmax_grad(dst.raw, grad.raw, src.raw, true, EMU_SOFTMAX_SHAPE(isBasicBlock),  \
                              work);                                                              \
    }
EMU_BOTH_FORMS(EMU_SOFTMAX, )

#define EMU_FLASH_OPERANDS                                                        \
    const LocalTensor<U>&sum, const LocalTensor<U>&max, const LocalTensor<T>&src, \
        const LocalTensor<T>&expMax, const LocalTensor<U>&inSum, const LocalTensor<U>&inMax
#define EMU_FLASH(tile_max, work)                                                         \
    EMU_SOFTMAX_CALL("SoftmaxFlashV2");                                                   \
    emu::hl::expect_no_narrower<T, U>();                                                  \
    const bool is_packed = config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;        \
    const emu::hl::RowFigures in{&inSum.raw, &inMax.raw, nullptr, is_packed};             \
    emu::hl::softmax_flash(dst.raw, {&sum.raw, &max.raw, nullptr, is_packed}, expMax.raw, \
                           tile_max, src.raw, isUpdate ? in : emu::hl::RowFigures{},      \
                           EMU_SOFTMAX_SHAPE(isBasicBlock, config), work)
#define EMU_SOFTMAX_FLASH(TMP, work, unused)                                                     \
    template <typename T, bool isReuseSource = false, bool isBasicBlock = false, typename U>     \
    void SoftmaxFlash(const LocalTensor<T>& dst, EMU_FLASH_OPERANDS, TMP() const SoftMaxTiling&, \
                      bool isUpdate = false, const SoftMaxShapeInfo& info = {},                  \
                      emu::Site site = {}) {                                                     \
        EMU_FLOATS("SoftmaxFlash", T);                                                           \
        emu::Call call("SoftmaxFlash", site);                                                    \
        emu::hl::expect_no_narrower<T, U>();                                                     \
        const emu::hl::RowFigures in{&inSum.raw, &inMax.raw};                                    \
        emu::hl::softmax_flash_normalized(dst.raw, {&sum.raw, &max.raw}, expMax.raw, src.raw,    \
                                          isUpdate ? in : emu::hl::RowFigures{},                 \
                                          EMU_SOFTMAX_SHAPE(isBasicBlock), work);                \
    }                                                                                            \
    template <typename T, bool isUpdate = false, EMU_SOFTMAX_FLAGS, typename U>                  \
    void SoftmaxFlashV2(const LocalTensor<T>& dst, EMU_FLASH_OPERANDS, TMP() EMU_SOFTMAX_TAIL) { \
        EMU_FLASH(nullptr, work);                                                                \
    }                                                                                            \
    template <typename T, bool isUpdate = false, EMU_SOFTMAX_FLAGS, typename U>                  \
    void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& tileMax,                \
                        EMU_FLASH_OPERANDS, TMP() EMU_SOFTMAX_TAIL) {                            \
        static_assert(config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC,                    \
                      "With outReduceMax, SoftmaxFlashV2 does nothing unless the mode is "       \
                      "SOFTMAX_OUTPUT_WITHOUT_BRC.");                                            \
        EMU_FLASH(&tileMax.raw, work);                                                           \
    }                                                                                            \
    template <typename T, typename U, bool isUpdate = false, EMU_SOFTMAX_FLAGS>                  \
    void SoftmaxFlashV3(                                                                         \
        const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,        \
        const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,      \
        const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,  \
        TMP() const SoftMaxTiling&, const SoftMaxParams& params, emu::Site site = {}) {          \
        static_assert(std::is_same_v<T, half> && std::is_same_v<U, float>,                       \
                      "[unsupported-dtype] SoftmaxFlashV3 takes half data, with float means, "   \
                      "sums and maxima.");                                                       \
        EMU_SOFTMAX_CALL("SoftmaxFlashV3");                                                      \
        const emu::hl::RowFigures in{&inSum.raw, &inMax.raw, &inMean.raw};                       \
        emu::hl::softmax_flash_shifted(dst.raw, {&sum.raw, &max.raw, &mean.raw}, expMax.raw,     \
                                       src.raw, isUpdate ? in : emu::hl::RowFigures{}, params,   \
                                       work);                                                    \
    }
EMU_BOTH_FORMS(EMU_SOFTMAX_FLASH, )

// The kernel's own way to make a tiling, for a shape that the host did not foresee.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& info, uint32_t,
                                                 uint32_t figureSize, uint32_t, bool = false,
                                                 bool = false, bool = false, bool = false) {
    return emu::hl::softmax_tiling(info.srcM, info.srcK, figureSize, info.srcM);
}

// The logarithm is to base 10, as on the chip.
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, EMU_TMP() const LogSoftMaxTiling&,
                const SoftMaxShapeInfo& info = {}, emu::Site site = {}) {
    EMU_SOFTMAX_CALL("LogSoftMax");
    emu::hl::softmax(dst.raw, {&sum.raw, &max.raw}, src.raw, true, EMU_SOFTMAX_SHAPE(false),
                     {&sharedTmpBuffer.raw});
}

template <typename T, typename U, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<U>& max, uint32_t from, T to,
                      const SoftMaxShapeInfo& info, emu::Site site = {}) {
    EMU_SOFTMAX_CALL("AdjustSoftMaxRes");
    return emu::hl::replace_rows(
        result.raw, max.raw, stepSizeMode != 0, from, to,
        emu::hl::softmax_shape(info, result.GetShapeInfo(), result.raw.dtype));
}

#undef EMU_SOFTMAX_CALL
#undef EMU_SOFTMAX_FLAGS
#undef EMU_SOFTMAX_TAIL
#undef EMU_SOFTMAX_SHAPE
#undef EMU_NORMAL_MODE
#undef EMU_SOFTMAX
#undef EMU_FLASH_OPERANDS
#undef EMU_FLASH
#undef EMU_SOFTMAX_FLASH

}  // namespace AscendC
