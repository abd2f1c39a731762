// The instruction pipes of a core.
#pragma once

#include <cstdint>

namespace emu {

enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX, All };
inline constexpr int kPipeCount = 7;

const char* name_of(Pipe pipe);

}  // namespace emu

using pipe_t = emu::Pipe;
inline constexpr pipe_t PIPE_S = pipe_t::S;
inline constexpr pipe_t PIPE_V = pipe_t::V;
inline constexpr pipe_t PIPE_M = pipe_t::M;
inline constexpr pipe_t PIPE_MTE1 = pipe_t::MTE1;
inline constexpr pipe_t PIPE_MTE2 = pipe_t::MTE2;
inline constexpr pipe_t PIPE_MTE3 = pipe_t::MTE3;
inline constexpr pipe_t PIPE_FIX = pipe_t::FIX;
inline constexpr pipe_t PIPE_ALL = pipe_t::All;
