// Works out how much scratch an API needs, by having it record its formulas without running them.
#include "highlevel/highlevel.h"
#include "vector/lanes.h"

namespace emu::hl {
namespace {

// Programs reserve what they are told, and a buffer cannot be empty.
constexpr Needs kAtLeastARepeat{vec::kRepeatBytes, vec::kRepeatBytes};

Tensor stand_in(DType dtype) { return local_tensor(Memory::UB, 0, dtype); }
DType float_type(uint32_t type_size) { return type_size == 2 ? DType::Half : DType::Float; }

// Each case asks for the most that any form of the API needs.
void measure(RowApi api, const Tensor& data, Shape shape, Workspace work) {
    const Tensor floats = stand_in(DType::Float), bytes = stand_in(DType::Int8);
    const auto rows = static_cast<uint32_t>(shape.rows),
               columns = static_cast<uint32_t>(shape.columns);
    // Formulas that run down the columns record each row, and need no more after the third.
    const Shape few{rows < 3 ? rows : 3, columns, columns};
    switch (api) {
        case RowApi::SoftMax:
            simple_softmax(data, {&data, &data}, data, shape, work);
            return softmax(data, {&data, &data}, data, true, shape, work);
        case RowApi::SoftmaxFlash:
            softmax(data, {&data, &data}, data, false, shape, work);
            return softmax_flash_normalized(data, {&data, &data}, data, data, {&data, &data}, shape,
                                            work);
        case RowApi::SoftmaxFlashV2:
            return softmax_flash(data, {&data, &data}, data, &data, data, {&data, &data}, shape,
                                 work);
        case RowApi::SoftmaxFlashV3:
            return softmax_flash_shifted(data, {}, data, data, {}, {rows, columns}, work);
        case RowApi::SoftmaxGrad:
            softmax_grad(data, data, data, true, shape, work);
            return softmax_grad(data, data, data, false, shape, work);
        case RowApi::LayerNorm:
            layer_norm({&data, &data, &data, &data, 0, &floats, &floats, &floats, true}, shape,
                       work);
            return layer_norm({&data, &data, &data, &data, 0, &data, &data, &data}, shape, work);
        case RowApi::DeepNorm:
            return layer_norm({&data, &data, &data, &data, 0, &data, &data, nullptr, false, &data},
                              shape, work);
        case RowApi::BatchNorm:
            return batch_norm({&data, &data, &data, &data, 0, &data, &data},
                              {static_cast<uint32_t>(few.rows), columns}, false, work);
        case RowApi::GroupNorm:
            return group_norm({&data, &data, &data, &data, 0, &data, &data}, {1, rows, columns, 1},
                              work);
        case RowApi::LayerNormGrad:
            return layer_norm_grad(data, data, data, data, {data, data}, data, 0, shape, work);
        case RowApi::LayerNormGradBeta:
            return layer_norm_parameter_grads(data, data, data, data, few, work);
        case RowApi::RmsNorm:
            return rms_norm(data, data, data, 0, shape, work);
        case RowApi::WelfordUpdate:
            return welford_update({floats, floats}, {floats, floats}, data, false,
                                  {1, columns, columns, 1}, work);
        case RowApi::WelfordFinalize:
            return welford_finalize({floats, floats}, {floats, floats}, nullptr,
                                    {1, columns, 1, columns - 1, 1, 1, 1, 1}, work);
        case RowApi::Reduce:
            reduce_columns(Reduction::Mean, data, data, few, work);
            return reduce_rows(Reduction::Mean, data, data,
                               data.dtype == DType::UInt8 ? data.dtype : DType::Float, shape, work);
        case RowApi::ReduceXorSum: {
            const Tensor shorts = stand_in(DType::Int16);
            return sum_of_xor(shorts, shorts, shorts, columns, work);
        }
        case RowApi::CumSum:
            running_sum(data, nullptr, data, false, few, work);
            if (data.dtype == DType::Float)
                reduce_rows(Reduction::Prod, data, data, data.dtype, shape, work);
            return running_sum(data, nullptr, data, true, shape, work);
        case RowApi::Quant:
            return quantize(bytes, data, data, data, columns, shape.rows * columns, {}, work);
        case RowApi::Dequant:
            return dequantize(stand_in(DType::BFloat16), stand_in(DType::Int32),
                              stand_in(DType::BFloat16), {rows, columns, columns},
                              AscendC::DeQuantMode::DEQUANT_WITH_MULTI_ROW, work);
        case RowApi::AntiQuant: {
            const Tensor result =
                stand_in(data.dtype == DType::Half ? DType::Half : DType::BFloat16);
            const vec::Source factor = result;
            const Tensor source = local_tensor(Memory::UB, 0, DType::Int8, shape.rows * columns);
            antiquantize(result, source, &factor, factor, true, columns, 1, work);
            return antiquantize(result, source, &factor, factor, false, rows, 1, work);
        }
        case RowApi::Select:
            drop_out(data, data, bytes, 1, 0, {rows, columns, columns}, work);
            return select_by_bytes(data, data, 0, false, stand_in(DType::Int32),
                                   {rows, columns, columns}, work);
        case RowApi::Broadcast: {
            const uint32_t from[] = {rows, 1}, to[] = {rows, columns};
            return broadcast(data, data, 2, 1, to, from, work);
        }
        case RowApi::TopK:
            return top_k({data, nullptr}, {data, nullptr}, nullptr, 1,
                         {1, static_cast<int32_t>(columns), 1}, {}, true, work);
    }
}

}  // namespace

Needs needs(Function function, uint64_t count, uint32_t type_size) {
    Needs result = kAtLeastARepeat;
    const Tensor data = stand_in(function == Function::Xor ? DType::Int16 : float_type(type_size));
    // A scalar operand and Taylor terms each take a place of their own.
    apply(function, data, {data, data, 2}, count, {nullptr, &result});
    if (function == Function::Power) {
        // The host helper's typeIsInt goes unread, since this covers both.
        for (const Tensor& either : {data, stand_in(DType::Int32)}) {
            apply(function, either, {either, 2.0}, count, {nullptr, &result});
            apply(function, either, {2.0, either}, count, {nullptr, &result});
        }
    }
    return result;
}

Needs needs(RowApi api, uint64_t rows, uint64_t columns, uint32_t type_size) {
    Needs result = kAtLeastARepeat;
    // A negative length, which stands for one not yet known, arrives as a huge one.
    if (rows == 0 || columns == 0 || rows > INT32_MAX || columns > INT32_MAX / 2) return result;
    // Rows of 32 elements are whole blocks of any type.
    const uint64_t padded = vec::round_up(columns, vec::kBlockBytes);
    const bool has_bytes = type_size == 1 && api == RowApi::Reduce;
    measure(api, stand_in(has_bytes ? DType::UInt8 : float_type(type_size)), {rows, padded, padded},
            {nullptr, &result});
    return result;
}

}  // namespace emu::hl
