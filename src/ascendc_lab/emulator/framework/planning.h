// The host's part of a call: types, shapes and tiling. Each step may throw Failure.
#pragma once

#include "node.h"

namespace emu::op {

inline constexpr uint64_t kSystemWorkspace = 16 << 20;

// The combination that the node's tensors match, or null. DT_UNDEFINED matches any type.
const Combination* find_combination(const Operator& op, const Node& node);

// Gives the outputs their types and shapes.
void infer_outputs(const Operator& op, Node& node);

// A call whose outputs have no elements launches nothing.
bool has_work(const Operator& op, const Node& node);

// Runs the tiling function and checks what it chose.
void tile(Node& node);

// JSON for the Python side.
std::string describe_library();
std::string describe_operator(const Operator& op);
std::string describe_variant(const Node& node, const Combination& combination);
std::string describe_outputs(const Node& node);
std::string describe_tiling(const Node& node);

}  // namespace emu::op
