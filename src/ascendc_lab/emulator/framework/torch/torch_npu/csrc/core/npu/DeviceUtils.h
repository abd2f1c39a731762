// Tells the NPU's tensors from others.
#pragma once

#include <ATen/ATen.h>

#include "emu/finding.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() {
#ifdef EMU_CPU_TENSORS
    if (!c10::impl::hasDeviceGuardImpl(c10::kPrivateUse1)) return c10::kCPU;
#endif
    return c10::kPrivateUse1;
}

inline bool is_npu(const at::Device& device) { return device.type() == get_npu_device_type(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && is_npu(tensor.device()); }

inline void torch_check_npu(const at::Tensor& tensor) {
    TORCH_CHECK(is_npu(tensor),
                emu::say("Expected an NPU tensor. Move it there with .npu().").plain());
}

}  // namespace torch_npu::utils
