// Layouts and TensorTrait, which describe a tensor in its type.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "basic/positions.h"
#include "std/std.h"

namespace AscendC {

template <typename... Lengths>
using Shape = Std::tuple<Lengths...>;
template <typename... Steps>
using Stride = Std::tuple<Steps...>;
template <typename... Indices>
using Coord = Std::tuple<Indices...>;

template <typename... Lengths>
constexpr Shape<Lengths...> MakeShape(const Lengths&... lengths) {
    return {lengths...};
}
template <typename... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
    return {steps...};
}
template <typename... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
    return {indices...};
}

}  // namespace AscendC

namespace emu {

template <typename T>
inline constexpr int rank_of = -1;
template <typename... Items>
inline constexpr int rank_of<AscendC::Std::tuple<Items...>> = sizeof...(Items);

template <int axis = 0, typename Lengths>
constexpr int64_t volume_of(const Lengths& lengths) {
    if constexpr (rank_of<Lengths> < 0) {
        return lengths;
    } else if constexpr (axis == rank_of<Lengths>) {
        return 1;
    } else {
        return volume_of(AscendC::Std::get<axis>(lengths)) * volume_of<axis + 1>(lengths);
    }
}

// A single index into several axes counts through them first axis first.
template <int axis = 0, typename Index, typename Lengths, typename Steps>
constexpr int64_t offset_of(const Index& index, const Lengths& lengths, const Steps& steps) {
    using AscendC::Std::get;
    if constexpr (rank_of<Lengths> < 0) {
        return static_cast<int64_t>(index) * steps;
    } else if constexpr (axis == rank_of<Lengths>) {
        return 0;
    } else if constexpr (rank_of<Index> >= 0) {
        return offset_of(get<axis>(index), get<axis>(lengths), get<axis>(steps)) +
               offset_of<axis + 1>(index, lengths, steps);
    } else if constexpr (axis + 1 == rank_of<Lengths>) {
        return offset_of(index, get<axis>(lengths), get<axis>(steps));
    } else {
        const int64_t volume = volume_of(get<axis>(lengths));
        return offset_of(index % volume, get<axis>(lengths), get<axis>(steps)) +
               offset_of<axis + 1>(index / volume, lengths, steps);
    }
}

}  // namespace emu

namespace AscendC {

template <typename ShapeType, typename StrideType>
class Layout {
public:
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
        : shape_(shape), stride_(stride) {}

    constexpr const Layout& layout() const { return *this; }
    constexpr const ShapeType& GetShape() const { return shape_; }
    constexpr const StrideType& GetStride() const { return stride_; }
    constexpr int64_t GetSize() const { return emu::volume_of(shape_); }
    template <typename CoordType>
    constexpr int64_t operator()(const CoordType& coord) const {
        return emu::offset_of(coord, shape_, stride_);
    }

private:
    ShapeType shape_;
    StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr auto MakeLayout(const ShapeType& shape, const StrideType& stride) {
    return Layout<ShapeType, StrideType>(shape, stride);
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
    return layout(coord);
}
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
    return emu::offset_of(coord, shape, stride);
}

template <typename T, TPosition position = TPosition::GM,
          typename LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
public:
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = position;

    constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

    constexpr LayoutType& GetLayout() { return layout_; }
    constexpr const LayoutType& GetLayout() const { return layout_; }
    constexpr void SetLayout(const LayoutType& layout) { layout_ = layout; }

private:
    LayoutType layout_;
};

template <typename T, TPosition position, typename LayoutType>
constexpr auto MakeTensorTrait(const LayoutType& layout) {
    return TensorTrait<T, position, LayoutType>(layout);
}

template <typename T>
struct is_layout : std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : std::true_type {};

template <typename T>
struct is_tensorTrait : std::false_type {};
template <typename T, TPosition position, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, position, LayoutType>> : std::true_type {};

}  // namespace AscendC
