#include "vector/sweep.h"

#include "emu/finding.h"

namespace emu::vec {

namespace {

void require_block_stride(uint32_t dst_block_stride) {
    if (dst_block_stride) return;
    invalid_argument(
        say("{} has a destination block stride of 0, which is undefined", current_origin().api),
        say("use 1 for consecutive blocks: a stride runs from start to start"));
}

}  // namespace

Sweep::Sweep(const char* op, const char* cost, const Range& range, DType widest_type)
    : lanes(range, widest_type), instruction(Pipe::V, op), range_(range) {
    instruction.work = lanes.work(cost);
}

Operand& Sweep::writes(const Tensor& dst, Use use) {
    dst_use_ = use;
    return dst_.emplace("dst", dst, range_.dst, lanes);
}

Operand& Sweep::reads(const char* role, const Tensor& src) {
    if (!sources_[0]) return sources_[0].emplace(role, src, range_.src0, lanes);
    return sources_[1].emplace(role, src, range_.src1, lanes);
}

void Sweep::run(Erased kernel, const void* context) {
    if (lanes.repeats == 0 || !core_has(Pipe::V)) return;
    bool is_dense = true;
    if (dst_) {
        if (bytes_of(dst_->tensor.dtype, lanes.end(0)) > kBlockBytes)
            require_block_stride(dst_->stride.block);
        dst_->declare(instruction, dst_use_);
        is_dense = dst_->is_dense();
    }
    for (const std::optional<Operand>& source : sources_) {
        if (!source) continue;
        source->declare(instruction, Use::Read);
        const bool entangled =
            dst_ && check_overlap(*dst_, *source, may_accumulate && &source == &sources_[1]);
        is_dense = is_dense && source->is_dense() && !entangled;
    }
    instruction.issue([&](const World& world) {
        is_dense ? run_dense(world, kernel, context) : run_by_repeats(world, kernel, context);
    });
}

void Sweep::run_dense(const World& world, Erased kernel, const void* context) const {
    const auto at = [&](const std::optional<Operand>& operand, uint64_t first) {
        return operand ? world.data(operand->tensor) + bytes_of(operand->tensor.dtype, first)
                       : nullptr;
    };
    for (uint64_t first = 0; first < lanes.elements; first += kChunkElements) {
        const uint64_t left = lanes.elements - first;
        const uint32_t count = left < kChunkElements ? static_cast<uint32_t>(left) : kChunkElements;
        kernel(context, {at(dst_, first),
                         {at(sources_[0], first), at(sources_[1], first)},
                         first,
                         count,
                         world});
    }
}

void Sweep::run_by_repeats(const World& world, Erased kernel, const void* context) const {
    alignas(kBlockBytes) uint8_t result[kRepeatBytes] = {}, inputs[2][kRepeatBytes] = {};
    uint8_t* dst = dst_ ? world.data(dst_->tensor) : nullptr;
    const uint8_t* sources[2] = {};
    for (int i = 0; i < 2 && sources_[i]; ++i) sources[i] = world.data(sources_[i]->tensor);
    for (uint64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
        for (int i = 0; i < 2 && sources_[i]; ++i) sources_[i]->load(sources[i], repeat, inputs[i]);
        if (dst_use_ == Use::Update) dst_->load(dst, repeat, result);
        kernel(context,
               {result, {inputs[0], inputs[1]}, repeat * lanes.width, lanes.end(repeat), world});
        if (dst_) dst_->store(dst, repeat, result);
    }
}

}  // namespace emu::vec
