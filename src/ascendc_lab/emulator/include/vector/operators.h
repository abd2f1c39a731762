// Whole-tensor expressions, as in `dst = src0 + src1`.
#pragma once

#include "vector/arithmetic.h"
#include "vector/compare.h"

namespace emu::vec {

// An operator can have no default argument, so its right operand notes the line as it converts.
template <typename T>
struct RightOperand {
    using Type = RightOperand;

    RightOperand(const AscendC::LocalTensor<T>& value, Site at = {}) : tensor(value), site(at) {}

    const AscendC::LocalTensor<T>& tensor;
    Site site;
};

// LocalTensor's assignment calls `assign_to`.
template <typename Assign>
struct Expression {
    using IsVectorExpression = void;

    Assign assign_to;
};

template <typename Assign>
Expression<Assign> expression(Assign assign) {
    return {assign};
}

}  // namespace emu::vec

namespace AscendC {

#define EMU_OPERATOR(symbol, ...)                                                               \
    template <typename T>                                                                       \
    auto operator symbol(const LocalTensor<T>& left,                                            \
                         typename emu::vec::RightOperand<T>::Type right) {                      \
        return emu::vec::expression(                                                            \
            [left, other = right.tensor, site = right.site](const auto& dst) { __VA_ARGS__; }); \
    }
#define EMU_ARITHMETIC(symbol, Name) \
    EMU_OPERATOR(symbol, Name(dst, left, other, dst.GetSize(), site))
#define EMU_COMPARISON(symbol, mode) \
    EMU_OPERATOR(symbol, Compare(dst, left, other, CMPMODE::mode, left.GetSize(), site))

EMU_ARITHMETIC(+, Add)
EMU_ARITHMETIC(-, Sub)
EMU_ARITHMETIC(*, Mul)
EMU_ARITHMETIC(/, Div)
EMU_ARITHMETIC(&, And)
EMU_ARITHMETIC(|, Or)
EMU_COMPARISON(<, LT)
EMU_COMPARISON(>, GT)
EMU_COMPARISON(<=, LE)
EMU_COMPARISON(>=, GE)
EMU_COMPARISON(==, EQ)
EMU_COMPARISON(!=, NE)

#undef EMU_OPERATOR
#undef EMU_ARITHMETIC
#undef EMU_COMPARISON

}  // namespace AscendC
