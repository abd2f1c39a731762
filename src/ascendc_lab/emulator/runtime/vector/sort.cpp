#include "vector/sort.h"

#include <cstring>

#include "emu/finding.h"
#include "vector/state.h"
#include "vector/sweep.h"

namespace emu::vec {
namespace {

constexpr uint32_t kRun = 32, kLists = AscendC::MRG_SORT_ELEMENT_LEN;

struct Entry {
    uint32_t score_bits;
    uint32_t index;
};

float score_of(const Entry& entry, DType dtype) {
    if (dtype == DType::Float) return bit_cast<float>(entry.score_bits);
    return half::from_bits(static_cast<uint16_t>(entry.score_bits));
}

// NaN comes first. Equal scores keep their order.
bool precedes(const Entry& left, const Entry& right, DType dtype) {
    const float a = score_of(left, dtype), b = score_of(right, dtype);
    return b == b && !(a <= b);
}

// Counts what it takes from each list in `taken`. `result` may be null.
void merge_lists(Entry* result, const Entry* const lists[], const uint16_t lengths[], bool suspends,
                 DType dtype, uint16_t taken[]) {
    for (uint32_t list = 0; list < kLists; ++list) taken[list] = 0;
    while (true) {
        uint32_t best = kLists;
        for (uint32_t list = 0; list < kLists; ++list) {
            if (taken[list] == lengths[list]) continue;
            if (best == kLists ||
                precedes(lists[list][taken[list]], lists[best][taken[best]], dtype))
                best = list;
        }
        if (best == kLists) return;
        if (result) *result++ = lists[best][taken[best]];
        if (++taken[best] == lengths[best] && suspends) return;
    }
}

Work sorting_work(const char* cost, DType dtype, uint64_t entries, uint64_t repeats) {
    Work work = Lanes(counted(entries), dtype).work(cost);
    work.repeats = repeats;
    return work;
}

}  // namespace

void sort32(const Tensor& dst, const Tensor& scores, const Tensor& indices, RepeatTime times) {
    const uint64_t count = times.checked("repeatTime") * kRun, bytes = bytes_of(scores.dtype);
    if (count == 0) return;
    require_ub("dst", dst);
    require_ub("src0", scores);
    require_ub("src1", indices);
    expect_apart(dst, count * sizeof(Entry), scores, count * bytes);
    expect_apart(dst, count * sizeof(Entry), indices, count * sizeof(uint32_t));
    Instruction instruction(Pipe::V, "vbitsort");
    instruction.work = sorting_work("sort32", scores.dtype, count, count / kRun);
    instruction.writes("dst", dst, {count * sizeof(Entry)})
        .reads("src0", scores, {count * bytes})
        .reads("src1", indices, {count * sizeof(uint32_t)});
    instruction.issue([&](const World& world) {
        for (uint64_t start = 0; start < count; start += kRun) {
            Entry run[kRun];
            for (uint32_t i = 0; i < kRun; ++i) {
                Entry entry{0, world.data<uint32_t>(indices)[start + i]};
                std::memcpy(&entry.score_bits, world.data(scores) + (start + i) * bytes, bytes);
                uint32_t place = i;
                for (; place > 0 && precedes(entry, run[place - 1], scores.dtype); --place)
                    run[place] = run[place - 1];
                run[place] = entry;
            }
            std::memcpy(world.data<Entry>(dst) + start, run, sizeof run);
        }
    });
}

void merge(const Tensor& dst, const Tensor lists[], const AscendC::MrgSort4Info& info) {
    const uint64_t times = info.repeatTimes.checked("repeatTimes");
    if (times == 0 || !core_has(Pipe::V)) return;
    if (info.validBit != 3 && info.validBit != 7 && info.validBit != 15) {
        invalid_argument(say("validBit of MrgSort is {}", info.validBit),
                         say("use 3, 7 or 15, for two, three or four lists"));
    }
    uint16_t lengths[kLists] = {};
    uint64_t total = 0;
    bool are_adjacent = info.validBit == 15 && !info.ifExhaustedSuspension;
    for (uint32_t list = 0; list < kLists && info.validBit >> list & 1; ++list) {
        lengths[list] =
            static_cast<uint16_t>(fit_field("elementLengths", info.elementLengths[list], 12));
        are_adjacent &= lengths[list] == lengths[0] &&
                        lists[list].address == lists[0].address + total * sizeof(Entry);
        total += lengths[list];
    }
    if (times > 1 && !are_adjacent) {
        invalid_argument(
            say("MrgSort repeats only over four adjacent lists of one length, without suspension"),
            say("set repeatTimes to 1, and merge in a loop"));
    }

    constexpr const char* roles[kLists] = {"src1", "src2", "src3", "src4"};
    Instruction instruction(Pipe::V, "vmrgsort4");
    const Entry* inspected[kLists] = {};
    for (uint32_t list = 0; list < kLists; ++list) {
        if (lengths[list] == 0) continue;
        require_ub(roles[list], lists[list]);
        const Pattern pattern{lengths[list] * sizeof(Entry), static_cast<uint32_t>(times),
                              total * sizeof(Entry)};
        check_disjoint(dst, times * total * sizeof(Entry), roles[list], lists[list],
                       pattern.extent());
        if (info.ifExhaustedSuspension) {
            inspected[list] = reinterpret_cast<const Entry*>(
                instruction.inspect(roles[list], lists[list], pattern, sizeof(Entry)));
        } else {
            instruction.reads(roles[list], lists[list], pattern, sizeof(Entry));
        }
    }
    uint16_t* taken = unit_state().merged;
    std::memcpy(taken, lengths, sizeof lengths);
    if (info.ifExhaustedSuspension)
        merge_lists(nullptr, inspected, lengths, true, dst.dtype, taken);
    const uint64_t merged = times * (taken[0] + taken[1] + taken[2] + taken[3]);
    instruction.work = sorting_work("merge_sort", dst.dtype, merged, merged);
    instruction.writes("dst", dst, {merged * sizeof(Entry)});
    instruction.issue([&](const World& world) {
        for (uint64_t start = 0; start < times * total; start += total) {
            const Entry* sources[kLists] = {};
            for (uint32_t list = 0; list < kLists; ++list) {
                if (lengths[list]) sources[list] = world.data<Entry>(lists[list]) + start;
            }
            // Garbage may order the twin's lists differently, but it must write as many entries.
            uint16_t counts[kLists];
            merge_lists(world.data<Entry>(dst) + start, sources, taken, false, dst.dtype, counts);
        }
    });
}

uint16_t merged_from(int list) { return unit_state().merged[list]; }

}  // namespace emu::vec
