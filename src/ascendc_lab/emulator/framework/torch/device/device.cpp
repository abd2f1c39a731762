// PyTorch's PrivateUse1 device on the emulator. Our `torch_npu` builds and loads this.
//
// Tensors live in the emulator's global memory, so the checker knows their bounds and which of
// their bytes were written. PyTorch's own operators run on the CPU.
#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/CPUAllocator.h>
#include <torch/library.h>

#include "core/device.h"
#include "emu/launch.h"
#include "streams.h"

namespace emu::npu {
namespace {

constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

struct Allocator : c10::Allocator {
    c10::DataPtr allocate(size_t bytes) override {
        if (bytes == 0) return {nullptr, the_device()};
        const auto lock = lock_runtime();
        void* data = allocate_device(bytes);
        TORCH_CHECK_WITH(
            OutOfMemoryError, data,
            say("NPU out of memory: the emulator has no room for {} bytes.", bytes).plain());
        describe_workspace(data);  // on a device too, a new tensor holds garbage
        return {data, data, release, the_device()};
    }
    c10::DeleterFnPtr raw_deleter() const override { return release; }
    void copy_data(void* dst, const void* src, size_t bytes) const override {
        const auto lock = lock_runtime();
        copy_memory(dst, src, bytes);
    }
    static void release(void* data) {
        const auto lock = lock_runtime();
        free_embedded(data);
    }
} allocator;

struct Hooks : at::PrivateUse1HooksInterface {
    bool isBuilt() const override { return true; }
    bool isAvailable() const override { return true; }
    bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
    c10::Allocator* getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }
    void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
        c10::DataPtr data = allocator.allocate(bytes);
        if (const size_t kept = std::min(bytes, storage.nbytes()))
            allocator.copy_data(data.get(), storage.data(), kept);
        storage.set_data_ptr_noswap(std::move(data));
        storage.set_nbytes(bytes);
    }
};

at::Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type,
                 std::optional<c10::Layout>, std::optional<c10::Device> device, std::optional<bool>,
                 std::optional<c10::MemoryFormat> format) {
    the_device(device.value_or(kType));
    return at::detail::empty_generic(sizes, &allocator, kKeys, c10::dtype_or_default(type), format);
}

at::Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                         std::optional<c10::ScalarType> type, std::optional<c10::Layout>,
                         std::optional<c10::Device> device, std::optional<bool>) {
    the_device(device.value_or(kType));
    return at::detail::empty_strided_generic(sizes, strides, &allocator, kKeys,
                                             c10::dtype_or_default(type));
}

// The same memory, as a CPU tensor.
at::Tensor on_host(const at::Tensor& tensor) {
    if (tensor.is_cpu()) return tensor;
    at::Tensor alias = at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(),
                                     c10::TensorOptions(tensor.dtype()));
    alias._set_conj(tensor.is_conj());
    alias._set_neg(tensor.is_neg());
    return alias;
}

at::Tensor copy(const at::Tensor& from, const at::Tensor& to, bool /*non_blocking*/) {
    if (to.is_cpu()) synchronise();
    if (to.numel() == 0) return to;
    on_host(to).copy_(on_host(from));
    const auto lock = lock_runtime();
    mark_host_written(to.data_ptr(),
                      at::detail::computeStorageNbytes(to.sizes(), to.strides(), to.itemsize()));
    return to;
}

at::Tensor resize_and_copy(const at::Tensor& from, const at::Tensor& to) {
    return copy(from, to.resize_(from.sizes()), false);
}

// The CPU's code for these changes only a tensor's description, and so suits any device.
bool leaves_data_alone(const c10::FunctionSchema& schema) {
    const c10::AliasInfo* alias =
        schema.arguments().empty() ? nullptr : schema.arguments()[0].alias_info();
    const std::string& name = schema.name();
    return (alias && !alias->isWrite()) || name == "aten::resize_" || name == "aten::set_" ||
           name == "aten::is_set_to";
}

void run_on_cpu(const c10::OperatorHandle& op, c10::Stack* stack) {
    if (op.schema().name() == "aten::record_stream") return torch::jit::drop(*stack, 2);
    if (!leaves_data_alone(op.schema())) return at::native::cpu_fallback(op, stack);
    op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
    library.impl("empty.memory_format", empty);
    library.impl("empty_strided", empty_strided);
    library.impl("_copy_from", copy);
    library.impl("_copy_from_and_resize", resize_and_copy);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
    library.fallback(torch::CppFunction::makeFromBoxedFunction<&run_on_cpu>());
    c10::SetAllocator(kType, &allocator);
    c10::impl::DeviceGuardImplRegistrar(kType, new DeviceGuard);
    at::RegisterPrivateUse1HooksInterface(new Hooks);
    open_device();
}

}  // namespace emu::npu
