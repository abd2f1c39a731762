#include "operator/list_tensor.h"

#include <algorithm>
#include <vector>

#include "core/device.h"
#include "emu/finding.h"

namespace emu {
namespace {

[[noreturn]] void refuse_table() {
    invalid_argument(say("ListTensorDesc was not given a list of tensors"),
                     say("pass the argument of an input or output whose ParamType is DYNAMIC"));
}

std::vector<ListedTensor> read_table(const void* table) {
    const auto* words = static_cast<const uint64_t*>(table);
    const uint64_t room = device_bytes_from(table).value_or(0) / 8;
    if (room == 0 || words[0] % 8 || words[0] / 8 > room) refuse_table();
    const uint64_t pointers = words[0] / 8;
    std::vector<ListedTensor> tensors;
    for (uint64_t at = 1; at < pointers;) {
        const uint64_t rank = words[at] & 0xffffffff;
        // A scalar still has one word for its lengths.
        const uint64_t next = at + 1 + std::max<uint64_t>(rank, 1);
        if (next > pointers || pointers + tensors.size() >= room) refuse_table();
        tensors.push_back(
            {rank, words + at + 1, reinterpret_cast<void*>(words[pointers + tensors.size()])});
        at = next;
    }
    return tensors;
}

}  // namespace

uint32_t count_listed_tensors(const void* table) { return read_table(table).size(); }

void check_tensor_list(const void* table, uint32_t bytes, uint32_t count) {
    const uint32_t listed = count_listed_tensors(table);
    const uint64_t needed = *static_cast<const uint64_t*>(table) + listed * 8;
    if (needed > bytes || (count != ~0u && count != listed)) {
        invalid_argument(
            say("the list holds {} tensors in {} bytes, which is not what length and shapeSize say",
                listed, needed),
            say("correct length and shapeSize, or leave them out"));
    }
}

ListedTensor listed_tensor(const void* table, uint32_t index) {
    const std::vector<ListedTensor> tensors = read_table(table);
    if (index < tensors.size()) return tensors[index];
    invalid_argument(say("there is no tensor {} in a list of {}", index, tensors.size()),
                     say("keep the index below GetSize()"));
}

void copy_listed_shape(const ListedTensor& tensor, uint64_t* shape) {
    if (!shape) {
        invalid_argument(say("GetDesc has nowhere to put the shape"),
                         say("call SetShapeAddr on the TensorDesc first"));
    }
    std::copy_n(tensor.lengths, tensor.rank, shape);
}

}  // namespace emu
