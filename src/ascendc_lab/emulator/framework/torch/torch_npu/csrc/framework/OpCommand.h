// On a device, this queues a function that launches kernels. Here it calls that function at once.
#pragma once

#include <functional>
#include <string>

#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/core/npu/NPUFunctions.h"

// torch_npu's headers do this, and the helpers that projects carry rely on it.
using std::string;
using std::vector;

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

class OpCommand {
public:
    OpCommand& Name(const string& name) {
        name_ = name;
        return *this;
    }
    OpCommand& SetCustomHandler(PROC_FUNC handler) {
        handler_ = std::move(handler);
        return *this;
    }
    void Run() { RunOpApi(name_, handler_); }

    static void RunOpApi(const string& name, const PROC_FUNC& handler, bool sync = false) {
        TORCH_CHECK(handler,
                    emu::say("{} has no handler. Call SetCustomHandler before Run.", name).plain());
        const int status = handler();
        TORCH_CHECK(status == 0, emu::say("{} returned {}", name, status).plain());
        if (sync) c10_npu::npuSynchronizeDevice();
    }
    static void RunOpApiV2(const string& name, const PROC_FUNC& handler, bool sync = false) {
        RunOpApi(name, handler, sync);
    }

    template <typename T, typename... Others>
    OpCommand& Input(const T&, const Others&...) {
        static_assert(sizeof(T) == 0,
                      "[unsupported] OpCommand's Input, Output and Attr need aclop, which is not "
                      "emulated. Call the operator through aclnn, as EXEC_NPU_CMD does.");
        return *this;
    }

private:
    string name_;
    PROC_FUNC handler_;
};

}  // namespace at_npu::native
