// EXEC_NPU_CMD(aclnnAddCustom, x, y, z): both phases of an aclnn call, on CPU tensors.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>

#include "aclnn_all_operators.h"
#include "cpu_tensors.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace emu {

inline aclDataType acl_type_of(at::ScalarType type) {
    switch (type) {
        case at::kFloat:
            return ACL_FLOAT;
        case at::kHalf:
            return ACL_FLOAT16;
        case at::kBFloat16:
            return ACL_BF16;
        case at::kDouble:
            return ACL_DOUBLE;
        case at::kChar:
            return ACL_INT8;
        case at::kShort:
            return ACL_INT16;
        case at::kInt:
            return ACL_INT32;
        case at::kLong:
            return ACL_INT64;
        case at::kByte:
            return ACL_UINT8;
        case at::kBool:
            return ACL_BOOL;
        default:
            return ACL_DT_UNDEFINED;
    }
}

// Owns the aclnn forms of one call's arguments.
class AclnnCall {
public:
    aclTensor* operator()(const at::Tensor& tensor) {
        if (!tensor.defined()) return nullptr;
        OnDevice scope;
        const at::Tensor copy = tensor.detach().clone(at::MemoryFormat::Contiguous);
        tensors_.emplace_back(tensor.detach(), copy);
        const int64_t* dims = copy.sizes().data();
        return keep(aclCreateTensor(dims, copy.dim(), acl_type_of(copy.scalar_type()), nullptr, 0,
                                    ACL_FORMAT_ND, dims, copy.dim(), copy.data_ptr()),
                    aclDestroyTensor);
    }
    aclTensor* operator()(const std::optional<at::Tensor>& tensor) {
        return tensor ? (*this)(*tensor) : nullptr;
    }
    aclIntArray* operator()(at::IntArrayRef values) {
        return keep(aclCreateIntArray(values.data(), values.size()), aclDestroyIntArray);
    }
    char* operator()(const char* text) { return const_cast<char*>(text); }
    template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    T operator()(T value) {
        return value;
    }

    template <typename Prepare, typename Execute, typename... Arguments>
    void run(const char* name, Prepare prepare, Execute execute, const Arguments&... arguments) {
        const auto check = [name](aclnnStatus status) {
            const char* reason = status ? aclGetRecentErrMsg() : take_launch_failure();
            TORCH_CHECK(!status && !reason, say("{} returned {}", name, status).plain(), ". ",
                        reason ? reason : "");
        };
        open_device();
        take_launch_failure();  // one from before this call is not its fault
        uint64_t bytes = 0;
        aclOpExecutor* executor = nullptr;
        check(prepare((*this)(arguments)..., &bytes, &executor));
        void* workspace = nullptr;
        if (bytes) check(aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
        check(execute(keep(workspace, aclrtFree), bytes, executor, nullptr));
        // Only the operator's definition knows which tensors are outputs. All are compared before
        // any is stored, since one tensor may have been passed twice.
        const auto is_unchanged = [](const auto& pair) {
            const auto& [tensor, copy] = pair;
            return memcmp(tensor.contiguous().data_ptr(), copy.data_ptr(), copy.nbytes()) == 0;
        };
        tensors_.erase(std::remove_if(tensors_.begin(), tensors_.end(), is_unchanged),
                       tensors_.end());
        for (const auto& [tensor, copy] : tensors_) tensor.copy_(copy);
    }

private:
    template <typename T, typename Destroy>
    T* keep(T* handle, Destroy destroy) {
        if (handle) handles_.emplace_back(handle, destroy);
        return handle;
    }

    std::deque<std::pair<at::Tensor, at::Tensor>> tensors_;
    std::deque<std::shared_ptr<void>> handles_;
};

}  // namespace emu

#define EXEC_NPU_CMD(api, ...) ::emu::AclnnCall().run(#api, api##GetWorkspaceSize, api, __VA_ARGS__)
