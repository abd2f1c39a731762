// The arguments that a unit test makes up, in the open repositories' style.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "exe_graph/runtime/contexts.h"

// Tests in the repositories leave the namespace off.
using std::string;
using std::vector;

namespace Ops::Math {

struct AnyValue {
    template <typename T>
    static AnyValue CreateFrom(const T& given) {
        if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
            return {static_cast<int64_t>(given)};
        } else {
            return {given};
        }
    }

    emu::op::AttrValue value;
};

}  // namespace Ops::Math

namespace emu::op {

struct FakeCall {
    struct TensorDescription {
        TensorDescription(const gert::StorageShape& shape, ge::DataType type, ge::Format format)
            : tensor(shape, type, format) {}

        gert::Tensor tensor;
    };
    struct OpAttr {
        OpAttr(std::string attribute, Ops::Math::AnyValue given)
            : name(std::move(attribute)), value(std::move(given.value)) {}

        std::string name;
        AttrValue value;
    };
    using Descriptions = std::vector<TensorDescription>;

    std::string op_type;
    Descriptions inputs, outputs;
    std::vector<OpAttr> attributes;
};

}  // namespace emu::op
