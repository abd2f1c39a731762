#include "tiling/planner.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "emu/finding.h"
#include "matmul/product.h"

namespace emu {
namespace {

using AscendC::tiling::TCubeTiling;
using matmul_tiling::CubeFormat;
using matmul_tiling::DataType;
using matmul_tiling::TPosition;
using mm::ceil_div, mm::round_up, mm::kFractalRows, mm::kScaleBytes, mm::kSumBytes;

constexpr int64_t kLargestBase = 256;
// Far more than any chip has. It bounds the search.
constexpr int64_t kMostCores = 1024;
// Far more than any buffer holds. It keeps the size of a base block in range.
constexpr int64_t kLongestFixedBase = 65536;
// Ragged shares need SetTail and leave cores idle, so they must win by this much.
constexpr double kRaggedPenalty = 1.25;

struct Refusal {
    Text reason;
};

struct Need {
    const char* memory;
    int64_t bytes, available;
};

int64_t given_or(int64_t value, int64_t fallback) { return value > 0 ? value : fallback; }

// Zero for a type that the Cube unit does not know.
int64_t bits_of(DataType type) {
    switch (type) {
        case DataType::DT_INT4:
            return 4;
        case DataType::DT_INT8:
            return 8;
        case DataType::DT_FLOAT16:
        case DataType::DT_BF16:
        case DataType::DT_BFLOAT16:
            return 16;
        case DataType::DT_FLOAT:
        case DataType::DT_INT32:
            return 32;
        default:
            return 0;
    }
}

bool is_bfloat(DataType type) { return type == DataType::DT_BF16 || type == DataType::DT_BFLOAT16; }

class Planner {
public:
    explicit Planner(const TilingRequest& request)
        : request_(request), bits_(bits_of(request.a.type)) {}

    TilingPlan plan() {
        check_types();
        settle_shape();
        const Mnk single = choose_single();
        const Mnk base = choose_base(single);
        if (base.m <= 0) refuse_base(single);

        TilingPlan plan{request_.batch, parts(single), {}};
        TCubeTiling& t = plan.tiling;
        t.usedCoreNum = plan.parts.m * plan.parts.n * plan.parts.k;
        t.M = given_or(request_.whole.m, shape_.m);
        t.N = given_or(request_.whole.n, shape_.n);
        t.Ka = given_or(request_.whole.k, shape_.k);
        t.Kb = given_or(request_.whole_kb, shape_.k);
        t.singleCoreM = single.m, t.singleCoreN = single.n, t.singleCoreK = single.k;
        t.baseM = base.m, t.baseN = base.n, t.baseK = base.k;
        t.isBias = request_.has_bias;
        t.iterateOrder = request_.traverse == matmul_tiling::MatrixTraverse::FIRSTN;
        t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
        t.dbL0A = 2 * a_bytes(base) <= request_.l0a ? 2 : 1;
        t.dbL0B = 2 * b_bytes(base) <= request_.l0b ? 2 : 1;
        t.dbL0C = 2 * c_bytes(base) <= request_.l0c ? 2 : 1;
        fill_l1(single, base, t);
        t.shareL1Size = t.depthA1 * a_bytes(base) + t.depthB1 * b_bytes(base) + extra_l1(base);
        t.shareL0CSize = t.dbL0C * c_bytes(base);
        return plan;
    }

private:
    void check_types() const {
        const DataType a = request_.a.type, c = request_.c.type, bias = request_.bias.type;
        if (bits_ == 0 || a == DataType::DT_INT32)
            throw Refusal{say("A must be half, bfloat16, float, int8 or int4")};
        if (a != request_.b.type && !(is_bfloat(a) && is_bfloat(request_.b.type)))
            throw Refusal{say("A and B must have the same type")};
        const bool integers = bits_ <= 8;
        const bool c_fits = integers ? c == DataType::DT_INT32 || c == DataType::DT_FLOAT16 ||
                                           c == DataType::DT_INT8
                                     : bits_of(c) >= 8 && c != DataType::DT_INT32;
        if (!c_fits) {
            throw Refusal{
                say("integer inputs give int32, half or int8; other inputs give float, half, "
                    "bfloat16 or int8")};
        }
        const bool bias_fits = integers
                                   ? bias == DataType::DT_INT32
                                   : bias == DataType::DT_FLOAT || bias == DataType::DT_FLOAT16;
        if (request_.has_bias && !bias_fits)
            throw Refusal{say("the bias is int32 for integer inputs, and float or half otherwise")};
        if (request_.has_bias && request_.split_k)
            throw Refusal{say("a product split along K takes no bias")};
        if (bits_ == 4 && request_.a.transposed)
            throw Refusal{say("an int4 A cannot be transposed")};
        if (request_.sparse && (bits_ != 8 || !request_.b.transposed))
            throw Refusal{say("a sparse product needs int8 inputs and a transposed B")};
    }

