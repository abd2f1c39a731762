// What the code generated for a launch from Python shares with main.cpp. Both back ends build it.
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ascendc_lab {

struct Entry {
    void (*describe)();  // prints the parameter types as JSON
    void (*launch)(uint32_t blocks, void* stream, void* const* values);
};

extern const Entry* const lab_kernels[];  // ends with null

void print(const char* format, size_t first = 0, size_t second = 0);
void print_field(const char* name, size_t offset);

template <typename T>
void describe_type();

// Generated: tries each name that a field of the source's structs may have.
template <typename T>
void describe_fields();

// The dtype names of types that C++ lacks.
template <typename T>
constexpr const char* short_float = nullptr;

template <typename T, typename Owner, typename Member>
void describe_field(const char* name, Member Owner::* member) {
    if constexpr (!std::is_function_v<Member>) {
        alignas(T) static char storage[sizeof(T)];
        const volatile void* field = &(reinterpret_cast<T*>(storage)->*member);
        print_field(name, static_cast<const volatile char*>(field) - storage);
        describe_type<std::remove_cv_t<Member>>();
        print("],");
    }
}

template <typename T>
void describe_field(const char*, const volatile void*) {}  // a static member

template <typename T>
void describe_type() {
    if constexpr (std::is_pointer_v<T>) {
        print("[\"pointer\",");
        describe_type<std::remove_cv_t<std::remove_pointer_t<T>>>();
        print("]");
    } else if constexpr (std::is_void_v<T> || std::is_function_v<T>) {
        print("[\"uint8\"]");
    } else if constexpr (std::is_enum_v<T>) {
        describe_type<std::underlying_type_t<T>>();
    } else if constexpr (std::is_array_v<T>) {
        print("[\"array\",%zu,", std::extent_v<T>);
        describe_type<std::remove_cv_t<std::remove_extent_t<T>>>();
        print("]");
    } else if constexpr (short_float<T> != nullptr) {
        print(short_float<T>);
    } else if constexpr (std::is_same_v<T, bool>) {
        print("[\"bool\"]");
    } else if constexpr (std::is_integral_v<T>) {
        print(std::is_signed_v<T> ? "[\"int%zu\"]" : "[\"uint%zu\"]", 8 * sizeof(T));
    } else if constexpr (std::is_floating_point_v<T>) {
        print("[\"float%zu\"]", 8 * sizeof(T));
    } else {
        print("[\"struct\",%zu,%zu,[", sizeof(T), alignof(T));
        if constexpr (std::is_class_v<T>) describe_fields<T>();
        print("null]]");
    }
}

template <typename Wrapper, Wrapper wrapper>
struct Launcher;

template <typename... Parameters, void (*wrapper)(uint32_t, void*, Parameters...)>
struct Launcher<void (*)(uint32_t, void*, Parameters...), wrapper> {
    static void describe() { ((describe_type<std::decay_t<Parameters>>(), print(",")), ...); }

    template <size_t... index>
    static void call(uint32_t blocks, void* stream, [[maybe_unused]] void* const* values,
                     std::index_sequence<index...>) {
        wrapper(blocks, stream, *static_cast<std::decay_t<Parameters>*>(values[index])...);
    }

    static void launch(uint32_t blocks, void* stream, void* const* values) {
        call(blocks, stream, values, std::index_sequence_for<Parameters...>{});
    }

    static constexpr Entry lab_kernel{describe, launch};
};

}  // namespace ascendc_lab
