// A tuple that compiles in a fraction of the time that <tuple> takes.
#pragma once

#include <cstddef>

#include "std/type_traits.h"

namespace AscendC::Std {

template <typename... Elements>
struct tuple {};

template <typename First, typename... Rest>
struct tuple<First, Rest...> {
    First first;
    tuple<Rest...> rest;

    constexpr tuple() : first(), rest() {}
    constexpr tuple(const First& head, const Rest&... tail) : first(head), rest(tail...) {}

    template <typename... Others>
    constexpr tuple& operator=(const tuple<Others...>& other) {
        first = other.first;
        rest = other.rest;
        return *this;
    }
};

template <typename T>
struct tuple_size;
template <typename... Elements>
struct tuple_size<tuple<Elements...>> : integral_constant<size_t, sizeof...(Elements)> {};
template <typename T>
struct tuple_size<const T> : tuple_size<T> {};
template <typename T>
inline constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t index, typename T>
struct tuple_element;
template <size_t index, typename First, typename... Rest>
struct tuple_element<index, tuple<First, Rest...>> : tuple_element<index - 1, tuple<Rest...>> {};
template <typename First, typename... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
    using type = First;
};

template <typename T>
inline constexpr bool is_tuple_v = false;
template <typename... Elements>
inline constexpr bool is_tuple_v<tuple<Elements...>> = true;
template <typename T>
inline constexpr bool is_tuple_v<const T> = is_tuple_v<T>;
template <typename T>
struct is_tuple : bool_constant<is_tuple_v<T>> {};

template <size_t index, typename Tuple, enable_if_t<is_tuple_v<remove_cvref_t<Tuple>>, int> = 0>
constexpr auto&& get(Tuple&& values) noexcept {
    static_assert(index < tuple_size_v<remove_cvref_t<Tuple>>, "The tuple has no such element.");
    if constexpr (index == 0) {
        return static_cast<Tuple&&>(values).first;
    } else {
        return Std::get<index - 1>(static_cast<Tuple&&>(values).rest);
    }
}

template <typename... Elements>
constexpr tuple<decay_t<Elements>...> make_tuple(Elements&&... values) {
    return {values...};
}

template <typename... Elements>
constexpr tuple<Elements&...> tie(Elements&... values) {
    return {values...};
}

}  // namespace AscendC::Std
