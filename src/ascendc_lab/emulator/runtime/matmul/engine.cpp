#include "matmul/engine.h"

#include "basic/atomics.h"
#include "core/chip.h"
#include "cube/fixpipe.h"
#include "cube/fractal.h"
#include "cube/layout_copy.h"
#include "cube/mmad.h"
#include "cube/unit_flags.h"

namespace emu::mm {
namespace {

constexpr int64_t kBiasTableBlock = 64;

uint64_t bias_bytes(const Product& product) {
    if (!product.bias) return 0;
    return round_up(bytes_of(product.bias->dtype, product.tiling.baseN), kBiasTableBlock);
}

uint64_t scale_bytes(const Product& product) {
    return product.scales ? product.tiling.baseN * kScaleBytes : 0;
}

// As a matrix of one row, so that nothing past its end is read.
void copy_row(const Tensor& l1, const Tensor& gm, int64_t count) {
    copy_nd_to_nz(l1.as(gm.dtype), gm, {1, 1, count, 0, count, 1, 1, 0});
}

QuantMode_t conversion_of(const Product& product) {
    const bool by_column = product.scales.has_value();
    const bool from_integers = sum_type(product.spec->a.dtype) == DType::Int32;
    switch (product.spec->c.dtype) {
        case DType::Half:
            return !from_integers ? F322F16 : by_column ? VDEQF16 : DEQF16;
        case DType::BFloat16:
            return F322BF16;
        case DType::Int8:
            if (from_integers) return by_column ? VREQ8 : REQ8;
            return by_column ? VQF322B8_PRE : QF322B8_PRE;
        default:
            return NoQuant;
    }
}

}  // namespace

int64_t l1_bytes(const Product& product) {
    const Geometry a(product, Side::A), b(product, Side::B);
    return a.l1_slots * a.l1_slot_bytes() + b.l1_slots * b.l1_slot_bytes() + bias_bytes(product) +
           scale_bytes(product);
}

int64_t l0c_block_bytes(const Product& product) {
    return product.tiling.baseM * Geometry(product, Side::B).padded_width(product.tiling.baseN) *
           kSumBytes;
}

void Engine::begin(const Product& product, bool keep_shared) {
    product_ = product;
    // At the top of L1, away from buffers that the kernel may still take from the bottom.
    uint64_t address = capacity_of(Memory::L1) - l1_bytes(product);
    bool moved = a_.begin(product_, address, keep_shared && product.spec->a.shared);
    moved |= b_.begin(product_, address, keep_shared && product.spec->b.shared);
    moved |= bias_l1_.arrange({address, bias_bytes(product), 1});
    moved |= scales_l1_.arrange({address + bias_bytes(product), scale_bytes(product), 1});
    bias_table_.arrange({0, capacity_of(Memory::BT), 1});
    for (Slots* slots : {&bias_l1_, &bias_table_, &scales_l1_}) slots->forget();
    if (moved) {
        await(Pipe::MTE2, signal(Pipe::MTE1));
        await(Pipe::MTE2, signal(Pipe::FIX));
        await(Pipe::MTE1, signal(Pipe::M));
    }
    if (l0c_slots_ != product.tiling.dbL0C) {
        l0c_slots_ = product.tiling.dbL0C;
        l0c_index_ = 0;
        await(Pipe::M, signal(Pipe::FIX));
    }
    // A product may overwrite, or add to, what the last one wrote.
    barrier(Pipe::FIX);
}

Slots::Slot& Engine::load_bias(Span columns) {
    const Tensor& bias = *product_.bias;
    Slots::Slot* cached = nullptr;
    Slots::Slot& table = bias_table_.fetch(columns.start, [&](const Tensor& buffer) {
        cached = &bias_l1_.take(columns.start, [&](const Tensor& l1) {
            copy_row(l1, bias[columns.start], columns.length);
        });
        const int64_t blocks = ceil_div(bytes_of(bias.dtype, columns.length), kBiasTableBlock);
        copy_blocks(buffer.as(sums_.dtype), cached->tensor.as(bias.dtype), {1, blocks, 0, 0});
    });
    if (cached) cached->drained = table.filled;
    return bias_table_.hand_over(table);
}

// With enableKdimReorderLoad, each core starts at another run, so that they read different GM.
int64_t Engine::first_k_step(const Pass& pass) const {
    if (!product_.config().enableKdimReorderLoad) return 0;
    const int64_t run = std::max(a_.geometry().step_depth, b_.geometry().step_depth);
    return core().block % ceil_div(pass.k_steps.length, run) * run;
}

// doMTE2Preload: fetches the next base block's strip of A or B during this one.
void Engine::preload(Block block) {
    const uint32_t direction = product_.config().doMTE2Preload;
    if (direction == 1 && block.row + 1 < product_.rows()) a_.prefetch(block.row + 1, 0);
    if (direction == 2 && block.column + 1 < product_.columns()) b_.prefetch(block.column + 1, 0);
}

void Engine::compute(Block block, const Pass& pass) {
    const Product& p = product_;
    const Geometry &a = a_.geometry(), &b = b_.geometry();
    rows_ = p.m_span(block), columns_ = p.n_span(block);
    sums_height_ = round_up(rows_.length, kFractalRows);
    const int64_t sums_width = b.padded_width(columns_.length);
    // Fixpipe must clear every flag that Mmad sets, and cannot while it splits channels.
    unit_flag_ = p.config().enUnitFlag && !p.config().isEnableChannelSplit && pass.stored_at_once &&
                 sums_width == round_up(columns_.length, kFractalRows);
    spend_scalar("matmul_block");

    if (pass.own_l0c) {
        sums_ = *pass.own_l0c;
    } else {
        if (!pass.accumulate) l0c_index_ = (l0c_index_ + 1) % l0c_slots_;
        const uint64_t slot_bytes = capacity_of(Memory::L0C) / l0c_slots_;
        sums_ = local_tensor(Memory::L0C, l0c_index_ * slot_bytes, sum_type(a.dtype), slot_bytes);
        const Sums& slot = l0c_[l0c_index_];
        if (!(unit_flag_ && slot.drained_by_unit_flag)) await(Pipe::M, slot.drained);
    }
    const Hf32 kernels_mode = hf32_mode();
    if (p.hf32.enabled) hf32_mode() = p.hf32;

    AscendC::MmadParams params;
    // With one row, Mmad would read A as a plain vector.
    params.m = std::max<int64_t>(rows_.length, 2);
    params.n = sums_width;
    params.kDirectionAlign = a.dtype == DType::Float && !a.along_k;
    const bool is_small =
        sums_height_ * sums_width < kSelfOrderingFractals * kFractalRows * kFractalRows;
    const char* step_cost = !p.loads_runs()           ? "matmul_step_norm"
                            : p.spec->fixed.baseM < 0 ? "matmul_step_mdl"
                                                      : "matmul_step_static";
    const int64_t count = pass.k_steps.length, first = first_k_step(pass);
    const auto step_at = [&](int64_t i) { return pass.k_steps.start + (first + i) % count; };
    for (int64_t i = 0; i < count; ++i) {
        const int64_t step = step_at(i);
        spend_scalar(step_cost);
        Slots::Slot& left = a_.load(block.row, step);
        Slots::Slot& right = b_.load(block.column, step);
        if (!p.loads_runs()) {
            // Norm hands both L1 buffers back together, once both have been read.
            const Signal loaded = signal(Pipe::MTE1);
            a_.hold_l1_until(loaded);
            b_.hold_l1_until(loaded);
        }
        const bool starts = i == 0 && !pass.accumulate;
        Slots::Slot* bias =
            starts && p.bias && pass.k_steps.start == 0 ? &load_bias(columns_) : nullptr;
        if (p.loads_runs()) {
            if (step % a.step_depth == 0 && i + a.step_depth < count)
                a_.prefetch(block.row, step_at(i + a.step_depth));
            if (step % b.step_depth == 0 && i + b.step_depth < count)
                b_.prefetch(block.column, step_at(i + b.step_depth));
            if (i == 0) preload(block);
        }

        params.k = piece_of(p.k, p.tiling.baseK, step).length;
        params.cmatrixInitVal = starts && !bias;
        params.unitFlag = !unit_flag_ ? 0 : i + 1 < count ? kKeepUnitFlag : kFlipUnitFlag;
        const Tensor table = bias ? bias->tensor.as(sums_.dtype) : Tensor{};
        if (b.is_sparse) {
            mmad_sparse(sums_, left.tensor.as(a.dtype), right.tensor.as(b.dtype), params);
        } else {
            mmad(sums_, left.tensor.as(a.dtype), right.tensor.as(b.dtype), bias ? &table : nullptr,
                 params);
        }
        if (is_small) barrier(Pipe::M);
        left.drained = right.drained = signal(Pipe::M);
        if (bias) bias->drained = left.drained;
    }
    hf32_mode() = kernels_mode;
}

void Engine::store(const Target& target) {
    const Spec& spec = *product_.spec;
    const bool to_nd = spec.c.format != CubeFormat::NZ;
    AscendC::FixpipeParamsV220 params;
    params.mSize = rows_.length;
    params.nSize =
        to_nd ? columns_.length : round_up(columns_.length, std::min(kFractalRows, c0_of_c(spec)));
    params.srcStride = sums_height_;
    params.dstStride =
        to_nd ? target.pitch : bytes_of(spec.c.dtype, target.pitch * c0_of_c(spec)) / kBlockBytes;
    params.quantPre = conversion_of(product_);
    params.deqScalar = product_.scale.value_or(0);
    params.unitFlag = unit_flag_ ? kFlipUnitFlag : 0;
    params.isChannelSplit = spec.fixed.cfg.isEnableChannelSplit;

    Slots::Slot* scales = nullptr;
    Tensor words;
    if (product_.scales) {
        scales = &scales_l1_.take(columns_.start, [&](const Tensor& l1) {
            copy_row(l1, (*product_.scales)[columns_.start].as(DType::Int32), 2 * columns_.length);
        });
        words = scales->tensor.as(DType::UInt64);
    }
    if (!unit_flag_) await(Pipe::FIX, signal(Pipe::M));
    if (target.atomic) {
        set_atomic_type(spec.c.dtype);
        set_atomic_operation(AtomicOperation{target.atomic});
    }
    fixpipe(target.tensor, sums_, scales ? &words : nullptr, params, to_nd);
    if (target.atomic) set_atomic_operation(AtomicOperation::None);

    l0c_[l0c_index_] = {signal(Pipe::FIX), unit_flag_};
    if (scales) scales->drained = l0c_[l0c_index_].drained;
}

}  // namespace emu::mm
