#include "cube/rules.h"

namespace emu {
namespace {

const char* position_of(Memory memory) {
    switch (memory) {
        case Memory::L1:
            return "L1 (A1, B1, C1)";
        case Memory::L0A:
            return "L0A (A2)";
        case Memory::L0B:
            return "L0B (B2)";
        case Memory::L0C:
            return "L0C (CO1)";
        case Memory::BT:
            return "BT (C2)";
        case Memory::FB:
            return "FB (C2PIPE2GM)";
        default:
            return name_of(memory);
    }
}

bool planes_overlap(const Pattern& pattern) {
    const uint64_t pitch = pattern.rows > 1 ? pattern.row_stride : pattern.bytes;
    if (pattern.total_bytes() == 0 || pitch == 0) return false;
    // Planes are alike, so it is enough to hold the start of each against the rows of the first.
    for (uint64_t plane = 1; plane < pattern.planes; ++plane) {
        const uint64_t start = plane * pattern.plane_stride;
        const uint64_t row = start / pitch, within = start % pitch;
        if (row >= pattern.rows) break;
        if (within < pattern.bytes || (row + 1 < pattern.rows && within + pattern.bytes > pitch))
            return true;
    }
    return false;
}

}  // namespace

void require_memory(const char* role, const Tensor& operand,
                    std::initializer_list<Memory> allowed) {
    for (const Memory memory : allowed) {
        if (memory == operand.memory) return;
    }
    Text choices = position_of(*allowed.begin());
    for (auto next = allowed.begin() + 1; next != allowed.end(); ++next) {
        choices = say("{} or {}", choices, position_of(*next));
    }
    invalid_argument(say("{} cannot use a {} that lies in {}", current_origin().api, role,
                         position_of(operand.memory)),
                     say("give it a tensor in {}", choices));
}

void report_overlapping_rows(const char* field, uint64_t stride, uint64_t least) {
    Finding("row-pitch", say("{} is {}, so the rows that {} writes overlap", field, stride,
                             current_origin().api))
        .note(say("the chip writes overlapping rows in no fixed order"))
        .fix(say("make {} at least {}", field, least))
        .error();
}

void check_planes_apart(const char* field, const Pattern& written) {
    if (!planes_overlap(written)) return;
    Finding("row-pitch",
            say("with this {}, {} writes some bytes twice", field, current_origin().api))
        .note(say("the chip writes overlapping rows in no fixed order"))
        .fix(say("make {} larger, and check its unit", field))
        .warning();
}

void warn_of_rule(const char* kind, const Text& breach, const Text& fix) {
    Finding(kind, say("the API reference does not allow {}", breach))
        .note(say("the emulator runs on, but a device may fail or give other values"))
        .fix(fix)
        .warning();
}

void check_at_most(const char* field, uint64_t value, uint64_t most) {
    if (value <= most) return;
    warn_of_rule("invalid-argument", say("{} above {}, and here it is {}", field, most, value),
                 say("split the copy into several calls"));
}

}  // namespace emu
