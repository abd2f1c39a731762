// The matmul-setup findings: what a Matmul object was told does not add up.
#pragma once

#include "emu/finding.h"
#include "matmul/product.h"

namespace emu::mm {

[[noreturn]] void setup_fault(const Text& message, const Text& fix);

// The whole matrices, of which a product is one core's share.
struct WholeShape {
    int64_t m = 0, n = 0, ka = 0, kb = 0;
    int64_t c_columns = 0;  // 0 for `n`
};

void check_tiling(const TCubeTiling& tiling, const Spec& spec);
void check_transpose(const MatrixType& type, Side side, bool transposed);
void check_product(const Product& product);
// Notices a core at the ragged edge of the whole product that still assumes a full share.
void check_tail(const Product& product, const WholeShape& whole);

}  // namespace emu::mm
