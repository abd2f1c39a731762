// Brings the base blocks of one input from GM through L1 to L0.
//
// A is M x K and B is K x N, so "width" means M for A and N for B, and "depth" means K.
#pragma once

#include "matmul/product.h"
#include "matmul/slots.h"

namespace emu::mm {

// How one input of a product is cut up and padded.
struct Geometry {
    Geometry(const Product& product, Side side);

    // A transposing load turns whole squares, so what it reads is padded to them.
    int64_t padded_width(int64_t w) const { return round_up(w, along_k ? kFractalRows : square); }
    int64_t padded_depth(int64_t k) const { return round_up(k, along_k ? c0 : square); }
    int64_t bytes(int64_t w, int64_t k) const {
        return bytes_of(dtype, padded_width(w) * padded_depth(k));
    }
    int64_t block_bytes() const { return bytes(base_width, base_depth); }
    int64_t l1_slot_bytes() const;
    // Whether the same matrix would give the same base blocks.
    bool cuts_like(const Geometry& other) const;

    Source source;
    DType dtype;
    bool is_nz, is_sparse;
    bool along_k;  // neighbours along K are neighbours in memory, which is how L0 wants them
    CopyIn callback;
    int64_t c0, square;
    int64_t width, depth, base_width, base_depth;
    int64_t step_width, step_depth;  // the base blocks that one copy fetches
    int64_t l1_slots, l0_slots;
};

class Operand {
public:
    explicit Operand(Side side);

    // Lays out this input's buffers from `l1_address` on. True if any of them moved.
    bool begin(const Product& product, uint64_t& l1_address, bool keep_l1);
    // The caller sets the slot's `drained` once it has issued the Mmad.
    Slots::Slot& load(int64_t width_index, int64_t depth_index);
    // Keeps the L1 buffer that the last load read from being refilled before `signal`.
    void hold_l1_until(const Signal& signal) {
        if (last_read_) last_read_->drained = signal;
    }
    // Starts the copy that a later load will need, if there is a spare buffer for it.
    void prefetch(int64_t width_index, int64_t depth_index);

    const Geometry& geometry() const { return *geometry_; }

private:
    // A part of the input that lies in L1 as NZ.
    struct Panel {
        Span width, depth;
        int64_t height;  // rows in a column of fractals
        int64_t key;
    };

    Panel panel_around(int64_t width_index, int64_t depth_index) const;
    void copy_in(const Tensor& l1, const Panel& panel) const;
    void copy_sparse_index(const Tensor& l1, const Panel& panel) const;
    void load_l0(const Tensor& l0, const Tensor& l1, const Panel& panel, Span width,
                 Span depth) const;

    const Side side_;
    const Product* product_ = nullptr;
    std::optional<Geometry> geometry_;
    Slots l1_, l0_;
    Slots::Slot* last_read_ = nullptr;
};

}  // namespace emu::mm
