#include <algorithm>
#include <cstdio>
#include <cstring>

#include "emu/finding.h"
#include "lib/matmul/bmm_tiling.h"
#include "tiling/planner.h"

using platform_ascendc::CoreMemType;

namespace {

void log(const emu::Text& text) { std::fprintf(stderr, "MatmulApi Tiling: %s\n", text.plain()); }

int32_t refuse(const emu::Text& reason) {
    log(reason);
    return -1;
}

// The API reference rules these out, though a tiling can be found for them.
void log_broken_rules(const emu::TilingRequest& request) {
    using matmul_tiling::CubeFormat;
    const auto takes = [](const emu::TilingRequest::Matrix& matrix, CubeFormat special) {
        return matrix.format == CubeFormat::ND || matrix.format == CubeFormat::NZ ||
               matrix.format == special;
    };
    if (!takes(request.a, CubeFormat::VECTOR) || !takes(request.b, CubeFormat::ND) ||
        !takes(request.c, CubeFormat::ND_ALIGN))
        log(emu::say("A is ND, NZ or VECTOR; B is ND or NZ; C is ND, NZ or ND_ALIGN"));
    if (request.split_k && request.c.position != matmul_tiling::TPosition::GM)
        log(emu::say("a product split along K needs its C in GM"));
}

int32_t check_positive(const char* api, std::initializer_list<int32_t> values) {
    return std::min(values) > 0 ? 0 : refuse(emu::say("{} takes positive numbers", api));
}

int64_t size_of(const platform_ascendc::PlatformAscendC& platform, CoreMemType memory) {
    uint64_t size = 0;
    platform.GetCoreMemSize(memory, size);
    return static_cast<int64_t>(size);
}

const platform_ascendc::PlatformAscendC& this_chip() {
    return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

}  // namespace

void optiling::TCubeTiling::SaveToBuffer(void* buffer, size_t capacity) const {
    if (capacity >= sizeof(fields_)) {
        std::memcpy(buffer, &fields_, sizeof(fields_));
    } else {
        refuse(emu::say("SaveToBuffer needs {} bytes and was given {}", sizeof(fields_), capacity));
    }
}

int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling,
                              matmul_tiling::SysTilingTempBufSize& bufSize) {
    bufSize = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
    return 0;
}

namespace matmul_tiling {

using Base = MatmulApiTilingBase;

Base::MatmulApiTilingBase() : Base(this_chip()) {}

Base::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
    request_.l1 = size_of(platform, CoreMemType::L1);
    request_.l0a = size_of(platform, CoreMemType::L0_A);
    request_.l0b = size_of(platform, CoreMemType::L0_B);
    request_.l0c = size_of(platform, CoreMemType::L0_C);
    request_.ub = size_of(platform, CoreMemType::UB);
    request_.bt = size_of(platform, CoreMemType::BT);
}

Base::MatmulApiTilingBase(const PlatformInfo& platform) : Base() {
    // The tiling's fields, which add these up, have 32 bits.
    const auto size = [](uint64_t bytes) { return std::min<uint64_t>(bytes, INT32_MAX); };
    request_.l1 = size(platform.l1Size);
    request_.l0a = size(platform.l0ASize);
    request_.l0b = size(platform.l0BSize);
    request_.l0c = size(platform.l0CSize);
    request_.ub = size(platform.ubSize);
}

int32_t Base::SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
    request_.a = {pos, type, dataType, isTrans};
    return 0;
}

int32_t Base::SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
    request_.b = {pos, type, dataType, isTrans};
    return 0;
}

int32_t Base::SetCType(TPosition pos, CubeFormat type, DataType dataType) {
    request_.c = {pos, type, dataType};
    return 0;
}

int32_t Base::SetBiasType(TPosition pos, CubeFormat type, DataType dataType) {
    request_.bias = {pos, type, dataType};
    return 0;
}

int32_t Base::SetDequantType(DequantType dequantType) {
    request_.quant_vector = dequantType == DequantType::TENSOR;
    return 0;
}

int32_t Base::SetSparse(bool isSparseIn) {
    request_.sparse = isSparseIn;
    return 0;
}

int32_t Base::EnableBias(bool isBiasIn) {
    request_.has_bias = isBiasIn;
    return 0;
}

int32_t Base::SetShape(int32_t m, int32_t n, int32_t k) {
    request_.shape = {m, n, k};
    return 0;
}

int32_t Base::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    request_.whole = {m, n, ka};
    request_.whole_kb = kb;
    return check_positive("SetOrgShape", {m, n, ka, kb});
}

int32_t Base::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    auto& t = request_.batch;
    t.ALayoutInfoB = b, t.ALayoutInfoS = s, t.ALayoutInfoN = n, t.ALayoutInfoG = g;
    t.ALayoutInfoD = d;
    return check_positive("SetALayout", {b, s, n, g, d});
}

int32_t Base::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    auto& t = request_.batch;
    t.BLayoutInfoB = b, t.BLayoutInfoS = s, t.BLayoutInfoN = n, t.BLayoutInfoG = g;
    t.BLayoutInfoD = d;
    return check_positive("SetBLayout", {b, s, n, g, d});
}

