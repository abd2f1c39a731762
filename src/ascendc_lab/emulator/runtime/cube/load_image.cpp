// A row of the unfolded matrix is one place of the filter on the image. Its columns run over slabs
// of C0 channels, then over the filter's taps, then over the slab's channels.
#include "cube/load_image.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "core/chip.h"
#include "core/core.h"
#include "core/instruction.h"
#include "cube/fractal.h"
#include "cube/rules.h"

namespace emu {
namespace {

struct Image {
    int64_t height = 0, width = 0;
    int64_t left = 0, right = 0, top = 0, bottom = 0;
};

struct ImageRegisters : State {
    Image images[2];
    uint64_t pad_bits = 0;
    uint32_t boundary = 0;
    uint32_t repeat_stride = 0, repeats = 1;
    bool repeats_along_columns = false;
};

constexpr int64_t kPadded = -1;     // the tap falls on the image's border
constexpr int64_t kUndefined = -2;  // the row or column lies outside the unfolded matrix

// The part of the unfolded matrix that one instruction loads, in whole fractals.
class Unfolding {
public:
    Unfolding(const ImageLoad& params, const ImageRegisters& registers, DType dtype) {
        const Image& image = registers.images[params.fMatrixCtrl];
        const uint32_t c0 = c0_of(dtype);
        const uint32_t channels = params.channelSize.checked("channelSize");
        const uint32_t filter_w = params.filterW.checked("filterW") + 256 * params.filterSizeW;
        const uint32_t filter_h = params.filterH.checked("filterH") + 256 * params.filterSizeH;
        if (image.height * image.width * channels * filter_w * filter_h == 0) return;
        choose_fractals(params, registers, c0);
        taps_ = filter_w * filter_h;
        whole_slabs_ = channels / c0;
        last_slab_bytes_ = static_cast<uint32_t>(bytes_of(dtype, channels % c0));
        slab_bytes_ = image.height * image.width * kFractalRowBytes;
        if (last_slab_bytes_ &&
            (last_slab_bytes_ < 4 || channels % c0 < 4 || kFractalRowBytes % last_slab_bytes_)) {
            invalid_argument(
                say("channelSize is {}, which leaves {} channels after whole slabs of {}", channels,
                    channels % c0, c0),
                say("pad the channels so that none, 4, 8, 16 or 32 are left"));
        }
        // Checked before anything is set aside for the cells. Transposed words may leave out half.
        if (uint64_t{rows()} * strips() * kFractalRowBytes > 2 * capacity_of(Memory::L0A)) {
            Finding("local-out-of-bounds",
                    say("{} would load {} rows of {} elements, which is more than L0 holds",
                        current_origin().api, rows(), uint64_t{strips()} * c0))
                .fix(say("make mExtension, kExtension or repeatTime smaller"))
                .fault();
        }
        locate_pixels(params, image, filter_w, filter_h);
    }

    uint32_t rows() const { return static_cast<uint32_t>(rows_.size()); }
    uint32_t strips() const { return static_cast<uint32_t>(strips_.size()); }

    bool has_undefined_cells() const {
        const uint64_t row_bytes =
            (uint64_t{whole_slabs_} * kFractalRowBytes + last_slab_bytes_) * taps_;
        const uint64_t last_strip = *std::max_element(strips_.begin(), strips_.end());
        return (last_strip + 1) * kFractalRowBytes > row_bytes ||
               *std::max_element(rows_.begin(), rows_.end()) >= places_;
    }

    // Calls `visit(offset, bytes)` for the stretch of each slab that is read.
    template <typename Visit>
    void for_each_stretch(Visit visit) const {
        int64_t first = INT64_MAX, last = -1;
        for (const auto& [tap, pixels] : pixels_) {
            for (const int64_t pixel : pixels) {
                if (pixel >= 0) first = std::min(first, pixel), last = std::max(last, pixel);
            }
        }
        uint32_t previous = UINT32_MAX;
        for (const uint32_t strip : strips_) {
            const Cells cells = cells_of(strip);
            if (cells.taps == 0 || cells.slab == previous || last < 0) continue;
            visit(cells.slab * slab_bytes_ + first * cells.bytes, (last - first + 1) * cells.bytes);
            previous = cells.slab;
        }
    }

