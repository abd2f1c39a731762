#include "core/core.h"

#include <cstring>

#include "core/chip.h"
#include "core/launch.h"
#include "core/storage.h"

namespace emu {
namespace {

// 203.25 as a half and 1.5e16 as a float: finite, and plainly not a result.
constexpr uint8_t kLocalGarbage = 0x5A;

}  // namespace

size_t States::next_slot() {
    static size_t count = 0;
    return count++;
}

void States::at_kernel_end() {
    // By index, since a state may create another as it ends.
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
        if (slots_[slot]) slots_[slot]->at_kernel_end();
    }
}

Core::Core(uint32_t core_id, CoreType core_type, uint32_t block_index, uint32_t sub_block_index)
    : id(core_id), type(core_type), block(block_index), sub_block(sub_block_index) {
    clocks.fill(Clock(id));
    steps.fill(1);
}

Core::~Core() = default;

Storage& Core::storage(Memory memory) {
    auto& slot = memories_[static_cast<int>(memory)];
    if (!slot) {
        slot = std::make_unique<Storage>(capacity_of(memory));
        std::memset(slot->data, kLocalGarbage, slot->bytes);
    }
    return *slot;
}

uint32_t Core::index() const { return launch_info().block_index(id); }

std::string Core::name() const { return launch_info().core_name(id); }

bool Core::has(Pipe pipe) const {
    if (pipe == Pipe::V) return type == CoreType::Vector;
    return type == CoreType::Cube || (pipe != Pipe::M && pipe != Pipe::MTE1 && pipe != Pipe::FIX);
}

bool Core::has(Memory memory) const {
    const bool is_vector_memory = memory == Memory::UB || memory == Memory::Registers;
    return memory == Memory::GM || is_vector_memory == (type == CoreType::Vector);
}

}  // namespace emu
