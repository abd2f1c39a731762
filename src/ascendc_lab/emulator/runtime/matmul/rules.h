// Combinations that the API reference rules out. The emulator can compute them, so they only warn.
#pragma once

#include "matmul/product.h"

namespace emu::mm {

void check_rules(const Product& product);
void check_batch_rules(const Product& product, const Batches& batches, const Output& output);

}  // namespace emu::mm
