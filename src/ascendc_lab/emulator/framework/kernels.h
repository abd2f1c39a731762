// Finds the kernel for a call in the operator's package, and has it built if it is new.
#pragma once

#include <cstdint>
#include <string>

namespace emu::op {

// The arguments are the inputs, the outputs, the user's workspace and the tiling data.
using KernelLauncher = void (*)(uint32_t blocks, void* stream, uint8_t** arguments);

// `library` is an address in the package's libcust_opapi.so. Throws Failure.
KernelLauncher find_kernel(const void* library, const std::string& variant);

}  // namespace emu::op
