// Runs an element-wise instruction: declares its operands, then feeds a kernel packed chunks.
#pragma once

#include <optional>

#include "vector/lanes.h"

namespace emu::vec {

inline constexpr uint32_t kChunkElements = 1024;

// `dst` may be a source as well. Masked-off lanes hold anything, and their results are dropped.
struct Chunk {
    uint8_t* dst;
    const uint8_t* src[2];
    uint64_t first;  // counts lanes from the start of the instruction
    uint32_t count;
    const World& world;
};

class Sweep {
public:
    Sweep(const char* op, const char* cost, const Range& range, DType widest_type);

    Operand& writes(const Tensor& dst, Use use = Use::Write);
    Operand& reads(const char* role, const Tensor& src);

    template <typename Kernel>
    void issue(const Kernel& kernel) {
        run([](const void* erased,
               const Chunk& chunk) { (*static_cast<const Kernel*>(erased))(chunk); },
            &kernel);
    }

    const Lanes lanes;
    Instruction instruction;
    bool may_accumulate = false;  // a repeat may read, as src1, what the one before it wrote

private:
    using Erased = void (*)(const void*, const Chunk&);

    void run(Erased kernel, const void* context);
    void run_dense(const World& world, Erased kernel, const void* context) const;
    void run_by_repeats(const World& world, Erased kernel, const void* context) const;

    const Range& range_;
    std::optional<Operand> dst_, sources_[2];
    Use dst_use_ = Use::Write;
};

// Reports operand-overlap unless the two overlap in a way that the hardware allows.
// Returns whether they share memory other than element for element.
bool check_overlap(const Operand& dst, const Operand& src, bool may_accumulate);
// For instructions that allow no overlap at all.
void check_disjoint(const Tensor& dst, uint64_t dst_bytes, const char* role, const Tensor& src,
                    uint64_t src_bytes);
// For APIs that the reference forbids in place, though a device may get away with it.
void expect_apart(const Tensor& dst, uint64_t dst_bytes, const Tensor& src, uint64_t src_bytes,
                  bool is_error = false);

// For instructions whose repeats each write `result_bytes`, `stride` bytes after the last.
void check_results_follow(const Tensor& dst, uint64_t result_bytes, uint64_t stride,
                          const Operand& src);

}  // namespace emu::vec
