// Checks the template arguments of a Matmul object and turns them into a Spec.
#pragma once

#include "matmul/object.h"

namespace emu::mm {

constexpr MatmulApiStaticTiling as_static(const MatmulApiStaticTiling& tiling) { return tiling; }

constexpr MatmulApiStaticTiling as_static(const MatmulConfig& config) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    return tiling;
}

template <class Type>
constexpr MatrixType matrix_type() {
    return {Type::pos,     Type::format,  dtype_of<typename Type::T>(), Type::isTrans, Type::layout,
            Type::ibShare, Type::isSparse};
}

template <class Type, bool is_a>
constexpr void check_input() {
    using AscendC::TPosition;
    static_assert(is_one_of<typename Type::T, half, bfloat16_t, float, int8_t, int4b_t>,
                  "[unsupported-dtype] Matmul multiplies half, bfloat16_t, float, int8_t or "
                  "int4b_t.");
    static_assert(Type::pos == TPosition::GM || Type::pos == TPosition::VECOUT ||
                      memory_of(Type::pos) == Memory::L1,
                  "[matmul-setup] A and B lie in GM, VECOUT or TSCM.");
    static_assert(Type::format == CubeFormat::ND || Type::format == CubeFormat::NZ ||
                      (is_a && Type::format == CubeFormat::VECTOR),
                  "[unsupported] Matmul's inputs are emulated as ND, NZ and, for A, VECTOR.");
    static_assert(memory_of(Type::pos) != Memory::L1 || Type::format == CubeFormat::NZ,
                  "[unsupported] A Matmul input in TSCM is emulated only as NZ.");
}

template <class A, class B, class C, class Bias, const auto& CONFIG, class Callbacks>
constexpr Spec make_spec(Region region, bool cube_only) {
    using AscendC::TPosition;
    using In = typename A::T;
    using Out = typename C::T;
    check_input<A, true>();
    check_input<B, false>();
    static_assert(std::is_same_v<In, typename B::T>,
                  "[unsupported-dtype] On this chip A and B of a Matmul have the same type.");
    static_assert(is_one_of<In, int8_t, int4b_t> ? is_one_of<Out, int32_t, half, int8_t>
                                                 : is_one_of<Out, float, half, bfloat16_t, int8_t>,
                  "[unsupported-dtype] Integer inputs give int32_t, half or int8_t; other inputs "
                  "give float, half, bfloat16_t or int8_t.");
    static_assert(
        C::pos == TPosition::GM || memory_of(C::pos) == Memory::UB || C::pos == TPosition::CO1,
        "[unsupported] Matmul's C is emulated in GM, VECIN and CO1.");
    static_assert(C::format == CubeFormat::ND || C::format == CubeFormat::ND_ALIGN ||
                      C::format == CubeFormat::NZ,
                  "[matmul-setup] C is ND, ND_ALIGN or NZ.");
    static_assert(!A::isSparse && (!B::isSparse || (B::isTrans && std::is_same_v<In, int8_t>)),
                  "[matmul-setup] Only a transposed B of int8_t can be sparse.");

    constexpr MatmulConfig config = as_static(CONFIG).cfg;
    static_assert(!config.enVecND2NZ && !config.enableL1CacheUB && !config.intraBlockPartSum &&
                      !config.isCO1Shared && !config.enableL1BankConflictOptimise &&
                      !config.enableRelu,
                  "[unsupported] A2 and A3 lack enVecND2NZ, enableL1CacheUB, intraBlockPartSum, "
                  "isCO1Shared, enableL1BankConflictOptimise and enableRelu.");
    static_assert(!config.doSpecialBasicBlock,
                  "[unsupported] Matmul's SpecialBasicBlock template is not emulated.");
    static_assert(!config.enableStaticPadZeros,
                  "[unsupported] Matmul's enableStaticPadZeros is not emulated.");
    static_assert(config.bmmOutMode == BatchOutMode::SINGLE_BATCH,
                  "[unsupported] Matmul's bmmOutMode is emulated only as SINGLE_BATCH.");
    static_assert(
        !config.isEnableChannelSplit || (C::format == CubeFormat::NZ && std::is_same_v<Out, float>),
        "[matmul-setup] isEnableChannelSplit needs a C of float in NZ format.");
    return {matrix_type<A>(),     matrix_type<B>(),     matrix_type<C>(),
            matrix_type<Bias>(),  as_static(CONFIG),    region,
            Callbacks::CopyA1Ptr, Callbacks::CopyB1Ptr, cube_only};
}

}  // namespace emu::mm
