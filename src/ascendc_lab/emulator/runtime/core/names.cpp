// The names that messages use for types, memories, positions and pipes.
#include "basic/positions.h"
#include "emu/pipe.h"

namespace emu {

const char* name_of(DType dtype) {
    constexpr const char* names[] = {"bool",     "int4b_t",    "int8_t",   "uint8_t", "int16_t",
                                     "uint16_t", "int32_t",    "uint32_t", "int64_t", "uint64_t",
                                     "half",     "bfloat16_t", "float",    "double",  "struct"};
    return names[static_cast<int>(dtype)];
}

const char* name_of(Memory memory) {
    constexpr const char* names[] = {"GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB", "SPR"};
    return names[static_cast<int>(memory)];
}

const char* name_of(AscendC::TPosition position) {
    constexpr const char* names[] = {
        "GM",    "A1",     "A2",      "B1",  "B2",   "C1",        "C2",           "CO1", "CO2",
        "VECIN", "VECOUT", "VECCALC", "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "MAX"};
    return names[static_cast<int>(position)];
}

const char* name_of(Pipe pipe) {
    constexpr const char* names[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
    return names[static_cast<int>(pipe)];
}

}  // namespace emu