    // Calls `visit(cell, bytes, offset)` for each cell of a strip of 32-byte rows. The offset is a
    // place in the image, kPadded or kUndefined.
    template <typename Visit>
    void for_each_cell(uint32_t strip_index, Visit visit) const {
        const Cells cells = cells_of(strips_[strip_index]);
        for (uint32_t index = 0; index * cells.bytes < kFractalRowBytes; ++index) {
            const int64_t* pixels =
                index < cells.taps ? pixels_.at(cells.first_tap + index).data() : nullptr;
            for (uint32_t row = 0; row < rows(); ++row) {
                const int64_t pixel = pixels ? pixels[row] : kUndefined;
                visit(row * kFractalRowBytes + index * cells.bytes, cells.bytes,
                      pixel < 0 ? pixel : cells.slab * slab_bytes_ + pixel * cells.bytes);
            }
        }
    }

private:
    // A row of a strip holds one tap of a whole slab, or several taps of the narrow last one.
    struct Cells {
        uint32_t slab, bytes, first_tap, taps;
    };

    Cells cells_of(uint32_t strip) const {
        if (strip / taps_ < whole_slabs_)
            return {strip / taps_, kFractalRowBytes, strip % taps_, 1};
        if (last_slab_bytes_ == 0) return {whole_slabs_, kFractalRowBytes, 0, 0};
        const uint32_t per_row = kFractalRowBytes / last_slab_bytes_;
        const uint32_t first = std::min((strip - whole_slabs_ * taps_) * per_row, taps_);
        return {whole_slabs_, last_slab_bytes_, first, std::min(per_row, taps_ - first)};
    }

    void choose_fractals(const ImageLoad& params, const ImageRegisters& registers, uint32_t c0) {
        const uint32_t m_start = params.mStartPt.checked("mStartPt", 15);
        const uint32_t k_start = params.kStartPt.checked("kStartPt");
        const uint64_t height =
            pieces(params.mExtension.checked("mExtension"), kFractalRows) * kFractalRows;
        const uint64_t width = pieces(params.kExtension.checked("kExtension"), c0);
        if (k_start % c0) {
            invalid_argument(
                say("{} is {}, which is not a multiple of {}", "kStartPt", k_start, c0),
                say("start at the edge of a fractal"));
        }
        const bool across = registers.repeats_along_columns;
        for (uint32_t repeat = 0; repeat < registers.repeats; ++repeat) {
            const uint32_t shift = repeat * registers.repeat_stride;
            for (uint32_t row = 0; row < height && (repeat == 0 || !across); ++row) {
                rows_.push_back(m_start + shift * kFractalRows + row);
            }
            for (uint32_t strip = 0; strip < width && (repeat == 0 || across); ++strip) {
                strips_.push_back(k_start / c0 + shift + strip);
            }
        }
    }

    void locate_pixels(const ImageLoad& params, const Image& image, uint32_t filter_w,
                       uint32_t filter_h) {
        const int64_t stride_w = params.strideW.checked("strideW", 6);
        const int64_t stride_h = params.strideH.checked("strideH", 6);
        const int64_t dilation_w = params.dilationFilterW.checked("dilationFilterW");
        const int64_t dilation_h = params.dilationFilterH.checked("dilationFilterH");
        // The reference allows these and does not say what they mean.
        if (stride_w == 0 || stride_h == 0 || (dilation_w == 0 && filter_w > 1) ||
            (dilation_h == 0 && filter_h > 1)) {
            unsupported(say("LoadData with a stride or dilation of 0"));
        }
        const int64_t slack_w =
            image.width + image.left + image.right - 1 - (filter_w - 1) * dilation_w;
        const int64_t slack_h =
            image.height + image.top + image.bottom - 1 - (filter_h - 1) * dilation_h;
        if (slack_w < 0 || slack_h < 0) {
            invalid_argument(say("the filter is larger than the padded image of {} x {}",
                                 image.height, image.width),
                             say("check l1H, l1W, padList and the filter's size and dilation"));
        }
        const int64_t out_w = slack_w / stride_w + 1;
        places_ = out_w * (slack_h / stride_h + 1);
        const auto pixel_at = [&](uint32_t tap, uint32_t row) {
            const int64_t y = row / out_w * stride_h + tap / filter_w * dilation_h - image.top;
            const int64_t x = row % out_w * stride_w + tap % filter_w * dilation_w - image.left;
            const bool inside = y >= 0 && y < image.height && x >= 0 && x < image.width;
            return row >= places_ ? kUndefined : inside ? y * image.width + x : kPadded;
        };
        for (const uint32_t strip : strips_) {
            const Cells cells = cells_of(strip);
            for (uint32_t tap = cells.first_tap; tap < cells.first_tap + cells.taps; ++tap) {
                std::vector<int64_t>& pixels = pixels_[tap];
                if (!pixels.empty()) continue;
                for (const uint32_t row : rows_) pixels.push_back(pixel_at(tap, row));
            }
        }
    }

