// The vector core stores to GM, and the copy from there into TSCM is its cube core's to make.
#include "cube/ub_to_l1.h"

#include "basic/buffers.h"
#include "core/chip.h"
#include "cube/rules.h"
#include "matmul/client.h"
#include "tiling/platform/platform_ascendc.h"

namespace emu {
namespace {

struct Relay : State {
    mm::Scratch scratch;
};

// False on the cube core of a mix kernel, which leaves the call to its vector cores.
bool can_relay(const Tensor& dst, const Tensor& src) {
    require_memory("src", src, {Memory::UB});
    require_memory("dst", dst, {Memory::L1});
    if (!core_has(Memory::UB)) return false;
    if (!mm::has_client()) {
        mm::setup_fault(say("a copy from UB to L1 needs a registered Matmul object in MIX mode"),
                        say("call REGIST_MATMUL_OBJ first, or pass the data through GM yourself"));
    }
    if (dst.position != static_cast<uint8_t>(AscendC::TPosition::TSCM))
        unsupported(say("a copy from UB to a place in L1 other than TSCM"));
    return true;
}

Tensor room_in_gm(DType dtype, uint64_t bytes) {
    const uint64_t most = platform_ascendc::PlatformAscendC(nullptr).GetLibApiWorkSpaceSize();
    if (bytes > most) {
        invalid_argument(say("this copy passes {} bytes through the system workspace, which has {}",
                             bytes, most),
                         say("check its lengths and gaps"));
    }
    return core().state<Relay>().scratch.reserve_for_cube(dtype, bytes);
}

// From the first byte of the matrix to just past its last.
uint64_t extent_of(const AscendC::Nd2NzParams& params, DType dtype) {
    const uint32_t matrices = params.ndNum.checked("ndNum");
    const uint64_t rows = params.nValue.checked("nValue"),
                   columns = params.dValue.checked("dValue");
    if (matrices != 1 || rows == 0 || columns == 0) {
        invalid_argument(
            say("a copy from UB to L1 is given {} matrices of {} x {}", matrices, rows, columns),
            say("copy one matrix at a time, of at least one element"));
    }
    return ((rows - 1) * params.srcDValue.checked("srcDValue") + columns) * bytes_of(dtype);
}

// A device rearranges the matrix in UB first, in room that no buffer has taken.
void check_spare_ub(const AscendC::Nd2NzParams& params, DType dtype) {
    const int64_t strips = mm::ceil_div(params.dValue * bytes_of(dtype), mm::kBlockBytes);
    const int64_t rows = params.nValue;
    const uint64_t needed =
        ((strips - 1) * params.dstNzC0Stride + (rows - 1) * params.dstNzNStride + 1) *
        mm::kBlockBytes;
    const uint64_t spare = free_space(Memory::UB, dtype).bytes;
    if (needed <= spare) return;
    warn_of_rule("invalid-argument",
                 say("this copy with {} bytes of UB to spare, where it needs {}", spare, needed),
                 say("reserve less of UB, or use DataCopyPad"));
}

}  // namespace

void relay_elements(const Tensor& dst, const Tensor& src, uint32_t count) {
    if (!can_relay(dst, src)) return;
    const Tensor gm = room_in_gm(src.dtype, bytes_of(src.dtype, count));
    copy_elements(gm, src, count);
    copy_elements(dst, gm, count);
}

void relay_blocks(const Tensor& dst, const Tensor& src, const AscendC::DataCopyParams& params) {
    if (!can_relay(dst, src)) return;
    const Tensor gm = room_in_gm(src.dtype, mm::kBlockBytes * params.blockCount * params.blockLen);
    copy_blocks(gm, src, {params.blockCount, params.blockLen, params.srcStride, 0});
    copy_blocks(dst, gm, {params.blockCount, params.blockLen, 0, params.dstStride});
}

void relay_nd_to_nz(const Tensor& dst, const Tensor& src, const AscendC::Nd2NzParams& params) {
    if (!can_relay(dst, src)) return;
    // Anything longer than UB fails the bounds check alike.
    const auto bytes = static_cast<uint32_t>(
        std::min<uint64_t>(extent_of(params, src.dtype), 2 * capacity_of(Memory::UB)));
    check_spare_ub(params, src.dtype);
    relay_padded(dst, src, {1, bytes, 0, 0, 0}, params);
}

void relay_padded(const Tensor& dst, const Tensor& src, const AscendC::DataCopyExtParams& to_gm,
                  const AscendC::Nd2NzParams& to_l1) {
    if (!can_relay(dst, src)) return;
    const uint64_t written =
        Pattern{to_gm.blockLen, to_gm.blockCount, uint64_t{to_gm.blockLen} + to_gm.dstStride}
            .extent();
    const Tensor gm = room_in_gm(src.dtype, written);
    store_exact(gm, src, to_gm);
    const uint64_t read = extent_of(to_l1, src.dtype);
    if (read > written) {
        invalid_argument(say("nd2nzParams reads {} bytes from GM, and dataCopyParams puts {} there",
                             read, written),
                         say("describe the same rows in both; dstStride counts bytes"));
    }
    copy_nd_to_nz(dst, gm, to_l1);
}

}  // namespace emu
