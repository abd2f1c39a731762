// Attribute values, and a host function's access to them.
#include <algorithm>

#include "node.h"

namespace emu::op {
namespace {

template <typename T>
gert::ContinuousVector packed(const std::vector<T>& values) {
    gert::ContinuousVector list{values.size(), std::vector<uint64_t>(values.size())};
    std::copy(values.begin(), values.end(), reinterpret_cast<T*>(list.words.data()));
    return list;
}

}  // namespace

AttrValue::AttrValue(int64_t value) : kind(AttrKind::Int), integer(value) {}
AttrValue::AttrValue(double value) : kind(AttrKind::Float), real(static_cast<float>(value)) {}
AttrValue::AttrValue(bool value) : kind(AttrKind::Bool), flag(value) {}
AttrValue::AttrValue(const char* value) : kind(AttrKind::String), text(value) {}
AttrValue::AttrValue(const std::string& value) : AttrValue(value.c_str()) {}
AttrValue::AttrValue(const std::vector<int64_t>& values)
    : kind(AttrKind::ListInt), list(packed(values)) {}
AttrValue::AttrValue(const std::vector<float>& values)
    : kind(AttrKind::ListFloat), list(packed(values)) {}
AttrValue::AttrValue(const std::vector<bool>& values)
    : kind(AttrKind::ListBool), list(packed(values)) {}
AttrValue::AttrValue(const std::vector<std::vector<int64_t>>& values)
    : kind(AttrKind::ListListInt) {
    for (const auto& row : values) table.rows.push_back(packed(row));
}

const char* name_of(AttrKind kind) {
    constexpr const char* names[] = {"int",       "float",         "bool",
                                     "string",    "list_int",      "list_float",
                                     "list_bool", "list_list_int", ""};
    return names[static_cast<int>(kind)];
}

}  // namespace emu::op

size_t gert::RuntimeAttrs::GetAttrNum() const { return node_->attributes.size(); }

const void* gert::RuntimeAttrs::find(size_t index, bool (*holds)(emu::op::AttrKind),
                                     emu::Site site) const {
    using namespace emu::op;
    if (index >= GetAttrNum()) return nullptr;
    const Attribute& attribute = node_->attributes[index];
    const AttrValue& value = attribute.value;
    if (!holds(value.kind)) {
        emu::Finding finding("dtype-mismatch",
                             emu::say("attribute {}, {}, is {}, but is read as another type", index,
                                      attribute.name, name_of(value.kind)));
        finding.at(origin_of(site))
            .fix(emu::say("attributes count from 0 in the order of the OpDef; an int is stored as "
                          "int64_t and a float as float"));
        // The bytes of another type may be a wild pointer to this one.
        node_->report(finding);
        return node_->overflow.emplace_back(sizeof(AttrValue) / 8).data();
    }
    switch (value.kind) {
        case AttrKind::Int:
            return &value.integer;
        case AttrKind::Float:
            return &value.real;
        case AttrKind::Bool:
            return &value.flag;
        case AttrKind::String:
            return value.text.c_str();
        case AttrKind::ListListInt:
            return &value.table;
        default:
            return &value.list;
    }
}