    std::vector<uint32_t> rows_, strips_;
    std::map<uint32_t, std::vector<int64_t>> pixels_;  // for each tap that is loaded, by row
    uint32_t taps_ = 0, whole_slabs_ = 0, last_slab_bytes_ = 0;
    int64_t slab_bytes_ = 0;
    int64_t places_ = 0;  // of the filter on the image: the rows of the whole unfolded matrix
};

// How the unfolded strips are laid out in L0A or L0B.
struct Placement {
    uint32_t rows, strips;  // `rows` is a multiple of 16, or of 8 for transposed words
    bool to_l0b, transposes, is_words;

    // Transposed words make fractals from 8 rows of two strips.
    uint32_t fractals_down() const { return rows / (transposes && is_words ? 8 : kFractalRows); }
    uint32_t fractals_across() const { return transposes && is_words ? (strips + 1) / 2 : strips; }
    uint64_t offset(uint32_t down, uint32_t across) const {
        return uint64_t{kFractalBytes} * (transposes && !to_l0b
                                              ? across * fractals_down() + down
                                              : down * fractals_across() + across);
    }

    void place(uint32_t strip, const uint8_t* cells, uint8_t* target) const {
        for (uint32_t down = 0; down < fractals_down(); ++down) {
            if (!transposes) {
                std::memcpy(target + offset(down, strip), cells + down * kFractalBytes,
                            kFractalBytes);
            } else if (!is_words) {
                transpose_fractal(cells + down * kFractalBytes, target + offset(down, strip));
            } else {
                transpose_words(cells + down * kFractalBytes / 2,
                                target + offset(down, strip / 2) + strip % 2 * kFractalBytes / 2);
            }
        }
    }
};

void check_modes(const Tensor& dst, const Tensor& src, const ImageLoad& params, bool transposes) {
    require_memory("src", src, {Memory::L1});
    require_memory("dst", dst, {Memory::L0A, Memory::L0B});
    if (params.enSmallK) unsupported("LoadData3DParamsV2::enSmallK");
    if (transposes && bits_of(src.dtype) < 16) {
        Finding("unsupported-dtype",
                say("the convolution form of LoadData cannot transpose {}", name_of(src.dtype)))
            .note(say("it always transposes on the way to L0B"))
            .fix(say("load from L1 with LoadDataWithTranspose"))
            .fault();
    }
}

}  // namespace

void load_image(const Tensor& dst, const Tensor& src, const ImageLoad& params) {
    const bool to_l0b = dst.memory == Memory::L0B, transposes = to_l0b || params.enTranspose;
    check_modes(dst, src, params, transposes);
    const auto& registers = core().state<ImageRegisters>();
    const Unfolding matrix(params, registers, src.dtype);
    if (matrix.rows() == 0 || matrix.strips() == 0) return;

    if (registers.repeats_along_columns && registers.repeats > 1 && !transposes &&
        matrix.rows() > kFractalRows) {
        // The reference leaves open whether the repeats then lie side by side or one after another.
        unsupported(say("LoadData that repeats along K with mExtension above 16"));
    }

    Placement placement{matrix.rows(), matrix.strips(), to_l0b, transposes,
                        bits_of(src.dtype) == 32};
    // Zn has no gaps to keep, so a last fractal that holds no row is left out.
    if (to_l0b && placement.is_words && (params.mExtension - 1) % kFractalRows < 8)
        placement.rows -= 8;

    // Addresses past the boundary wrap round to the start of L1.
    const uint64_t boundary = registers.boundary ? registers.boundary : UINT64_MAX;
    if (src.address >= boundary) {
        warn_of_rule("invalid-argument",
                     say("a src at byte {} of L1, past the boundary of {}", src.address, boundary),
                     say("call SetLoadDataBoundary with a larger value, or 0 for none"));
    }
    const Tensor l1_start = local_tensor(Memory::L1, 0, src.dtype);
    Instruction load(Pipe::MTE1, "load_3d");
    load.in_order = true;
    if (src.address % kFractalRowBytes) load.reads("src", src, {1});  // to report the alignment
    matrix.for_each_stretch([&](uint64_t offset, uint64_t bytes) {
        bytes = std::min(bytes, boundary);  // once round covers it all
        while (bytes > 0) {
            const uint64_t address = (src.address + offset) % boundary;
            const uint64_t run = std::min(bytes, boundary - address);
            const bool wrapped = address != src.address + offset;
            load.reads("src", wrapped ? l1_start.plus_bytes(address) : src.plus_bytes(offset),
                       {run}, 1);
            offset += run, bytes -= run;
        }
    });
    load.writes(
        "dst", dst,
        {uint64_t{kFractalBytes} * placement.fractals_down() * placement.fractals_across()});
    if (matrix.has_undefined_cells()) load.filler = Filler::Garbage;

    uint8_t padding[kFractalRowBytes];
    const uint64_t pad_bits =
        src.dtype == DType::Int4 ? (registers.pad_bits & 15) * 17 : registers.pad_bits;
    for (uint32_t byte = 0; byte < kFractalRowBytes; ++byte) {
        padding[byte] = static_cast<uint8_t>(pad_bits >> byte % bytes_of(src.dtype) * 8);
    }
    load.issue([&](const World& world) {
        const uint8_t* const l1 = world.data(l1_start);
        std::vector<uint8_t> cells(uint64_t{matrix.rows()} * kFractalRowBytes);
        for (uint32_t strip = 0; strip < matrix.strips(); ++strip) {
            matrix.for_each_cell(strip, [&](uint32_t cell, uint32_t bytes, int64_t offset) {
                if (offset == kUndefined) return world.scribble(&cells[cell], bytes);
                uint64_t address = src.address + offset;
                if (address >= boundary) address %= boundary;
                std::memcpy(&cells[cell], offset == kPadded ? padding : l1 + address, bytes);
            });
            placement.place(strip, cells.data(), world.data(dst));
        }
    });
}

ImageLoad unpack(const AscendC::LoadData3DParamsV2Pro& packed) {
    const auto extent = [&](int index) { return packed.extConfig >> 16 * index & 0xffff; };
    const auto filter = [&](int index) { return packed.filterConfig >> 8 * index & 0xff; };
    // clang-format off
    return {{}, 0, 0, packed.channelSize, extent(0), extent(1), extent(2), extent(3),
            filter(0), filter(1), filter(2), filter(3), filter(4), filter(5), packed.enTranspose,
            packed.enSmallK, packed.filterSizeW, packed.filterSizeH, packed.fMatrixCtrl};
    // clang-format on
}

void set_image_pad_value(uint64_t bits) { core().state<ImageRegisters>().pad_bits = bits; }

}  // namespace emu

