// IterateBatch and IterateNBatch: several products of one shape in one request.
#include "matmul/client.h"
#include "matmul/rules.h"

namespace emu::mm {
namespace {

// A matrix's LayoutInfo fields in the tiling.
struct Axes {
    int64_t b, s, n, g, d;
};

Axes axes_of_a(const TCubeTiling& t) {
    return {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD};
}
Axes axes_of_b(const TCubeTiling& t) {
    return {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD};
}
Axes axes_of_c(const TCubeTiling& t) {
    return {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2};
}

bool is_interleaved(LayoutMode layout) {
    return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD;
}

// Where the matrices of a batch lie.
struct Stack {
    LayoutMode layout;
    int64_t rows, columns;
    int64_t pitch = columns;
    int64_t heads = 1;   // the N and G axes together
    int64_t stride = 0;  // replaces the layout's, unless 0

    int64_t offset(int64_t index) const {
        if (stride) return index * stride;
        if (layout == LayoutMode::BSNGD)
            return index / heads * rows * pitch + index % heads * columns;
        return index * (is_interleaved(layout) ? columns : rows * columns);
    }
};

// Interleaved matrices are S x D, of which the product may use only the first rows and columns.
Stack stack_of(const char* name, LayoutMode layout, const Axes& axes, int64_t rows,
               int64_t columns) {
    if (!is_interleaved(layout)) return {layout, rows, columns};
    const int64_t s = std::max(axes.s, rows), d = std::max(axes.d, columns);
    const int64_t outer = layout == LayoutMode::SBNGD ? axes.b : 1;
    const bool is_usable =
        std::min(outer, axes.g) > 0 && 1.0 * outer * axes.n * axes.g * d <= INT32_MAX;
    if (!is_usable || (axes.d != 0 && axes.d < columns)) {
        Finding finding(
            "matmul-setup",
            say("the layout of {} is B, S, N, G, D = {}, {}, {}, {}, {}, which does not "
                "hold matrices of {} x {}",
                name, axes.b, axes.s, axes.n, axes.g, axes.d, rows, columns));
        finding.fix(
            say("give Set{}Layout the rows of a stored matrix as S, and its columns as D", name));
        is_usable ? finding.warning() : finding.fault();
    }
    return {layout, s, d, outer * axes.n * axes.g * d, axes.n * axes.g};
}

// Gives the input's source the pitch of its layout.
Stack input_stack(Product& product, Side side, int64_t stride) {
    const bool is_a = side == Side::A;
    const MatrixType& type = is_a ? product.spec->a : product.spec->b;
    const Geometry g(product, side);
    int64_t rows = g.along_k ? g.width : g.depth, columns = g.along_k ? g.depth : g.width;
    if (g.is_nz) {
        if (is_interleaved(type.layout))
            setup_fault(say("BSNGD and SBNGD hold ND matrices only"), say("declare them as ND"));
        rows = round_up(rows, kFractalRows), columns = round_up(columns, g.c0);
    }
    Stack stack = stack_of(is_a ? "A" : "B", type.layout,
                           (is_a ? axes_of_a : axes_of_b)(product.tiling), rows, columns);
    stack.stride = stride;
    (is_a ? product.a : product.b).pitch = g.is_nz ? rows : stack.pitch;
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
    check_batch(product_, batches);
    check_batch_rules(product_, batches, output);
    const uint32_t count = std::max(batches.a, batches.b);

    Product first = product_;
    const Stack a = input_stack(first, Side::A, batches.stride_a);
    const Stack b = input_stack(first, Side::B, batches.stride_b);
    const bool to_ub = output.tensor.memory == Memory::UB, to_workspace = batches.to_workspace;
    Axes c_axes = axes_of_c(product_.tiling);
    c_axes.d = pitch_of(c_axes.s, c_axes.d);
    const Stack c = stack_of("C", spec_.c.layout, c_axes, first.m, pitch_of(first.m, first.n));
    const uint64_t bytes = count * bytes_of_result(first.m, first.n);
    if ((to_ub || to_workspace) && is_interleaved(c.layout) &&
        c.pitch != count * pitch_of(first.m, first.n))
        unsupported(say("a batch that fills only part of each row of a C in UB or the workspace"));
    if (output.sequential && !to_ub && (is_interleaved(c.layout) || product_.blocks() > 1))
        unsupported(say("enSequentialWrite for more than one base block at a time"));
    if (to_workspace && !workspace) {
        setup_fault(say("IterateNBatch has nowhere to put its results"),
                    say("call SetWorkspace first"));
    }
    Target whole = whole_target(output);
    if (to_ub) whole.tensor = results_.reserve(spec_.c.dtype, bytes);
    if (to_workspace) whole.tensor = workspace->as(spec_.c.dtype);

    const Signal done = on_cube([&] {
        await(Pipe::FIX, results_fetched_);
        for (int64_t index = 0; index / count < batches.loops; ++index) {
            Product next = first;
            next.a.tensor = first.a.tensor[a.offset(index / (count / batches.a))];
            next.b.tensor = first.b.tensor[b.offset(index / (count / batches.b))];
            if (next.bias && next.config().isBiasBatch) next.bias = (*first.bias)[index * first.n];
            compute_all(next, {whole.tensor[c.offset(index)], c.pitch, whole.atomic}, false);
            if (to_workspace && !output.sync && !will_wait && (index + 1) % count == 0) {
                parcels_.push_back({whole.tensor.plus_bytes(index / count * bytes), bytes,
                                    signal(Pipe::FIX), count});
            }
        }
    });
    product_number_ = 0;
    if (to_ub) copy_to_ub(output.tensor, {whole.tensor, bytes, done}, true);
    finish(done, output.sync, will_wait);
}

Tensor Client::get_batch(const Tensor* local, uint32_t count) {
    if (!parcels_.empty() && parcels_.front().matrices != count) {
        unsupported(
            say("fetching {} matrices from a batch of {}", count, parcels_.front().matrices));
    }
    if (!local) return get_block_in_workspace();
    copy_to_ub(*local, take_parcel(), true);
    return *local;
}

}  // namespace emu::mm
