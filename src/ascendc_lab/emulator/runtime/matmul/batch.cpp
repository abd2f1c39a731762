// IterateBatch and IterateNBatch: several products of one shape in one request.
#include "matmul/client.h"

namespace emu::mm {
namespace {

// Where the matrices of a batch lie.
struct Stack {
    LayoutMode layout;
    int64_t outer, heads;  // the B axis, and the N and G axes together
    int64_t rows, columns;
    int64_t stride = 0;  // replaces the layout's, unless 0

    bool is_interleaved() const {
        return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD;
    }
    int64_t pitch() const {
        if (!is_interleaved()) return columns;
        return columns * heads * (layout == LayoutMode::SBNGD ? outer : 1);
    }
    int64_t offset(int64_t index) const {
        if (stride) return index * stride;
        if (layout == LayoutMode::BSNGD)
            return index / heads * rows * pitch() + index % heads * columns;
        return index * (is_interleaved() ? columns : rows * columns);
    }
};

// Gives `source` the pitch of its layout.
Stack stack_of(const MatrixType& type, Source& source, bool along_k, int64_t width, int64_t depth,
               int64_t outer, int64_t heads, int64_t stride) {
    Stack stack{type.layout, outer, heads, along_k ? width : depth, along_k ? depth : width,
                stride};
    if (type.format == CubeFormat::NZ) {
        if (stack.is_interleaved())
            setup_fault(say("BSNGD and SBNGD hold ND matrices only"), say("declare them as ND"));
        stack.rows = round_up(stack.rows, kFractalRows);
        stack.columns = round_up(stack.columns, c0_of(type.dtype));
    }
    source.pitch = type.format == CubeFormat::NZ ? stack.rows : stack.pitch();
    return stack;
}

void check_batch(const Product& product, const Batches& batches) {
    const Spec& spec = *product.spec;
    const TCubeTiling& t = product.tiling;
    if (spec.a.layout == LayoutMode::NONE || spec.a.layout != spec.b.layout ||
        spec.c.layout == LayoutMode::NONE || !product.config().doNorm) {
        setup_fault(say("a batch needs the Norm template and a LayoutMode on A, B and C, the same "
                        "for A and B"),
                    say("declare LayoutMode::NORMAL for matrices that lie one after another"));
    }
    if (std::min({t.ALayoutInfoN, t.BLayoutInfoN, t.CLayoutInfoN}) <= 0) {
        setup_fault(say("the tiling describes no batch"),
                    say("call SetBatchInfoForNormal, or the three Set*Layout, on the host"));
    }
    const uint32_t fewer = std::min(batches.a, batches.b);
    if (fewer == 0 || std::max(batches.a, batches.b) % fewer) {
        setup_fault(say("{} matrices of A cannot be paired with {} of B", batches.a, batches.b),
                    say("make one count a multiple of the other; in cube-only mode, call "
                        "SetBatchNum"));
    }
    if (t.CLayoutInfoG == 1 && std::max(t.ALayoutInfoG, t.BLayoutInfoG) > 1)
        unsupported(say("a batch that is summed along G"));
    if (batches.partial_sum || product.scale || product.scales || spec.c.format == CubeFormat::NZ)
        unsupported(say("a batch with enPartialSum, a scale, or a C in NZ format"));
}

}  // namespace

void Client::iterate_batch(const Output& output, Batches batches, bool will_wait) {
    if (!is_remote() && batches.a == 0) batches.a = batch_a, batches.b = batch_b;
    prepare();
    check_batch(product, batches);
    const TCubeTiling& t = product.tiling;
    const int64_t count = std::max(batches.a, batches.b);

    Product first = product;
    const Stack a = stack_of(spec_.a, first.a, !first.a.transposed, first.m, first.k,
                             t.ALayoutInfoB, t.ALayoutInfoN * t.ALayoutInfoG, batches.stride_a);
    const Stack b = stack_of(spec_.b, first.b, first.b.transposed, first.n, first.k, t.BLayoutInfoB,
                             t.BLayoutInfoN * t.BLayoutInfoG, batches.stride_b);
    const Stack c{spec_.c.layout, t.CLayoutInfoB, t.CLayoutInfoN * t.CLayoutInfoG, first.m,
                  pitch_of(first.m, first.n)};
    const uint64_t bytes = count * bytes_of_result(first.m, first.n);
    const bool to_ub = output.tensor.memory == Memory::UB;
    const bool to_workspace = !to_ub && output.tensor.address == 0;
    if ((to_ub || to_workspace) && c.is_interleaved() && c.pitch() != count * c.columns)
        unsupported(say("a batch that fills only part of each row of a C in UB or the workspace"));
    if (output.sequential && !to_ub && (c.is_interleaved() || block_count() > 1))
        unsupported(say("enSequentialWrite for more than one base block at a time"));
    if (to_workspace && !workspace) {
        setup_fault(say("IterateNBatch has nowhere to put its results"),
                    say("call SetWorkspace first"));
    }
    Target whole = whole_target(output);
    if (to_ub) whole.tensor = results_.reserve(spec_.c.dtype, bytes);
    if (to_workspace) whole.tensor = workspace->as(spec_.c.dtype);

    const Signal done = on_cube([&] {
        await(Pipe::FIX, results_.drained);
        for (int64_t index = 0; index < batches.loops * count; ++index) {
            Product next = first;
            next.a.tensor = first.a.tensor[a.offset(index / (count / batches.a))];
            next.b.tensor = first.b.tensor[b.offset(index / (count / batches.b))];
            if (next.bias && next.config().isBiasBatch) next.bias = (*first.bias)[index * first.n];
            compute_all(next, {whole.tensor[c.offset(index)], c.pitch(), whole.atomic}, false,
                        false);
            if (to_workspace && !output.sync && !will_wait && (index + 1) % count == 0) {
                parcels_.push_back(
                    {whole.tensor.plus_bytes(index / count * bytes), bytes, signal(Pipe::FIX)});
            }
        }
    });
    product_number_ = 0;
    if (to_ub) copy_to_ub(output.tensor, {whole.tensor, bytes, done}, true);
    finish(done, output.sync, will_wait);
}

Tensor Client::get_batch(const Tensor* local) {
    if (!local) return get_block_in_workspace();
    copy_to_ub(*local, take_parcel(), true);
    return *local;
}

}  // namespace emu::mm
