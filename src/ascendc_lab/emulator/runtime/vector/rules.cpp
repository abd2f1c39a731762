#include "vector/rules.h"

#include <cstdio>

#include "basic/buffers.h"
#include "emu/finding.h"
#include "vector/lanes.h"

namespace emu::vec {
namespace {

void report(const char* rule, std::initializer_list<NamedValue> values, bool ends_launch) {
    if (!core_has(Pipe::V)) return;
    char listed[256] = "";
    size_t used = 0;
    for (const NamedValue& named : values) {
        if (used >= sizeof listed) break;
        used += snprintf(listed + used, sizeof listed - used, "%s%s = %.10g", used ? ", " : "",
                         named.name, named.value);
    }
    Finding finding("invalid-argument", say("{} needs {}", current_origin().api, rule));
    finding.here(listed).fix(say("keep to this rule, which comes from the API reference"));
    if (ends_launch) finding.fault();
    finding.note(say("the emulator went on, and a device may give other results")).warning();
}

}  // namespace

void expect(bool is_kept, const char* rule, std::initializer_list<NamedValue> values) {
    if (!is_kept) report(rule, values, false);
}

void require(bool is_kept, const char* rule, std::initializer_list<NamedValue> values) {
    if (!is_kept) report(rule, values, true);
}

void expect_aligned(const char* role, const Tensor& tensor) {
    if (tensor.address % kBlockBytes == 0 || !core_has(Pipe::V)) return;
    Finding("local-address-unaligned",
            say("{} of {} starts at byte {} of {}, which is not a multiple of {}", role,
                current_origin().api, tensor.address, name_of(tensor.memory), kBlockBytes))
        .note(say("the emulator went on, and a device may give other results"))
        .fix(say("start local tensors at multiples of {} elements; only addresses in GM may be "
                 "unaligned",
                 kBlockBytes * 8 / bits_of(tensor.dtype)))
        .warning();
}

void expect_spare_ub(uint64_t bytes) {
    if (!core_has(Pipe::V)) return;
    const uint64_t spare = free_space(Memory::UB, DType::UInt8).bytes;
    if (spare >= bytes) return;
    Finding("ub-overflow", say("{} needs {} bytes of UB that no buffer has taken, and {} are left",
                               current_origin().api, bytes, spare))
        .note(say("on a device it keeps intermediate values there, over whatever a buffer holds"))
        .fix(say("make the buffers smaller by {} bytes", bytes - spare))
        .warning();
}

void require_plausible_size(double elements) {
    if (elements <= AscendC::TOTAL_UB_SIZE || !core_has(Pipe::V)) return;
    Finding("local-out-of-bounds", say("{} is given a shape of {} elements, and UB holds {} bytes",
                                       current_origin().api, elements, AscendC::TOTAL_UB_SIZE))
        .fix(say("give the shape of one tile, and check that no length is negative"))
        .fault();
}

}  // namespace emu::vec