namespace AscendC {

void SetFmatrix(emu::Field<uint16_t> l1H, emu::Field<uint16_t> l1W, const uint8_t padList[4],
                const FmatrixMode& fmatrixMode, emu::Site site) {
    emu::Call call("SetFmatrix", site);
    emu::core().state<emu::ImageRegisters>().images[fmatrixMode == FmatrixMode::FMATRIX_RIGHT] = {
        l1H.checked("l1H", 15),
        l1W.checked("l1W", 15),
        padList[0],
        padList[1],
        padList[2],
        padList[3]};
}

void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams, emu::Site site) {
    emu::Call call("SetLoadDataRepeat", site);
    auto& registers = emu::core().state<emu::ImageRegisters>();
    registers.repeat_stride = repeatParams.repeatStride.checked("repeatStride");
    registers.repeats = repeatParams.repeatTime.checked("repeatTime");
    registers.repeats_along_columns = emu::fit_field("repeatMode", repeatParams.repeatMode, 1);
}

void SetLoadDataBoundary(uint32_t boundaryValue, emu::Site site) {
    emu::Call call("SetLoadDataBoundary", site);
    if (boundaryValue != 0 && (boundaryValue < 1024 || boundaryValue % emu::kFractalRowBytes)) {
        emu::invalid_argument(emu::say("the boundary is {} bytes", boundaryValue),
                              emu::say("give 0 for none, or a multiple of 32 from 1024 up"));
    }
    emu::core().state<emu::ImageRegisters>().boundary = boundaryValue;
}

}  // namespace AscendC