    void settle_shape() {
        shape_ = {given_or(request_.shape.m, request_.whole.m),
                  given_or(request_.shape.n, request_.whole.n),
                  given_or(request_.shape.k, request_.whole.k)};
        if (shape_.m <= 0 || shape_.n <= 0 || shape_.k <= 0 || request_.shape.m == 0 ||
            request_.shape.n == 0 || request_.shape.k == 0)
            throw Refusal{say("M, N and K must be positive: call SetOrgShape and SetShape")};
        if (request_.cores <= 0) throw Refusal{say("SetDim needs at least one core")};
        if (std::max({request_.base.m, request_.base.n, request_.base.k}) > kLongestFixedBase)
            throw Refusal{say("no buffer holds the base block given to SetFixSplit")};
        // An axis that lies along memory is cut at whole 32-byte blocks.
        const int64_t inner = std::max(kFractalRows, 256 / bits_);
        unit_ = {request_.a.transposed ? inner : kFractalRows,
                 request_.b.transposed ? kFractalRows : inner, request_.sparse ? 2 * inner : inner};
        if (request_.c.format == CubeFormat::NZ && bits_of(request_.c.type) == 8)
            unit_.n = std::max<int64_t>(unit_.n, 32);
        for (const int64_t length : {request_.base.m, request_.base.n}) {
            if (length > 0 && length % kFractalRows)
                throw Refusal{say("baseM and baseN must be multiples of 16, not {}", length)};
        }
        const int64_t k_unit =
            !request_.a.transposed && request_.b.transposed ? 256 / bits_ : inner;
        if (request_.base.k > 0 && request_.base.k % k_unit)
            throw Refusal{say("baseK must be a multiple of {}, not {}", k_unit, request_.base.k)};
    }

    int64_t a_bytes(Mnk base) const { return round_up(base.m, unit_.m) * base.k * bits_ / 8; }
    int64_t b_bytes(Mnk base) const { return round_up(base.n, unit_.n) * base.k * bits_ / 8; }
    int64_t c_bytes(Mnk base) const { return base.m * round_up(base.n, unit_.n) * kSumBytes; }
    int64_t extra_l1(Mnk base) const {
        return base.n *
               ((request_.has_bias ? kSumBytes : 0) + (request_.quant_vector ? kScaleBytes : 0));
    }

    Mnk parts(Mnk single) const {
        return {ceil_div(shape_.m, single.m), ceil_div(shape_.n, single.n),
                request_.split_k ? ceil_div(shape_.k, single.k) : 1};
    }

    // The first buffer that this base block overflows.
    std::optional<Need> overflow(Mnk base) const {
        const bool to_ub = request_.c.position == TPosition::VECIN;
        const Need needs[] = {
            {"L0C", c_bytes(base), request_.l0c},
            {"L0A", a_bytes(base), request_.l0a},
            {"L0B", b_bytes(base), request_.l0b},
            {"BT", request_.has_bias ? base.n * kSumBytes : 0, request_.bt},
            {"UB", to_ub ? base.m * base.n * bits_of(request_.c.type) / 8 : 0, request_.ub},
            {"L1", a_bytes(base) + b_bytes(base) + extra_l1(base), request_.l1}};
        for (const Need& need : needs) {
            if (need.bytes > need.available) return need;
        }
        return {};
    }

