import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascendc_lab.emulator import core_types
from ascendc_lab.emulator.specialisations import rewrite_member_specialisations
from ascendc_lab.emulator.translation import needs_preprocessing, translate
from ascendc_lab.source.kernels import find_kernels, has_main
from ascendc_lab.source.launches import find_launches
from ascendc_lab.source.masking import code_of
from ascendc_lab.source.structs import possible_fields


def launched(text):
    return [text[slice(*site.kernel)].strip() for site in find_launches(code_of(text))]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("k<<<8, 0, s>>>(x);", ["k"]),
        ("else ::a::b<T<int>, (1 > 2)> <<<n >> 1, 0, s>>>\n(x);", ["::a::b<T<int>, (1 > 2)>"]),
        ("if (a) k<half><<<f<g<int>>(), 0, s>>>(); else j<<<1>>>();", ["k<half>", "j"]),
        ("case 1: k<<<1'000, 0, s>>>('\"');", ["k"]),
        ('// k<<<1>>>()\n/* k<<<1>>>() */ puts("k<<<1>>>()");', []),
        ('auto text = R"x(")k<<<1>>>())x";', []),
        ("// continued \\\nk<<<1>>>();", []),
        ("friend S& operator<<<A<B<int>>>(S&, T);", []),
    ],
)
def test_launches(text, names):
    assert launched(text) == names


def test_kernel_signatures():
    first, second = find_kernels(
        code_of(
            """
            __global__ void declared(int x);
            namespace a { struct S { int x; }; extern "C" {
            __attribute__((aligned(8))) __mix__(1, 2) __global__ void
            one(const __gm__ float* __restrict__ x, /* y, */ Pair<int, 2> p, unsigned int,
                GM_ADDR, const ns::Tiling, uint32_t n = max(1, 2), __kfc_workspace__ GM_ADDR w) {}
            }}
            template <class T, bool B = (2 > 1)> __global__ __aicore__ void two(void) { { } }
            """
        )
    )
    assert (first.scope, first.name, first.template) == ("a::", "one", None)
    assert [(one.type, one.name) for one in first.parameters] == [
        ("const __gm__ float* __restrict__", "x"),
        ("Pair<int, 2>", "p"),
        ("unsigned int", "parameter_3"),
        ("GM_ADDR", "parameter_4"),
        ("const ns::Tiling", "parameter_5"),
        ("uint32_t", "n"),
        ("GM_ADDR", "w"),
    ]
    assert first.parameters[-1].is_system_workspace
    assert (second.scope, second.parameters) == ("", ())
    assert [(one.name, one.is_optional) for one in second.template_parameters] == [
        ("T", False),
        ("B", True),
    ]


def test_fields_are_followed_through_aliases_bases_and_members():
    code = """
        struct Unrelated { int never; };
        struct Inner { int a, b[N]; union { int c; float d; }; };
        class alignas(8) Base { public: int e{3}; void method(int no) { int nor; } };
        struct Outer final : public Base { Inner f = {}; static int shared; bool g = x < y; };
        typedef Outer Alias;
    """
    assert sorted(possible_fields(code, ["const Alias&"])) == list("abcdefg")


@pytest.mark.parametrize(
    ("text", "header", "needed"),
    [
        ("#ifndef N\n#define N 1\n#endif\n__global__ void k() {\n#if N\n#endif\n}", "", False),
        ("__global__ void k() {}", "// k<<<1>>>() and __global__", False),
        ("", "__global__ void k() {}", True),
        ("#define GO(k) k<<<1, 0, s>>>()", "", True),
        ("#if 0\n__global__ void k() {}\n#endif", "", True),
        ("__global__ void k(int a\n#if B\n, int b\n#endif\n) {}", "", True),
        ("__global__ __mix__(1, N) void k() {}", "", True),
        ("__global__ void k(ALL) {}", "#define ALL int a, int b", True),
        ("#define NAME k\n__global__ void NAME() {}", "", True),
        ("BEGIN __global__ void k() {} END", "#define BEGIN \\\n namespace a {", True),
        ("#define T float\n__global__ void k(T x) {}", "#define BEGIN namespace a {", False),
    ],
)
def test_when_the_preprocessor_goes_first(text, header, needed):
    assert needs_preprocessing(text, [header]) == needed


@pytest.mark.parametrize(
    ("uses", "expected"),
    [
        ("printf()", core_types.VECTOR),
        ("TQue<TPosition::VECIN, 1> q;", core_types.VECTOR),
        ("TQue<TPosition::A1, 1> q; Mmad();", core_types.CUBE),
        ("Mmad(); TQue<TPosition::VECIN, 1> q;", core_types.MIX),
        ("REGIST_MATMUL_OBJ()", core_types.MATMUL),
    ],
)
def test_core_type_deduction(uses, expected):
    assert core_types.deduce_core_type(uses) == expected


PIECES = [
    *"<>(){}[];,=*\n \"'kS中",
    *("<<<", ">>>", "::", "...", "\\\n", 'R"(', "//", "/*", "*/", "1'0", "[aicore]", ") {"),
    *("__global__ ", "__mix__(", "__vector__ ", "__global__ void k(", "k<<<1>>>("),
    *("#if A\n", "#endif\n", "#define ", "template ", "template <>", "namespace "),
    *("struct ", "typedef ", "using ", "int ", "void "),
]


@settings(max_examples=600, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_scanned_and_keeps_its_lines(text):
    code = code_of(text)
    assert len(code) == len(text)
    for kernel in find_kernels(code):
        assert all(one.name for one in kernel.parameters)
        assert len(kernel.template_parameters) <= len(text)
    possible_fields(code, ["S"]), has_main(code), needs_preprocessing(text, [text])
    translated = translate(rewrite_member_specialisations(text), core_types.VECTOR).text
    assert translated.count("\n") == text.count("\n")
