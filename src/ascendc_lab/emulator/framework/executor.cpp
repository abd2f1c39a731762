// The two phases of an aclnn call.
#include <algorithm>
#include <memory>

#include "acl/aclnn_objects.h"
#include "acl/session.h"
#include "aclnn/generated_layer.h"
#include "core/device.h"
#include "emu/launch.h"
#include "host_values.h"
#include "kernels.h"
#include "planning.h"

struct aclOpExecutor {
    explicit aclOpExecutor(emu::op::Operator resolved)
        : op(std::move(resolved)), node(op.name, op.functions) {}

    emu::op::Operator op;
    emu::op::Node node;
    std::vector<std::vector<aclTensor>> tensors;        // for each input, then each output
    std::map<size_t, emu::op::HostValues> host_inputs;  // which have no aclTensor
    emu::op::KernelLauncher launch = nullptr;           // null when there is nothing to compute
    bool repeatable = false;
};

namespace emu::op {
namespace {

using std::string;

std::map<const aclOpExecutor*, std::unique_ptr<aclOpExecutor>> executors;

// Callers seldom ask aclGetRecentErrMsg, and a bare code explains nothing.
aclnnStatus fail_aloud(aclnnStatus status, const Text& reason) {
    fprintf(stderr, "[ERROR] %s (%d)\n", reason.plain(), status);
    return acl::fail(status, reason);
}

[[noreturn]] void refuse(const Operator& op, aclnnStatus status, const Text& reason) {
    throw Failure{fail_aloud(status, say("aclnn{}: {}", op.name, reason))};
}

[[noreturn]] void refuse_null(const Operator& op, const string& name) {
    refuse(op, ACLNN_ERR_PARAM_NULLPTR, say("{} is null.", name));
}

aclnnStatus refuse_executor(const string& api) {
    return fail_aloud(ACLNN_ERR_PARAM_INVALID,
                      say("{}: an executor serves one call. Call GetWorkspaceSize again.", api));
}

int64_t element_count(const aclTensor& tensor) {
    int64_t count = 1;
    for (const int64_t length : tensor.view) count *= length;
    return count;
}

bool is_contiguous(const aclTensor& tensor) {
    int64_t expected = 1;
    for (size_t dim = tensor.view.size(); dim-- > 0; expected *= tensor.view[dim]) {
        if (tensor.view[dim] != 1 && tensor.strides[dim] != expected)
            return element_count(tensor) == 0;
    }
    return true;
}

uint8_t* first_byte(const aclTensor& tensor) {
    return static_cast<uint8_t*>(tensor.data) + tensor.offset * aclDataTypeSize(tensor.type);
}

gert::Tensor host_view(const Operator& op, size_t index, const aclTensor& tensor) {
    const Parameter& parameter = op.parameter(index);
    const auto invalid = [&](const Text& why) { refuse(op, ACLNN_ERR_PARAM_INVALID, why); };
    // Only a number within its range may be cast to ge::DataType.
    const bool in_range = static_cast<unsigned>(tensor.type) < ge::DT_MAX;
    if (!in_range || ge::GetSizeByDataType(static_cast<ge::DataType>(tensor.type)) < 0) {
        invalid(say("{} has a type that the operator does not support.", parameter.name));
    }
    if (tensor.view.size() > gert::Shape::kMaxDimNum)
        invalid(say("{} has too many dimensions.", parameter.name));
    const bool gathered = parameter.made_contiguous && index < op.inputs.size();
    if (!is_contiguous(tensor) && !gathered && !parameter.any_strides) {
        invalid(say("{} is not contiguous. Copy it, or mark the input AutoContiguous.",
                    parameter.name));
    }
    gert::StorageShape shape;
    for (const int64_t length : tensor.view) {
        if (length < 0) invalid(say("{} has a negative length.", parameter.name));
        shape.MutableOriginShape().AppendDim(length);
    }
    const bool blocked = tensor.format == ACL_FORMAT_FRACTAL_NZ ||
                         tensor.format == ACL_FORMAT_NC1HWC0 ||
                         tensor.format == ACL_FORMAT_FRACTAL_Z;
    for (const int64_t length : blocked ? tensor.storage : tensor.view) {
        shape.MutableStorageShape().AppendDim(length);
    }
    return {shape, static_cast<ge::DataType>(tensor.type), static_cast<ge::Format>(tensor.format)};
}

void take_host_values(aclOpExecutor& call, size_t index, const string& kind, const void* handle) {
    const Parameter& parameter = call.op.parameter(index);
    call.tensors.emplace_back();
    auto& views = call.node.inputs.emplace_back();
    if (!handle && parameter.kind == ops::OPTIONAL) return;
    if (!handle) refuse_null(call.op, parameter.name);
    const auto values = read_host_values(kind, handle);
    if (!values)
        refuse(call.op, ACLNN_ERR_PARAM_INVALID, say("{} holds no number.", parameter.name));
    const int64_t count = values->numbers.size();
    const auto shape =
        values->is_scalar ? gert::StorageShape() : gert::StorageShape({count}, {count});
    const bool converts = parameter.converted_type != ge::DT_UNDEFINED;
    views.emplace_back(shape, converts ? parameter.converted_type : values->type, ge::FORMAT_ND);
    call.host_inputs.emplace(index, *values);
}

// An array of integers takes a narrower type where the definition does not pair it as int64.
const Combination* choose_types(aclOpExecutor& call) {
    const Operator& op = call.op;
    Tensors& inputs = call.node.inputs;
    for (const auto& given : call.host_inputs) {
        for (size_t model = 0; model < inputs.size(); ++model) {
            if (op.inputs[model].name != op.inputs[given.first].converted_like ||
                inputs[model].empty())
                continue;
            inputs[given.first][0].SetDataType(inputs[model][0].GetDataType());
        }
    }
    if (const Combination* exact = find_combination(op, call.node)) return exact;
    for (const auto& given : call.host_inputs) {
        if (op.inputs[given.first].passing == Passing::Array)
            inputs[given.first][0].SetDataType(ge::DT_UNDEFINED);
    }
    return find_combination(op, call.node);
}

void take_tensors(aclOpExecutor& call, size_t index, const void* handle) {
    const Parameter& parameter = call.op.parameter(index);
    const string kind = handle_of(call.op, index);
    if (kind != "aclTensor" && kind != "aclTensorList")
        return take_host_values(call, index, kind, handle);
    std::vector<const aclTensor*> given;
    if (parameter.kind == ops::DYNAMIC && handle) {
        given = static_cast<const aclTensorList*>(handle)->values;
    } else if (handle || parameter.kind != ops::OPTIONAL) {
        given = {static_cast<const aclTensor*>(handle)};
    }
    auto& copies = call.tensors.emplace_back();
    auto& views =
        (index < call.op.inputs.size() ? call.node.inputs : call.node.outputs).emplace_back();
    for (const aclTensor* tensor : given) {
        if (!tensor) refuse_null(call.op, parameter.name);
        copies.push_back(*tensor);
        views.push_back(host_view(call.op, index, *tensor));
    }
}

AttrValue take_value(const Operator& op, const Attribute& attribute, const Argument& given) {
    const AttrKind kind = attribute.value.kind;
    if (kind == AttrKind::Int) return given.integer;
    if (kind == AttrKind::Bool) return given.integer != 0;
    if (kind == AttrKind::Float) return given.real;
    if (!given.pointer) {
        if (attribute.required) refuse_null(op, attribute.name);
        return attribute.value;
    }
    if (kind == AttrKind::String) return static_cast<const char*>(given.pointer);
    if (kind == AttrKind::ListFloat)
        return static_cast<const aclFloatArray*>(given.pointer)->values;
    if (kind == AttrKind::ListBool) return static_cast<const aclBoolArray*>(given.pointer)->values;
    return static_cast<const aclIntArray*>(given.pointer)->values;
}

[[noreturn]] void refuse_types(const aclOpExecutor& call) {
    string given, supported;
    for (size_t index = 0; index < call.tensors.size(); ++index) {
        if (const auto values = call.host_inputs.find(index); values != call.host_inputs.end()) {
            append_listed(given,
                          call.op.parameter(index).name + "=" + type_name(values->second.type));
        }
        for (const aclTensor& tensor : call.tensors[index]) {
            const auto type = static_cast<ge::DataType>(tensor.type);
            append_listed(given, call.op.parameter(index).name + "=" + type_name(type));
        }
    }
    for (const Combination& combination : call.op.combinations) {
        string types;
        for (const auto type : combination.types) append_listed(types, type_name(type));
        supported += " (" + types + ")";
    }
    refuse(
        call.op, ACLNN_ERR_PARAM_INVALID,
        say("the types {}, or their formats, are not supported. Supported:{}", given, supported));
}

// Device memory that lives for one launch.
class Scratch {
public:
    ~Scratch() { std::for_each(blocks_.begin(), blocks_.end(), free_device); }

