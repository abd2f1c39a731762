// The convolution form of LoadData, which unfolds an NC1HWC0 image in L1 into a matrix in L0.
#pragma once

#include <cstdint>

#include "cube/load_data.h"

namespace emu {

// The fields of LoadData3DParamsV2 that do not depend on the element type.
struct ImageLoad {
    using U8 = Field<uint8_t>;
    using U16 = Field<uint16_t>;

    uint8_t padList[4] = {0, 0, 0, 0};  // left, right, top, bottom
    U16 l1H = 0, l1W = 0, channelSize = 0;
    U16 kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    U8 strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

}  // namespace emu

namespace AscendC {

template <typename T>
struct LoadData3DParamsV2 : emu::ImageLoad {
    LoadData3DParamsV2() {}
    LoadData3DParamsV2(const uint8_t pads[4], U16 height, U16 width, U16 channels, U16 k_length,
                       U16 m_length, U16 k_start, U16 m_start, U8 stride_w, U8 stride_h,
                       U8 filter_w, U8 filter_h, U8 dilation_w, U8 dilation_h, bool transposes,
                       bool small_k, T pad_value, bool wide_filter = false,
                       bool tall_filter = false, bool right_image = false)
        : ImageLoad{{pads[0], pads[1], pads[2], pads[3]},
                    height,
                    width,
                    channels,
                    k_length,
                    m_length,
                    k_start,
                    m_start,
                    stride_w,
                    stride_h,
                    filter_w,
                    filter_h,
                    dilation_w,
                    dilation_h,
                    transposes,
                    small_k,
                    wide_filter,
                    tall_filter,
                    right_image},
          padValue(pad_value) {}

    T padValue{};
};

// The same load with its numbers packed. The image and the pad value are set beforehand.
struct LoadData3DParamsV2Pro {
    emu::Field<uint16_t> channelSize = 0;
    bool enTranspose = false, enSmallK = false;
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0;
    uint64_t filterConfig = 0x010101010101;
};

// Whether LoadData takes the image's shape and the pad value from its own parameters.
struct IsResetLoad3dConfig {
    bool isSetFMatrix = true;
    bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

inline constexpr uint8_t PAD_SIZE = 4;  // the length of a padList

enum class FmatrixMode : uint8_t { FMATRIX_LEFT = 0, FMATRIX_RIGHT = 1 };

// repeatMode 0 repeats along the rows of the unfolded matrix, and 1 along its columns.
struct LoadDataRepeatParam {
    emu::Field<uint16_t> repeatStride = 0;
    emu::Field<uint8_t> repeatTime = 1;
    uint8_t repeatMode = 0;
};

void SetFmatrix(emu::Field<uint16_t> l1H, emu::Field<uint16_t> l1W, const uint8_t padList[4],
                const FmatrixMode& fmatrixMode, emu::Site site = {});
void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams, emu::Site site = {});
void SetLoadDataBoundary(uint32_t boundaryValue, emu::Site site = {});

}  // namespace AscendC

namespace emu {

// The image's shape and the pad value come from the core's registers, not from `params`.
void load_image(const Tensor& dst, const Tensor& src, const ImageLoad& params);
ImageLoad unpack(const AscendC::LoadData3DParamsV2Pro& packed);
void set_image_pad_value(uint64_t bits);

}  // namespace emu

namespace AscendC {

template <typename T>
void SetLoadDataPaddingValue(T padValue, emu::Site site = {}) {
    emu::require_fractal_element<T>();
    emu::Call call("SetLoadDataPaddingValue", site);
    emu::set_image_pad_value(emu::bits_of_value(padValue));
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              const LoadData3DParamsV2<U>& params, emu::Site site = {}) {
    emu::require_fractal_element<T>();
    static_assert(emu::is_one_of<U, PrimT<T>>,
                  "[dtype-mismatch] LoadData3DParamsV2 must name the tensors' element type.");
    emu::Call call("LoadData", site);
    if (config.isSetFMatrix) {
        SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode{params.fMatrixCtrl});
    }
    if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
    emu::load_image(dst.raw, src.raw, params);
}

// dst is the base class so that a braced list which fits both means LoadData2DParams.
template <typename T>
void LoadData(const emu::TensorBase<T>& dst, const LocalTensor<T>& src,
              const LoadData3DParamsV2Pro& params, emu::Site site = {}) {
    emu::require_fractal_element<T>();
    emu::Call call("LoadData", site);
    emu::load_image(dst.raw, src.raw, emu::unpack(params));
}

}  // namespace AscendC