int32_t Base::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    auto& t = request_.batch;
    t.CLayoutInfoB = b, t.CLayoutInfoS1 = s, t.CLayoutInfoN = n, t.CLayoutInfoG = g;
    t.CLayoutInfoS2 = d;
    return check_positive("SetCLayout", {b, s, n, g, d});
}

int32_t Base::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n,
                                    int32_t k) {
    if (check_positive("SetBatchInfoForNormal", {batchA, batchB, m, n, k})) return -1;
    SetALayout(batchA, m, 1, 1, k);
    SetBLayout(batchB, n, 1, 1, k);
    SetCLayout(std::max(batchA, batchB), m, 1, 1, n);
    return SetBatchNum(std::max(batchA, batchB));
}

int32_t Base::SetBatchNum(int32_t batch) {
    request_.batch.BatchNum = batch;
    return check_positive("SetBatchNum", {batch});
}

int32_t Base::SetFixSplit(int32_t baseM, int32_t baseN, int32_t baseK) {
    if (baseM == 0 || baseN == 0 || baseK == 0) return check_positive("SetFixSplit", {0});
    request_.base = {baseM, baseN, baseK};
    return 0;
}

int32_t Base::SetSplitRange(int32_t maxBaseM, int32_t maxBaseN, int32_t maxBaseK, int32_t minBaseM,
                            int32_t minBaseN, int32_t minBaseK) {
    request_.base_max = {maxBaseM, maxBaseN, maxBaseK};
    request_.base_min = {minBaseM, minBaseN, minBaseK};
    return 0;
}

int32_t Base::SetBufferSpace(int32_t l1Size, int32_t l0CSize, int32_t ubSize, int32_t btSize) {
    if (std::min({l1Size, l0CSize, ubSize, btSize}) < -1)
        return refuse(emu::say("SetBufferSpace takes sizes in bytes, or -1"));
    const auto limit = [](int64_t& space, int64_t wanted, CoreMemType memory) {
        if (wanted >= 0) space = std::min(wanted, size_of(this_chip(), memory));
    };
    limit(request_.l1, l1Size, CoreMemType::L1);
    limit(request_.l0c, l0CSize, CoreMemType::L0_C);
    limit(request_.ub, ubSize, CoreMemType::UB);
    limit(request_.bt, btSize, CoreMemType::BT);
    return 0;
}

int32_t Base::SetTraverse(MatrixTraverse traverse) {
    request_.traverse = traverse;
    return 0;
}

int32_t Base::SetMadType(MatrixMadType madType) {
    if (madType == MatrixMadType::NORMAL) return 0;
    return refuse(emu::say("SetMadType takes only NORMAL on this chip"));
}

int32_t Base::SetDoubleBuffer(bool, bool, bool, bool, bool, bool) {
    return refuse(emu::say("SetDoubleBuffer is reserved, and does nothing"));
}

void Base::SetMatmulConfigParams(const MatmulConfigParams& configParams) {
    request_.schedule = configParams.scheduleType;
    if (configParams.traverse != MatrixTraverse::NOSET) request_.traverse = configParams.traverse;
}

int64_t Base::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    log_broken_rules(request_);
    const emu::TilingPlan plan = emu::plan_tiling(request_);
    result_ = plan.tiling;
    parts_ = plan.parts;
    if (!plan.refusal.empty()) return refuse(plan.refusal);
    tiling = result_;
    return 0;
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t dim) {
    request_.cores = dim;
    return check_positive("SetDim", {dim});
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t singleM, int32_t singleN, int32_t singleK) {
    request_.single = {singleM, singleN, singleK};
    return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t maxM, int32_t maxN, int32_t maxK,
                                              int32_t minM, int32_t minN, int32_t minK) {
    request_.single_max = {maxM, maxN, maxK};
    request_.single_min = {minM, minN, minK};
    return 0;
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK) {
    request_.single_multiple = {alignM, alignN, alignK};
    return 0;
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& shapeM, int32_t& shapeN,
                                              int32_t& shapeK) const {
    shapeM = result_.singleCoreM, shapeN = result_.singleCoreN, shapeK = result_.singleCoreK;
    return result_.usedCoreNum > 0 ? 0 : -1;
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const {
    dim = result_.usedCoreNum, mDim = parts_.m, nDim = parts_.n;
    return dim > 0 ? 0 : -1;
}

int32_t BatchMatmulTiling::SetSingleShape(int32_t singleM, int32_t singleN, int32_t singleK) {
    request_.single = {singleM, singleN, singleK};
    return 0;
}

int32_t BatchMatmulTiling::GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim,
                                      int32_t& batchCoreM, int32_t& batchCoreN) const {
    dim = result_.usedCoreNum, mDim = parts_.m, nDim = parts_.n;
    batchCoreM = batchCoreN = 1;
    return dim > 0 ? 0 : -1;
}

}  // namespace matmul_tiling