    uint8_t* holding(const void* data, size_t bytes) {
        if (bytes == 0) return nullptr;
        void* block = blocks_.emplace_back(allocate_device(bytes));
        if (!block) throw Failure{acl::fail(ACLNN_ERR_RUNTIME_ERROR, say("aclnn: out of memory."))};
        if (data) copy_memory(block, data, bytes);
        return static_cast<uint8_t*>(block);
    }

private:
    std::vector<void*> blocks_;
};

uint8_t* gather(const aclTensor& tensor, Scratch& scratch) {
    const int64_t size = aclDataTypeSize(tensor.type), count = element_count(tensor);
    uint8_t* packed = scratch.holding(nullptr, count * size);
    for (int64_t element = 0; element < count; ++element) {
        int64_t rest = element, source = 0;
        for (size_t dim = tensor.view.size(); dim-- > 0; rest /= tensor.view[dim]) {
            source += rest % tensor.view[dim] * tensor.strides[dim];
        }
        copy_memory(packed + element * size, first_byte(tensor) + source * size, size);
    }
    return packed;
}

uint8_t* kernel_pointer(const Operator& op, const Parameter& parameter, const aclTensor& tensor,
                        Scratch& scratch) {
    uint64_t reach = element_count(tensor) ? 1 : 0;
    if (reach == 0) return nullptr;
    for (size_t dim = 0; dim < tensor.view.size(); ++dim) {
        reach += (tensor.view[dim] - 1) * tensor.strides[dim];
    }
    const uint64_t bytes = reach * aclDataTypeSize(tensor.type);
    const uint64_t room = device_bytes_from(first_byte(tensor)).value_or(0);
    if (bytes > room) {
        refuse(op, ACLNN_ERR_PARAM_INVALID,
               say("the shape and type of {} take {} bytes, but its pointer has {} bytes of device "
                   "memory.",
                   parameter.name, bytes, room));
    }
    if (parameter.zeroed) fill_memory(first_byte(tensor), 0, bytes);
    return is_contiguous(tensor) || parameter.any_strides ? first_byte(tensor)
                                                          : gather(tensor, scratch);
}

// Gives the host functions the values that they may read.
void supply_values(aclOpExecutor& call, const Combination& combination) {
    for (const auto& [index, values] : call.host_inputs) {
        const auto bytes = values.as(combination.types[index]);
        if (!bytes) refuse_types(call);
        call.node.inputs[index][0].SetDataType(combination.types[index]);
        call.node.hold_values(call.node.inputs[index][0], bytes->data());
    }
    Scratch scratch;
    for (size_t index = 0; index < call.op.inputs.size(); ++index) {
        for (size_t at = 0; call.op.has_values(index) && at < call.tensors[index].size(); ++at) {
            gert::Tensor& view = call.node.inputs[index][at];
            const uint8_t* source =
                kernel_pointer(call.op, call.op.inputs[index], call.tensors[index][at], scratch);
            std::vector<uint8_t> bytes(view.GetSize());
            if (source) copy_memory(bytes.data(), source, bytes.size());
            call.node.hold_values(view, bytes.data());
        }
    }
}

// See operator/list_tensor.h for the layout.
uint8_t* tensor_table(const std::vector<aclTensor>& tensors, const std::vector<uint8_t*>& pointers,
                      Scratch& scratch) {
    std::vector<uint64_t> words(1);
    for (uint64_t index = 0; index < tensors.size(); ++index) {
        const auto& view = tensors[index].view;
        words.push_back(index << 32 | view.size());
        words.insert(words.end(), view.begin(), view.end());
        if (view.empty()) words.push_back(1);
    }
    words[0] = words.size() * 8;
    for (uint8_t* pointer : pointers) words.push_back(reinterpret_cast<uintptr_t>(pointer));
    return scratch.holding(words.data(), words.size() * 8);
}

void launch(const aclOpExecutor& call, uint8_t* workspace, uint64_t workspace_size,
            aclrtStream stream) {
    const uint64_t needed = call.node.workspaces[0];
    if (needed && !workspace) refuse_null(call.op, "workspace");
    if (needed > std::min(workspace_size, device_bytes_from(workspace).value_or(0))) {
        refuse(call.op, ACLNN_ERR_PARAM_INVALID,
               say("workspace must be {} bytes of device memory.", needed));
    }
    if (acl::need_stream("aclnn", stream)) throw Failure{ACLNN_ERR_RUNTIME_ERROR};
    Scratch scratch;
    std::vector<uint8_t*> arguments;
    for (size_t index = 0; index < call.tensors.size(); ++index) {
        const Parameter& parameter = call.op.parameter(index);
        std::vector<uint8_t*> pointers;
        for (const aclTensor& tensor : call.tensors[index]) {
            pointers.push_back(kernel_pointer(call.op, parameter, tensor, scratch));
        }
        if (call.host_inputs.count(index)) {
            const gert::Tensor& values = call.node.inputs[index][0];
            arguments.push_back(scratch.holding(values.GetAddr(), values.GetSize()));
            continue;
        }
        arguments.push_back(parameter.kind == ops::DYNAMIC
                                ? tensor_table(call.tensors[index], pointers, scratch)
                            : pointers.empty() ? nullptr
                                               : pointers[0]);
    }
    // As on a device, the kernel's workspace is never null.
    const uint64_t skipped = needed >= kSystemWorkspace ? kSystemWorkspace : 0;
    arguments.push_back(needed > skipped ? workspace + skipped : scratch.holding(nullptr, 1));
    arguments.push_back(scratch.holding(call.node.tiling_words.data(), call.node.tiling_bytes));
    if (call.node.is_batch_scheduled) note_batch_scheduling();
    call.launch(call.node.blocks, stream, arguments.data());
}

}  // namespace

aclnnStatus prepare_call(const void* library, const char* op_type,
                         std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor) try {
    auto call = std::make_unique<aclOpExecutor>(resolve(library, op_type));
    const Operator& op = call->op;
    if (!workspace_size) refuse_null(op, "workspaceSize");
    if (!executor) refuse_null(op, "executor");
    const Argument* next = arguments.begin();
    for (size_t index = 0; index < op.tensor_count(); ++index) {
        take_tensors(*call, index, next++->pointer);
    }
    for (const Attribute& attribute : op.attributes) {
        call->node.attributes.emplace_back(attribute).value = take_value(op, attribute, *next++);
    }
    const Combination* combination = choose_types(*call);
    if (!combination) refuse_types(*call);
    supply_values(*call, *combination);
    *workspace_size = 0;
    if (has_work(op, call->node)) {
        tile(call->node);
        call->launch = find_kernel(library, describe_variant(call->node, *combination));
        *workspace_size = call->node.workspaces[0];
    }
    *executor = call.get();
    executors[*executor] = std::move(call);
    return ACLNN_SUCCESS;
} catch (const Failure& failure) {
    if (!failure.is_finding) return failure.status;
    return acl::fail(failure.status, say("aclnn{}: the host side failed.", op_type));
}

aclnnStatus execute_call(void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                         aclrtStream stream) try {
    if (!executor)
        return fail_aloud(ACLNN_ERR_PARAM_NULLPTR, say("{}: {} is null.", "aclnn", "executor"));
    if (!executors.count(executor)) return refuse_executor("aclnn");
    if (executor->launch)
        launch(*executor, static_cast<uint8_t*>(workspace), workspace_size, stream);
    if (!executor->repeatable) executors.erase(executor);
    return ACLNN_SUCCESS;
} catch (const Failure& failure) {
    return failure.status;
}

aclnnStatus make_repeatable(aclOpExecutor* executor) {
    if (!executors.count(executor)) return refuse_executor("aclSetAclOpExecutorRepeatable");
    executor->repeatable = true;
    return ACLNN_SUCCESS;
}

aclnnStatus destroy_executor(aclOpExecutor* executor) {
    return executors.erase(executor) ? ACLNN_SUCCESS : refuse_executor("aclDestroyAclOpExecutor");
}

}  // namespace emu::op
