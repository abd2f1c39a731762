#include "highlevel/sorting.h"

#include "core/sync.h"
#include "emu/finding.h"
#include "highlevel/formula.h"
#include "vector/layout.h"
#include "vector/movement.h"
#include "vector/sweep.h"

namespace emu::hl {
namespace {

using vec::counted;

constexpr uint64_t kRun = 32, kEntryBytes = 8, kLists = AscendC::MRG_SORT_ELEMENT_LEN;

// Merges sorted runs of `run` entries, four at a time.
void merge_runs(const Tensor& dst, const Tensor& src, uint64_t count, uint64_t run) {
    for (uint64_t start = 0; start < count; start += kLists * run) {
        Tensor lists[kLists];
        AscendC::MrgSort4Info info;
        for (uint64_t list = 0, first = start; list < kLists && first < count;
             ++list, first += run) {
            lists[list] = src.plus_bytes(first * kEntryBytes);
            info.elementLengths[list] =
                static_cast<uint16_t>(count - first < run ? count - first : run);
            info.validBit = static_cast<uint16_t>(info.validBit << 1 | 1);
        }
        const Tensor merged = dst.plus_bytes(start * kEntryBytes);
        if (info.validBit == 1) {
            vec::copy(merged.as(DType::UInt32), lists[0].as(DType::UInt32),
                      counted(2 * info.elementLengths[0]));
        } else {
            vec::merge(merged, lists, info);
        }
    }
}

void split_entries(Ranked dst, const Tensor& sorted, uint64_t count) {
    vec::rearrange(dst.values, sorted, {{count, 1, kEntryBytes / bytes_of(sorted.dtype)}});
    vec::rearrange(*dst.indices, sorted.as(DType::UInt32)[1], {{count, 1, 2}});
}

}  // namespace

void sort(const Tensor& dst, const Tensor& scores, const Tensor& indices, const Tensor& work,
          int32_t runs_of_32) {
    const uint64_t count = kRun * fit_field("repeatTime", runs_of_32, 8);
    // The rounds go back and forth between the two buffers, and must end in dst.
    const Tensor* buffers[] = {&dst, &work};
    int current = 0;
    for (uint64_t run = kRun; run < count; run *= kLists) current = 1 - current;
    vec::sort32(*buffers[current], scores, indices, count / kRun);
    for (uint64_t run = kRun; run < count; run *= kLists, current = 1 - current) {
        barrier(Pipe::V);
        merge_runs(*buffers[1 - current], *buffers[current], count, run);
    }
    barrier(Pipe::V);
}

void extract(Ranked dst, const Tensor& sorted, uint64_t count) {
    vec::expect_aligned("dstValue", dst.values);
    vec::expect_aligned("dstIndex", *dst.indices);
    vec::check_disjoint(dst.values, bytes_of(sorted.dtype, count), "sorted", sorted,
                        count * kEntryBytes);
    split_entries(dst, sorted, count);
}

void top_k(Ranked dst, Ranked src, const Tensor* finished, int32_t k, const AscendC::TopKInfo& info,
           AscendC::TopKMode mode, bool largest, Workspace work) {
    const uint64_t inner = info.inner, bytes = inner * 3 * kEntryBytes;
    if (work.measured) take_scratch(work, bytes, bytes);
    if (work.measured || !core_has(Pipe::V)) return;
    if (k < 1 || k > info.n || info.n > info.inner || inner % kRun || inner > 4096) {
        invalid_argument(
            say("TopK cannot take {} of {} elements in rows of {}", k, info.n, info.inner),
            say("keep 1 <= k <= n <= inner <= 4096, with inner a multiple of 32"));
    }
    const bool is_small = mode == AscendC::TopKMode::TOPK_NSMALL;
    vec::require(info.outter >= 0, "outter >= 0", {{"outter", info.outter}});
    vec::expect(!is_small || (inner == kRun && !finished), "inner == 32 && !isHasfinish",
                {{"inner", inner}, {"isHasfinish", finished != nullptr}});
    vec::expect_aligned("dstValueLocal", dst.values);
    vec::expect_aligned("dstIndexLocal", *dst.indices);
    const DType dtype = src.values.dtype;
    const uint64_t src_bytes = bytes_of(dtype, info.outter * inner);
    vec::expect_apart(dst.values, bytes_of(dtype, uint64_t{1} * info.outter * k), src.values,
                      src_bytes);
    const Tensor scratch = take_scratch(work, bytes, bytes);
    check_scratch_is_apart(scratch, bytes, src.values, src_bytes, false);
    const Tensor sorted = scratch.as(dtype), spare = sorted.plus_bytes(inner * kEntryBytes);
    const Tensor scores = spare.plus_bytes(inner * kEntryBytes),
                 order = scores.as(DType::Int32)[inner];
    const auto row_of = [&](const Tensor& tensor, uint64_t row) {
        return tensor[row *
                      (is_small ? k : vec::round_up(k, vec::kBlockBytes / bytes_of(tensor.dtype)))];
    };
    if (!src.indices) vec::count_up(order, 0, counted(inner));
    // The sort descends, so the smallest are found as the largest of the negated values.
    const double sign = largest ? 1 : -1;
    vec::duplicate(scores, vec::bits_of_number(-__builtin_inf(), dtype), counted(inner));
    for (uint64_t row = 0; row < static_cast<uint64_t>(info.outter); ++row) {
        barrier(Pipe::V);
        vec::unary(Op::Muls, scores, src.values[row * inner], counted(info.n), sign);
        barrier(Pipe::V);
        sort(sorted, scores, src.indices ? (*src.indices)[is_small ? row * inner : 0] : order,
             spare, static_cast<int32_t>(inner / kRun));
        const Tensor indices = row_of(*dst.indices, row);
        split_entries({spare, &indices}, sorted, k);
        barrier(Pipe::V);
        vec::unary(Op::Muls, spare, spare, counted(k), sign);
        barrier(Pipe::V);
        vec::rearrange(row_of(dst.values, row), spare, {{static_cast<uint64_t>(k), 1, 1}});
        bool is_finished = false;
        if (finished) load_scalar((*finished)[row], &is_finished, 1);
        if (is_finished) vec::duplicate(indices, info.n, counted(k));
    }
}

}  // namespace emu::hl
