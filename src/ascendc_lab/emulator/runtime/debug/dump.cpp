// DumpTensor, in the words and layout of a device.
#include "debug/dump.h"

#include <cstring>
#include <string>
#include <vector>

#include "core/chip.h"
#include "core/core.h"
#include "core/device.h"
#include "core/instruction.h"
#include "core/sync.h"
#include "debug/output.h"

namespace emu {
namespace {

using std::to_string;
using Values = std::vector<std::string>;

const char* dump_name(DType dtype) {
    constexpr const char* names[] = {"bool",    "int4",     "int8",   "uint8", "int16",
                                     "uint16",  "int32",    "uint32", "int64", "uint64",
                                     "float16", "bfloat16", "float32"};
    return names[static_cast<int>(dtype)];
}

template <typename T>
T load(const uint8_t* element) {
    T value;
    memcpy(&value, element, sizeof value);
    return value;
}

std::string element_text(const uint8_t* element, DType dtype) {
    switch (dtype) {
        case DType::Int8:
            return to_string(load<int8_t>(element));
        case DType::Int16:
            return to_string(load<int16_t>(element));
        case DType::UInt16:
            return to_string(load<uint16_t>(element));
        case DType::Int32:
            return to_string(load<int32_t>(element));
        case DType::UInt32:
            return to_string(load<uint32_t>(element));
        case DType::Int64:
            return to_string(load<int64_t>(element));
        case DType::UInt64:
            return to_string(load<uint64_t>(element));
        case DType::Half:
            return to_string(static_cast<float>(load<half>(element)));
        case DType::BFloat16:
            return to_string(static_cast<float>(load<bfloat16_t>(element)));
        case DType::Float:
            return to_string(load<float>(element));
        default:
            return to_string(*element);
    }
}

std::string flat_list(const Values& values) {
    std::string text = "[";
    for (size_t index = 0; index < values.size(); ++index) {
        text += values[index];
        if (index + 1 < values.size()) text += index && index % 30 == 0 ? ",\n" : ", ";
    }
    return text + "]";
}

std::string nested_list(const Values& values, const AscendC::ShapeInfo& shape, int dim,
                        size_t& next) {
    if (dim == shape.shapeDim) return next < values.size() ? values[next++] : "-";
    std::string text = "[";
    for (uint32_t index = 0; index < shape.shape[dim]; ++index) {
        if (index) text += dim + 1 == shape.shapeDim ? "," : ",\n";
        text += nested_list(values, shape, dim + 1, next);
    }
    return text + "]";
}

std::string shaped_list(const Values& values, const AscendC::ShapeInfo& shape) {
    std::string dims;
    double size = 1;
    for (int dim = 0; dim < shape.shapeDim; ++dim) {
        dims += (dim ? ", " : "") + to_string(shape.shape[dim]);
        size *= shape.shape[dim];
    }
    if (size == 0 || size > 1 << 20) {
        invalid_argument(say("DumpTensor cannot lay out the shape [{}]", dims),
                         say("give ShapeInfo the lengths of the part that is dumped"));
    }
    std::string text;
    if (size != values.size()) {
        text = "shape is [" + dims + "], dumpSize is " + to_string(values.size()) +
               (size > values.size() ? ", data is not enough.\n"
                                     : ", dumpSize is greater than shapeSize.\n");
    }
    size_t next = 0;
    return text + nested_list(values, shape, 0, next);
}

}  // namespace

Tensor tensor_at(const void* pointer, DType dtype) {
    if (device_bytes_from(pointer)) return global_tensor(pointer, dtype);
    const bool on_vector = core().type == CoreType::Vector;
    for (const Memory memory : {Memory::UB, Memory::L1, Memory::L0C}) {
        if ((memory == Memory::UB) != on_vector) continue;
        const uint8_t* base = World(false).data(local_tensor(memory, 0, dtype));
        const uint64_t offset =
            reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(base);
        if (offset < capacity_of(memory)) return local_tensor(memory, offset, dtype);
    }
    invalid_argument(say("{} was given a pointer outside GM, UB, L1 and L0C", current_origin().api),
                     say("pass the result of a tensor's GetPhyAddr"));
}

void dump_tensor(const Tensor& tensor, uint32_t desc, uint32_t count,
                 const AscendC::ShapeInfo* shape) {
    const Memory memory = tensor.memory;
    if (memory != Memory::GM && memory != Memory::UB && memory != Memory::L1 &&
        memory != Memory::L0C) {
        invalid_argument(say("{} cannot read {}", current_origin().api, name_of(memory)),
                         say("dump a tensor in GM, UB, L1 or L0C"));
    }
    const uint64_t bytes = bytes_of(tensor.dtype, count);
    if (!core_has(memory) || !fits_one_print(bytes)) return;

    // A dump drains the pipes on a device too, which is why adding one can hide a race.
    barrier(Pipe::All);
    Values values;
    Instruction dumping(Pipe::S, "dump");
    dumping.reads("tensor", tensor, {bytes});
    dumping.work.cost = "printf";
    dumping.work.repeats = 1;
    dumping.issue([&](const World& world) {
        for (uint32_t index = 0; index < count && !world.is_twin; ++index) {
            values.push_back(
                element_text(world.data(tensor) + bytes_of(tensor.dtype, index), tensor.dtype));
        }
    });
    barrier(Pipe::All);

    // In GM the offset stands for the address, which would change from run to run.
    char address[24];
    snprintf(address, sizeof address, "0x%llx",
             static_cast<unsigned long long>(tensor.address -
                                             (memory == Memory::GM ? tensor.anchor : 0)));
    write_output("DumpTensor: desc=" + to_string(desc) + ", addr=" + address +
                 ", data_type=" + dump_name(tensor.dtype) + ", position=" + name_of(memory) +
                 ", dump_size=" + to_string(count) + "\n" +
                 (shape && shape->shapeDim ? shaped_list(values, *shape) : flat_list(values)) +
                 "\n");
}

}  // namespace emu
