// What the aclnn functions that `ascendc-lab op build` generates are made of.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "aclnn/aclnn_base.h"

extern "C" void* __dso_handle __attribute__((visibility("hidden")));

namespace emu::op {

// One parameter of a GetWorkspaceSize function. The definition says which member holds it.
struct Argument {
    Argument(const void* handle) : pointer(handle) {}
    Argument(int64_t value) : integer(value) {}
    Argument(bool value) : integer(value) {}
    Argument(double value) : real(value) {}

    const void* pointer = nullptr;
    int64_t integer = 0;
    double real = 0;
};

// `arguments` are the inputs, the outputs and then the attributes.
aclnnStatus prepare_call(const void* library, const char* op_type,
                         std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor);

aclnnStatus execute_call(void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                         aclrtStream stream);

aclnnStatus make_repeatable(aclOpExecutor* executor);
aclnnStatus destroy_executor(aclOpExecutor* executor);

}  // namespace emu::op
