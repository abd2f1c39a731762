import subprocess

from ascendc_lab.emulator.specialisations import rewrite_member_specialisations

SOURCE = """
#include <type_traits>
namespace outer {
template <class T> struct Free { static constexpr int value = 0; };
template <> struct Free<void> { static constexpr int value = 1; };

template <class Owner>
struct Kernel {
    const char* brace = "}";
    template <class T>
    struct Helper { static constexpr int value = 10; };
    template <>
    struct Helper<void> { static constexpr int value = 20; };

    template <int CORE = 2>
    __attribute__((always_inline)) constexpr int operator()(int x) const { return -x; }
    template <>
    constexpr int operator()<1>(int x) const { return x + Helper<Owner>::value; }
    template <>
    constexpr int operator()<2>(int x) const { return 2 * x + Helper<void>::value; }
};
}
constexpr outer::Kernel<int> kernel;
static_assert(kernel(3) == 26 && kernel.operator()<1>(3) == 13 && kernel.operator()<5>(3) == -3);
static_assert(outer::Free<void>::value == 1 && __LINE__ == 25);

template <int N>
struct Point {
    constexpr explicit Point(int value) { for (int& one : at) one = value; }
public:
    // coordinates
    int at[N];
};
static_assert(Point<2>(7).at[1] == 7);
"""


def test_rewritten_members_mean_the_same_on_the_same_lines():
    rewritten = rewrite_member_specialisations(SOURCE)
    assert rewritten.count("template <>") == 1  # the one at namespace scope
    command = ["c++", "-std=c++17", "-fsyntax-only", "-x", "c++", "-"]
    subprocess.run(command, input=rewritten, text=True, check=True)
