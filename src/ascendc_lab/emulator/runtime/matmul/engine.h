// What a cube core does for the Matmul API: base blocks of C, from basic instructions and flags.
#pragma once

#include <array>

#include "core/core.h"
#include "matmul/operand.h"

namespace emu::mm {

int64_t l1_bytes(const Product& product);
int64_t l0c_block_bytes(const Product& product);

// One to a cube core. All of its Matmul objects take turns with the same buffers.
class Engine : public State {
public:
    struct Pass {
        Span k_steps;
        bool accumulate = false;      // adds to the last block computed
        bool stored_at_once = false;  // `store` follows, so that the unit flag can pair the two
        const Tensor* own_l0c = nullptr;
    };

    // With `keep_shared`, an input declared IBShare is still in L1 from the last product.
    void begin(const Product& product, bool keep_shared);
    void compute(Block block, const Pass& pass);
    // Writes the last block computed, with its first element at `target`'s start.
    void store(const Target& target);

private:
    Slots::Slot& load_bias(Span columns);
    void preload(Block block);
    int64_t first_k_step(const Pass& pass) const;

    Product product_;
    Operand a_{Side::A}, b_{Side::B};
    Slots bias_l1_{Memory::L1, Pipe::MTE2, Pipe::MTE1};
    Slots bias_table_{Memory::BT, Pipe::MTE1, Pipe::M};
    Slots scales_l1_{Memory::L1, Pipe::MTE2, Pipe::FIX};

    struct Sums {
        Signal drained;
        bool drained_by_unit_flag = false;
    };
    std::array<Sums, 2> l0c_;
    int64_t l0c_slots_ = 0, l0c_index_ = 0;

    // The last block computed.
    Tensor sums_;
    Span rows_{}, columns_{};
    int64_t sums_height_ = 0;
    bool unit_flag_ = false;
};

}  // namespace emu::mm
