// The layouts of tensors. The emulator's are all plain: it has no FRACTAL_NZ or other blocked one.
#pragma once

#include "torch_npu/csrc/core/npu/DeviceUtils.h"

namespace at_npu::native {

inline void require_plain_format(int64_t format) {
    TORCH_CHECK_NOT_IMPLEMENTED(
        format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NCL ||
            format == ACL_FORMAT_NCDHW,
        emu::say("The emulator's torch_npu has no tensors of ACL format {}", format).plain());
}

inline int64_t get_npu_format(const at::Tensor&) { return ACL_FORMAT_ND; }

inline std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
    return tensor.sizes().vec();
}

inline at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format) {
    require_plain_format(format);
    return tensor;
}

inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options,
                                    int64_t format, bool /*keep_format*/ = false) {
    require_plain_format(format);
    return at::empty(sizes, options);
}

}  // namespace at_npu::native
