// Iterate, GetTensorC and IterateAll, and the way of a result to GM or UB.
#include "basic/data_copy.h"
#include "matmul/client.h"

namespace emu::mm {
namespace {

bool is_computed(Region region, Block block) {
    return region == Region::All ||
           (region == Region::Upper ? block.row <= block.column : block.row >= block.column);
}

}  // namespace

// The pitch of a result that has memory of its own.
int64_t Client::pitch_of(int64_t rows, int64_t columns) const {
    if (spec_.c.format == CubeFormat::NZ) return round_up(rows, kFractalRows);
    return spec_.c.format == CubeFormat::ND ? columns : round_up(columns, c0_of(spec_.c.dtype));
}

uint64_t Client::bytes_of_result(int64_t rows, int64_t columns) const {
    const int64_t lines =
        spec_.c.format == CubeFormat::NZ ? round_up(columns, c0_of_c(spec_)) : rows;
    return bytes_of(spec_.c.dtype, lines * pitch_of(rows, columns));
}

Target Client::whole_target(const Output& output) const {
    if (output.atomic > 3) {
        invalid_argument(say("enAtomic is {}", output.atomic),
                         say("pass 0 for none, 1 to add, 2 for the maximum or 3 for the minimum"));
    }
    const int64_t columns = whole_.c_columns ? whole_.c_columns : whole_.n;
    return {output.tensor, pitch_of(whole_.m, columns), output.atomic};
}

Target Client::place(const Target& whole, const Product& of, Block block) const {
    const int64_t row = of.m_span(block).start, column = of.n_span(block).start;
    const int64_t offset = spec_.c.format == CubeFormat::NZ
                               ? column * whole.pitch + row * c0_of_c(spec_)
                               : row * whole.pitch + column;
    return {whole.tensor[offset], whole.pitch, whole.atomic};
}

// On the cube core.
void Client::compute_all(const Product& next, const Target& whole, bool sequential,
                         bool accumulate) {
    if (next.config().isPartialOutput) unsupported(say("isPartialOutput other than with Iterate"));
    const int64_t count = next.rows() * next.columns();
    if (sequential && count > 1)
        unsupported(say("enSequentialWrite for more than one base block at a time"));
    engage(next);
    for (int64_t index = 0; index < count; ++index) {
        const Block block = next.block_at(index);
        if (!is_computed(spec_.region, block)) continue;
        engine().compute(block, {{0, next.k_steps()}, accumulate, true});
        engine().store(sequential ? Target{whole.tensor, pitch_of(next.m, next.n), whole.atomic}
                                  : place(whole, next, block));
    }
}

void Client::iterate_all(const Output& output, bool will_wait) {
    const bool meets = meets_other_vector_core(output.sync, will_wait);
    if (meets && home_.sub_block != 0) return;
    prepare();
    next_ = 0;
    if (output.tensor.memory == Memory::GM) {
        const Signal done =
            on_cube([&] { compute_all(product, whole_target(output), output.sequential, false); });
        if (meets) server().departures.push_back(done);
        return finish(done, output.sync, will_wait);
    }
    if (meets || output.tensor.memory != Memory::UB)
        unsupported(say("this IterateAll into {}", name_of(output.tensor.memory)));
    Parcel parcel{{}, bytes_of_result(product.m, product.n), Signal()};
    parcel.tensor = results_.reserve(spec_.c.dtype, parcel.bytes);
    parcel.written = on_cube([&] {
        await(Pipe::FIX, results_.drained);
        compute_all(product, {parcel.tensor, pitch_of(product.m, product.n)}, false, false);
    });
    if (output.atomic) unsupported(say("enAtomic for a result in UB"));
    copy_to_ub(output.tensor, parcel, true);
    release();
}

// On the cube core. With isPartialOutput, each step along K is a result of its own.
void Client::compute_next(bool partial_sum, const Tensor* own_l0c) {
    const int64_t k_steps = product.k_steps();
    const bool partial = product.config().isPartialOutput;
    if (partial_sum && !own_l0c && (server().user != this || block_count() != 1)) {
        setup_fault(say("enPartialSum adds to this object's last base block, and L0C does not "
                        "hold it"),
                    say("make a core's share one base block, and start with Iterate(false)"));
    }
    resume();
    last_ = product.block_at(partial ? next_ / k_steps : next_);
    const Span steps = partial ? Span{next_ % k_steps, 1} : Span{0, k_steps};
    engine().compute(last_, {steps, partial_sum, false, own_l0c});
    if (!own_l0c) server().holder = this;
    ++next_;
}

// Iterate<false>: the cube core runs on, and leaves the base blocks in GM one after another.
void Client::compute_ahead() {
    if (product.config().isPartialOutput) unsupported(say("isPartialOutput with Iterate<false>"));
    const auto bytes_of_block = [&](Block block) {
        return bytes_of_result(product.m_span(block).length, product.n_span(block).length);
    };
    uint64_t total = 0;
    for (int64_t i = 0; i < block_count(); ++i) total += bytes_of_block(product.block_at(i));
    Tensor cursor =
        workspace ? workspace->as(spec_.c.dtype) : results_.reserve(spec_.c.dtype, total);
    on_cube([&] {
        engage(product);
        await(Pipe::FIX, results_.drained);
        for (; next_ < block_count(); ++next_) {
            const Block block = product.block_at(next_);
            engine().compute(block, {{0, product.k_steps()}, false, true});
            engine().store(
                {cursor, pitch_of(product.m_span(block).length, product.n_span(block).length)});
            parcels_.push_back({cursor, bytes_of_block(block), signal(Pipe::FIX)});
            cursor = cursor.plus_bytes(bytes_of_block(block));
        }
    });
    release();
}

bool Client::iterate(bool sync, bool partial_sum, const Tensor* own_l0c) {
    if (spec_.region != Region::All || product.config().scheduleType == ScheduleType::OUTER_PRODUCT)
        unsupported(say("Iterate with a triangular policy or OUTER_PRODUCT; use IterateAll"));
    if (is_remote() && (own_l0c || (spec_.a.shared && spec_.b.shared)))
        unsupported(say("this form of Iterate in MIX mode"));
    if (next_ == 0) prepare();
    const int64_t count =
        block_count() * (product.config().isPartialOutput ? product.k_steps() : 1);
    if (next_ >= count) {
        next_ = 0;
        release();
        return false;
    }
    if (sync || !is_remote()) {
        on_cube([&] { compute_next(partial_sum, own_l0c); });
    } else if (partial_sum) {
        unsupported(say("enPartialSum with Iterate<false>"));
    } else if (spec_.c.position == AscendC::TPosition::GM) {
        fetches_compute_ = true;
    } else {
        compute_ahead();
    }
    return true;
}

Client::Parcel Client::take_parcel() {
    if (parcels_.empty()) {
        setup_fault(say("there is no result left to fetch"),
                    say("fetch one result for each that Iterate<false> or IterateNBatch computes"));
    }
    const Parcel first = parcels_.front();
    parcels_.pop_front();
    return first;
}

Tensor Client::get_block_in_workspace() {
    const Parcel parcel = take_parcel();
    await(Pipe::S, parcel.written);
    return parcel.tensor;
}

void Client::get_block(const Output& output, const Tensor* also_local) {
    const bool to_gm = output.tensor.memory == Memory::GM;
    if (!to_gm && output.atomic) unsupported(say("enAtomic for a result in UB"));
    if (!parcels_.empty()) {
        if (to_gm) unsupported(say("fetching into GM after an Iterate<false> whose C is in UB"));
        return copy_to_ub(output.tensor, take_parcel(), output.sync);
    }
    if (fetches_compute_ && next_ < block_count()) on_cube([&] { compute_next(false, nullptr); });
    if (server().holder != this) {
        setup_fault(say("GetTensorC has no base block to fetch"),
                    say("call it once after each Iterate that returns true"));
    }
    if (also_local) store_through_workspace({*also_local, 0, output.sequential, output.sync});
    if (to_gm) {
        const int64_t rows = product.m_span(last_).length, columns = product.n_span(last_).length;
        Target target = whole_target(output);
        target = output.sequential ? Target{target.tensor, pitch_of(rows, columns), target.atomic}
                                   : place(target, product, last_);
        const Signal done = on_cube([&] { engine().store(target); });
        if (output.sync) await(Pipe::S, done);
    } else {
        store_through_workspace(output);
    }
    server().holder = nullptr;
}

// L0C has no path to UB on this chip, so the block goes out to GM and comes back in.
void Client::store_through_workspace(const Output& output) {
    const Span rows = product.m_span(last_), columns = product.n_span(last_);
    Parcel parcel{{}, bytes_of_result(rows.length, columns.length), Signal()};
    parcel.tensor = results_.reserve(spec_.c.dtype, parcel.bytes);
    parcel.written = on_cube([&] {
        await(Pipe::FIX, results_.drained);
        engine().store({parcel.tensor, pitch_of(rows.length, columns.length)});
    });
    if (output.sequential || block_count() == 1)
        return copy_to_ub(output.tensor, parcel, output.sync);

    // The block takes its place in the core's whole share.
    const Target whole{output.tensor, pitch_of(product.m, product.n)};
    const uint64_t row_bytes = parcel.bytes / rows.length;
    const uint64_t pitch_bytes = bytes_of(spec_.c.dtype, whole.pitch);
    if (spec_.c.format == CubeFormat::NZ || pitch_bytes % kBlockBytes || row_bytes % kBlockBytes)
        unsupported(say("GetTensorC into UB without enSequentialWrite, for NZ or ragged rows"));
    before_copy_to_ub(parcel.written, output.sync);
    copy_blocks(place(whole, product, last_).tensor, parcel.tensor,
                {rows.length, row_bytes / kBlockBytes, 0, (pitch_bytes - row_bytes) / kBlockBytes});
    after_copy_to_ub(output.sync);
}

void Client::copy_to_ub(const Tensor& local, const Parcel& parcel, bool sync) {
    before_copy_to_ub(parcel.written, sync);
    load_padded(local, parcel.tensor, {1, static_cast<uint32_t>(parcel.bytes), 0, 0, 0}, {});
    after_copy_to_ub(sync);
}

// A synchronous fetch needs no queue around it: it waits for the tensor's earlier users.
void Client::before_copy_to_ub(const Signal& written, bool sync) {
    if (!is_remote()) {
        setup_fault(say("a cube core cannot write UB"),
                    say("use MIX mode, or pass the matrix through GM"));
    }
    await(Pipe::S, written);
    if (!sync) return;
    await(Pipe::MTE2, signal(Pipe::V));
    await(Pipe::MTE2, signal(Pipe::MTE3));
}

void Client::after_copy_to_ub(bool sync) {
    results_.drained = block_arrived_ = signal(Pipe::MTE2);
    if (sync) wait_for_block();
}

void Client::wait_for_block() {
    await(Pipe::V, block_arrived_);
    await(Pipe::MTE3, block_arrived_);
}

}  // namespace emu::mm
