// One core's share of a product, for any types, formats and transposes.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

template <typename T, bool TRANSPOSED = false, CubeFormat FORMAT = CubeFormat::ND>
using InGm = MatmulType<TPosition::GM, FORMAT, T, TRANSPOSED>;

template <typename T>
__aicore__ inline GlobalTensor<T> At(GM_ADDR address, int64_t offset = 0) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor[offset];
}

// Where element (row, col) lies in a matrix of rows x cols.
template <class Type>
__aicore__ inline int64_t Offset(int64_t row, int64_t col, int64_t rows, int64_t cols, int64_t c0) {
    if (Type::format == CubeFormat::NZ) return col * ((rows + 15) / 16 * 16) + row * c0;
    return row * cols + col;
}

template <class A, class B, class C, class Bias, const auto& CONFIG, bool BLOCK_BY_BLOCK>
__aicore__ inline void Product(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, TCubeTiling& t) {
    TPipe pipe;
    Matmul<A, B, C, Bias, CONFIG> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &t);
    if (GetBlockIdx() >= t.usedCoreNum) return;
    const int64_t down = (t.M + t.singleCoreM - 1) / t.singleCoreM;
    const int64_t row = GetBlockIdx() % down * t.singleCoreM;
    const int64_t col = GetBlockIdx() / down * t.singleCoreN;
    mm.SetTail(t.M - row < t.singleCoreM ? t.M - row : t.singleCoreM,
               t.N - col < t.singleCoreN ? t.N - col : t.singleCoreN);

    const int64_t c0 = 32 / sizeof(typename A::T);
    mm.SetTensorA(At<typename A::T>(a, A::isTrans ? Offset<A>(0, row, t.Ka, t.M, c0)
                                                  : Offset<A>(row, 0, t.M, t.Ka, c0)),
                  A::isTrans);
    mm.SetTensorB(At<typename B::T>(b, B::isTrans ? Offset<B>(col, 0, t.N, t.Kb, c0)
                                                  : Offset<B>(0, col, t.Kb, t.N, c0)),
                  B::isTrans);
    if (t.isBias) mm.SetBias(At<typename Bias::T>(bias, col));
    const auto result = At<typename C::T>(c, Offset<C>(row, col, t.M, t.N, 16));
    if (BLOCK_BY_BLOCK) {
        while (mm.Iterate()) mm.GetTensorC(result);
    } else {
        mm.IterateAll(result);
    }
    mm.End();
}
