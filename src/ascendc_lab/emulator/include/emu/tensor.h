// A tensor as the runtime sees it, with its element type as a value.
#pragma once

#include <cstdint>

#include "emu/dtype.h"

namespace emu {

// Registers holds the few results that the vector unit keeps outside UB, such as the compare mask.
enum class Memory : uint8_t { GM, UB, L1, L0A, L0B, L0C, BT, FB, Registers };
inline constexpr int kMemoryCount = 9;

const char* name_of(Memory memory);

struct Tensor {
    uint64_t address = 0;  // a pointer in GM, else a byte offset in the memory
    uint64_t bytes = 0;    // up to the declared end, which bounds no access
    uint64_t anchor = 0;   // GM: the pointer given to SetGlobalBuffer, which names the allocation
    uint32_t buffer = 0;   // local: the buffer that bounds accesses; 0 for the whole memory
    uint32_t lease = 0;    // local: which AllocTensor of that buffer this came from
    Memory memory = Memory::GM;
    DType dtype = DType::Other;
    uint8_t position = 0;  // an AscendC::TPosition
    bool reads_bypass_l2 = false;
    bool writes_bypass_l2 = false;

    Tensor plus_bytes(uint64_t offset) const {
        Tensor view = *this;
        view.address += offset;
        view.bytes = offset < bytes ? bytes - offset : 0;
        return view;
    }
    Tensor operator[](uint64_t index) const {
        return plus_bytes(dtype == DType::Int4 ? index / 2 : index * bytes_of(dtype));
    }
    Tensor as(DType other) const {
        Tensor view = *this;
        view.dtype = other;
        return view;
    }
    uint64_t size() const { return bytes * 8 / bits_of(dtype); }
};

inline Tensor global_tensor(const void* pointer, DType dtype, uint64_t bytes = 0) {
    Tensor tensor;
    tensor.address = tensor.anchor = reinterpret_cast<uintptr_t>(pointer);
    tensor.bytes = bytes;
    tensor.dtype = dtype;
    return tensor;
}

// A place in a local memory that belongs to no buffer.
inline Tensor local_tensor(Memory memory, uint64_t address, DType dtype, uint64_t bytes = 0) {
    Tensor tensor;
    tensor.address = address;
    tensor.bytes = bytes;
    tensor.memory = memory;
    tensor.dtype = dtype;
    return tensor;
}

}  // namespace emu
