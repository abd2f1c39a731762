// Lets CPU tensors reach operators registered for PrivateUse1, in a Python without torch_npu.
//
// For the length of such a call, PyTorch allocates from the emulator's global memory, so the
// checker knows the bounds of every tensor.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/core/CPUAllocator.h>
#include <torch/library.h>

#include "acl/acl.h"
#include "emu/finding.h"
#include "operator/embedding.h"

namespace emu {

struct TorchAllocator : c10::Allocator {
    c10::DataPtr allocate(size_t bytes) override {
        void* data = bytes ? allocate_embedded(bytes) : nullptr;
        TORCH_CHECK(data || !bytes, say("the emulator has no room for {} bytes", bytes).plain());
        return {data, data, free_embedded, c10::Device(c10::kCPU)};
    }
    c10::DeleterFnPtr raw_deleter() const override { return free_embedded; }
    void copy_data(void* dst, const void* src, size_t bytes) const override {
        default_copy_data(dst, src, bytes);
    }
};

class OnDevice {
public:
    OnDevice() {
        static auto* const allocator = new TorchAllocator;
        c10::SetCPUAllocator(allocator);
    }
    ~OnDevice() { c10::SetCPUAllocator(usual_); }

private:
    c10::Allocator* usual_ = c10::GetCPUAllocator();
};

inline c10::IValue cloned_tensors(const c10::IValue& value) {
    if (value.isTensor() && value.toTensor().defined()) return value.toTensor().clone();
    if (!value.isTensorList()) return value;
    std::vector<at::Tensor> tensors = value.toTensorVector();
    for (at::Tensor& tensor : tensors) tensor = tensor.clone();
    return tensors;
}

inline void call_as_npu(const c10::OperatorHandle& op, c10::Stack* stack) {
    const c10::FunctionSchema& schema = op.schema();
    TORCH_CHECK_NOT_IMPLEMENTED(
        op.hasKernelForDispatchKey(c10::DispatchKey::PrivateUse1),
        say("{} has no implementation for the CPU or the NPU", schema.name()).plain());
    const size_t first = stack->size() - schema.arguments().size();
    const c10::Stack given(stack->begin() + first, stack->end());
    take_launch_failure();  // one from before this call is not its fault
    c10::Stack moved;
    {
        OnDevice scope;
        for (const c10::IValue& value : given) moved.push_back(cloned_tensors(value));
        std::copy(moved.begin(), moved.end(), stack->begin() + first);
        op.callBoxedForDispatchKey(c10::DispatchKey::PrivateUse1, *stack);
    }
    const char* failure = take_launch_failure();
    TORCH_CHECK(!failure, schema.name(), ": ", failure);
    for (size_t at = first; at < stack->size(); ++at) (*stack)[at] = cloned_tensors((*stack)[at]);
    for (size_t index = 0; index < given.size(); ++index) {
        const c10::AliasInfo* alias = schema.arguments()[index].alias_info();
        if (!alias || !alias->isWrite() || given[index].isNone()) continue;
        TORCH_CHECK(given[index].isTensor(),
                    say("the emulator cannot write to a list of tensors").plain());
        given[index].toTensor().copy_(moved[index].toTensor());
        for (size_t result = 0; result < schema.returns().size(); ++result) {
            const c10::AliasInfo* returned = schema.returns()[result].alias_info();
            if (returned && *returned == *alias) (*stack)[first + result] = given[index];
        }
    }
}

// PyTorch turns to a fallback only for an operator that has no CPU implementation.
inline const bool torch_fallback_registered = [] {
    if (c10::Dispatcher::singleton().hasBackendFallbackForDispatchKey(c10::DispatchKey::CPU)) {
        return false;
    }
    auto* library =
        new torch::Library(torch::Library::IMPL, "_", c10::DispatchKey::CPU, __FILE__, __LINE__);
    library->fallback(torch::CppFunction::makeFromBoxedFunction<&call_as_npu>());
    return true;
}();

}  // namespace emu