    // Lengths worth trying along one axis of a base block, longest first.
    std::vector<int64_t> base_lengths(Mnk single, int64_t Mnk::* axis, int64_t longest) const {
        if (request_.base.*axis > 0) return {request_.base.*axis};
        const int64_t unit = unit_.*axis;
        longest = std::min({longest, round_up(single.*axis, unit),
                            round_up(given_or(request_.base_max.*axis, longest), unit)});
        const int64_t shortest = std::min(longest, given_or(request_.base_min.*axis, unit));
        std::vector<int64_t> lengths{longest};
        for (int64_t length = 1024; length >= std::max(unit, shortest); length /= 2) {
            if (length < longest) lengths.push_back(length);
        }
        return lengths;
    }

    // Elements read per step along K, if no base block were kept for the next.
    static int64_t traffic(Mnk single, Mnk base) {
        return single.m * ceil_div(single.n, base.n) + single.n * ceil_div(single.m, base.m);
    }

    bool exceeds_share(Mnk single, Mnk base) const {
        return base.m > round_up(single.m, unit_.m) || base.n > round_up(single.n, unit_.n);
    }

    // The deepest base block that leaves room for a second in L0A and L0B, else any that fits.
    int64_t choose_base_k(Mnk single, int64_t m, int64_t n) const {
        int64_t shallowest = -1;
        for (const int64_t k : base_lengths(single, &Mnk::k, 1024)) {
            const Mnk base{m, n, k};
            if (overflow(base)) continue;
            if (three_by_three() && (single.m > 3 * m || single.k > 3 * k)) continue;
            if (2 * a_bytes(base) <= request_.l0a && 2 * b_bytes(base) <= request_.l0b) return k;
            shallowest = k;
        }
        return shallowest;
    }

    Mnk choose_base(Mnk single) const {
        Mnk best;
        for (const int64_t n : base_lengths(single, &Mnk::n, kLargestBase)) {
            for (const int64_t m : base_lengths(single, &Mnk::m, kLargestBase)) {
                Mnk base{m, n, -1};
                if (exceeds_share(single, base)) continue;
                if (best.m > 0 && traffic(single, base) >= traffic(single, best)) continue;
                base.k = choose_base_k(single, m, n);
                if (base.k > 0) best = base;
            }
        }
        return best;
    }

    [[noreturn]] void refuse_base(Mnk single) const {
        const Mnk least{given_or(request_.base.m, unit_.m), given_or(request_.base.n, unit_.n),
                        given_or(request_.base.k, unit_.k)};
        if (const auto need = overflow(least)) {
            throw Refusal{say("a base block of {} x {} x {} needs {} bytes of {}, which has {}",
                              least.m, least.n, least.k, need->bytes, need->memory,
                              need->available)};
        }
        if (exceeds_share(single, least)) {
            throw Refusal{say("a base block of {} x {} is larger than a core's share of {} x {}",
                              least.m, least.n, single.m, single.n)};
        }
        throw Refusal{say("N_BUFFER_33 needs a core's share of A to fit 3 x 3 base blocks")};
    }

    // Each distinct length of a core's share along one axis, longest first.
    std::vector<int64_t> single_lengths(int64_t Mnk::* axis, bool divisible) const {
        const int64_t whole = shape_.*axis;
        if (request_.single.*axis > 0) return {std::min(request_.single.*axis, whole)};
        const int64_t unit =
            given_or(request_.single_multiple.*axis, given_or(request_.base.*axis, unit_.*axis));
        std::vector<int64_t> lengths;
        for (int64_t count = 1;
             count <= (divisible ? std::min({request_.cores, whole, kMostCores}) : 1); ++count) {
            const int64_t wanted = std::max(ceil_div(whole, count), request_.single_min.*axis);
            const int64_t length = std::min(round_up(wanted, unit), whole);
            if (length > given_or(request_.single_max.*axis, whole)) continue;
            if (lengths.empty() || lengths.back() != length) lengths.push_back(length);
            if (length <= unit) break;
        }
        return lengths;
    }

