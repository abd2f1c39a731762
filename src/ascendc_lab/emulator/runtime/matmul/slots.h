// Equal buffers that one pipe fills and another reads: a cache, and with two a ping-pong pair.
#pragma once

#include <vector>

#include "core/sync.h"
#include "emu/tensor.h"

namespace emu::mm {

class Slots {
public:
    struct Slot {
        Tensor tensor;
        int64_t key = -1;
        uint64_t used_at = 0;
        Signal filled;   // until the reader has waited for it
        Signal drained;  // set by the reader
    };

    struct Layout {
        uint64_t address = 0, bytes = 0, count = 0;

        uint64_t end() const { return address + bytes * count; }
        bool operator==(const Layout& other) const {
            return address == other.address && bytes == other.bytes && count == other.count;
        }
    };

    Slots(Memory memory, Pipe writer, Pipe reader)
        : memory_(memory), writer_(writer), reader_(reader) {}

    // True if the buffers moved; the caller must then wait for the readers of the old ones.
    bool arrange(const Layout& layout) {
        if (layout == layout_) return false;
        for (const Slot& slot : slots_) await(writer_, slot.filled);
        layout_ = layout;
        slots_ = std::vector<Slot>(layout.count);
        for (uint64_t i = 0; i < layout.count; ++i) {
            slots_[i].tensor = local_tensor(memory_, layout.address + i * layout.bytes,
                                            DType::UInt8, layout.bytes);
        }
        return true;
    }

    void forget() {
        for (Slot& slot : slots_) slot.key = -1;
    }

    size_t size() const { return slots_.size(); }

    // Starts `fill(tensor)` in the slot that has been idle longest, unless one holds `key`.
    template <typename Fill>
    Slot& fetch(int64_t key, const Fill& fill) {
        Slot* oldest = &slots_.front();
        for (Slot& slot : slots_) {
            if (slot.key == key) return slot;
            if (slot.used_at < oldest->used_at) oldest = &slot;
        }
        await(writer_, oldest->drained);
        await(writer_, oldest->filled);  // fetched ahead, and never read
        fill(oldest->tensor);
        oldest->key = key;
        oldest->used_at = ++now_;
        oldest->filled = signal(writer_);
        return *oldest;
    }

    // Holds the reader until the slot's contents are there.
    Slot& hand_over(Slot& slot) {
        slot.used_at = ++now_;
        await(reader_, slot.filled);
        slot.filled.id = 0;
        return slot;
    }

    template <typename Fill>
    Slot& take(int64_t key, const Fill& fill) {
        return hand_over(fetch(key, fill));
    }

private:
    const Memory memory_;
    const Pipe writer_, reader_;
    Layout layout_;
    std::vector<Slot> slots_;
    uint64_t now_ = 0;
};

}  // namespace emu::mm
