#include "core/chip.h"

#include <array>
#include <string>

#include "core/settings.h"
#include "emu/finding.h"

namespace emu {
namespace {

struct Fact {
    const char* soc;
    const char* key;
    double value;
};

constexpr Fact kFacts[] = {
#include "chip_facts.inc"
};

constexpr uint64_t kRegisterBytes = 256;

using PerMemory = std::array<uint64_t, kMemoryCount>;

PerMemory per_memory(const char* prefix, const char* suffix, uint64_t for_registers) {
    constexpr const char* keys[] = {"", "ub", "l1", "l0a", "l0b", "l0c", "bt", "fb"};
    PerMemory values{1};
    for (int memory = 1; memory < kMemoryCount - 1; ++memory) {
        values[memory] =
            static_cast<uint64_t>(chip_fact(std::string(prefix) + keys[memory] + suffix));
    }
    values.back() = for_registers;
    return values;
}

}  // namespace

const char* soc_name() { return settings().soc.empty() ? kFacts[0].soc : settings().soc.c_str(); }

std::optional<double> find_chip_fact(std::string_view key, std::string_view soc) {
    for (const Fact& fact : kFacts) {
        if (fact.key == key && fact.soc == soc) return fact.value;
    }
    return std::nullopt;
}

double chip_fact(std::string_view key) {
    if (const auto value = find_chip_fact(key)) return *value;
    unsupported(say("the fact {} of chip {}", std::string(key), soc_name()));
}

uint64_t capacity_of(Memory local) {
    static const PerMemory capacities = per_memory("memory.", "_bytes", kRegisterBytes);
    return capacities[static_cast<int>(local)];
}

uint32_t alignment_of(Memory local) {
    static const PerMemory alignments = per_memory("alignment.", "", 1);
    return static_cast<uint32_t>(alignments[static_cast<int>(local)]);
}

}  // namespace emu