    Mnk choose_single() const {
        // A batch is shared out by whole products, and an input that is on the core stays whole.
        const bool batched = request_.batch.BatchNum > 0;
        const auto m_lengths =
            single_lengths(&Mnk::m, !batched && request_.a.position == TPosition::GM);
        const auto n_lengths =
            single_lengths(&Mnk::n, !batched && request_.b.position == TPosition::GM);
        const auto k_lengths = single_lengths(&Mnk::k, request_.split_k);
        const bool dictated = request_.single.m > 0 && request_.single.n > 0;
        Mnk best, first;
        std::tuple<double, double, int64_t> best_rank;
        for (const int64_t m : m_lengths) {
            for (const int64_t n : n_lengths) {
                for (const int64_t k : k_lengths) {
                    const Mnk single{m, n, k}, count = parts(single);
                    const double cores = 1.0 * count.m * count.n * count.k;
                    if (cores > (dictated ? INT32_MAX : std::min(request_.cores, kMostCores)))
                        break;
                    if (first.m < 0) first = single;
                    const Mnk base = choose_base(single);
                    if (base.m <= 0) continue;
                    const bool ragged = shape_.m % m || shape_.n % n || shape_.k % k;
                    const double cost = static_cast<double>(traffic(single, base)) * k;
                    // Between equals: bands of rows, or for a vector epilogue bands of columns,
                    // whose base blocks then come in a straight line.
                    const auto rank =
                        std::make_tuple(cost * (ragged ? kRaggedPenalty : 1), cores,
                                        request_.c.position == TPosition::VECIN ? n : m);
                    if (best.m < 0 || rank < best_rank) best = single, best_rank = rank;
                }
            }
        }
        if (first.m < 0)
            throw Refusal{
                say("shares of the size asked for need more than {} cores", request_.cores)};
        return best.m > 0 ? best : first;
    }

    // Keeps whole matrices in L1 if they fit, else whole strips along K, else two runs of each.
    void fill_l1(Mnk single, Mnk base, TCubeTiling& t) const {
        const int64_t room = request_.l1 - extra_l1(base), a = a_bytes(base), b = b_bytes(base);
        const int64_t rows = ceil_div(single.m, base.m), columns = ceil_div(single.n, base.n);
        const int64_t depth = ceil_div(single.k, base.k);
        const auto take = [&](int64_t step_m, int64_t a_copies, int64_t step_n, int64_t b_copies,
                              int64_t step_k) {
            if (step_m == rows && step_k == depth) a_copies = 1;
            if (step_n == columns && step_k == depth) b_copies = 1;
            if (step_m * a_copies * a + step_n * b_copies * b > room / step_k) return false;
            t.stepM = step_m, t.stepN = step_n, t.stepKa = t.stepKb = step_k;
            t.depthA1 = step_m * step_k * a_copies, t.depthB1 = step_n * step_k * b_copies;
            return true;
        };
        if (take(rows, 1, columns, 1, depth)) return;
        if (t.iterateOrder == 0 ? take(rows, 1, 1, 2, depth) : take(1, 2, columns, 1, depth))
            return;
        if (take(1, 2, 1, 2, depth)) return;
        for (int64_t step = 64; step >= 1; step /= 2) {
            if (step < depth && take(1, 2, 1, 2, step)) return;
        }
        take(1, 1, 1, 1, 1);
    }

    bool three_by_three() const {
        return request_.schedule == matmul_tiling::ScheduleType::N_BUFFER_33;
    }

    const TilingRequest& request_;
    const int64_t bits_;
    Mnk shape_, unit_;
};

}  // namespace

TilingPlan plan_tiling(const TilingRequest& request) {
    try {
        return Planner(request).plan();
    } catch (const Refusal& refusal) {
        return {{}, {}, refusal.reason.plain()};
    }
}

}  // namespace emu
