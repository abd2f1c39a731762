#include "convert.h"

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include "vector/neon.h"
#endif

namespace emu {
namespace {

// Each of these converts a whole number of SIMD registers and returns how many elements that was.
#if defined(__x86_64__)

// The builtins that <immintrin.h> wraps; that header alone takes a second to compile.
using Halves = short __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(32)));

bool detect_f16c() {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) &&
           (ecx & bit_F16C);
}

const bool has_simd = detect_f16c();

__attribute__((target("avx,f16c"))) size_t widen(const half* source, float* target, size_t count) {
    size_t done = 0;
    for (; done + 8 <= count; done += 8) {
        Halves halves;
        __builtin_memcpy(&halves, source + done, sizeof halves);
        const Floats floats = __builtin_ia32_vcvtph2ps256(halves);
        __builtin_memcpy(target + done, &floats, sizeof floats);
    }
    return done;
}

__attribute__((target("avx,f16c"))) size_t narrow(const float* source, half* target, size_t count) {
    size_t done = 0;
    for (; done + 8 <= count; done += 8) {
        Floats floats;
        __builtin_memcpy(&floats, source + done, sizeof floats);
        const Halves halves = __builtin_ia32_vcvtps2ph256(floats, 0);
        __builtin_memcpy(static_cast<void*>(target + done), &halves, sizeof halves);
    }
    return done;
}

#elif defined(__aarch64__)

constexpr bool has_simd = true;

size_t widen(const half* source, float* target, size_t count) {
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        vst1q_f32(target + done, vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(&source[done].bits))));
    }
    return done;
}

size_t narrow(const float* source, half* target, size_t count) {
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        vst1_u16(&target[done].bits, vreinterpret_u16_f16(vcvt_f16_f32(vld1q_f32(source + done))));
    }
    return done;
}

#else

constexpr bool has_simd = false;
size_t widen(const half*, float*, size_t) { return 0; }
size_t narrow(const float*, half*, size_t) { return 0; }

#endif

using Words = uint32_t __attribute__((vector_size(16)));
using Shorts = uint16_t __attribute__((vector_size(8)));

}  // namespace

void to_float(const half* source, float* target, size_t count) {
    size_t done = has_simd ? widen(source, target, count) : 0;
    for (; done < count; ++done) target[done] = source[done];
}

void from_float(const float* source, half* target, size_t count) {
    size_t done = has_simd ? narrow(source, target, count) : 0;
    for (; done < count; ++done) target[done] = source[done];
}

void to_float(const bfloat16_t* source, float* target, size_t count) {
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        Shorts shorts;
        __builtin_memcpy(&shorts, source + done, sizeof shorts);
        const Words words = __builtin_convertvector(shorts, Words) << 16;
        __builtin_memcpy(target + done, &words, sizeof words);
    }
    for (; done < count; ++done) target[done] = source[done];
}

void from_float(const float* source, bfloat16_t* target, size_t count) {
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        Words words;
        __builtin_memcpy(&words, source + done, sizeof words);
        const Words is_nan = (Words)((words & 0x7fffffff) > 0x7f800000);
        const Words rounded = (words + 0x7fff + (words >> 16 & 1)) >> 16;
        const Words nan = (words >> 16 & Bfloat16Format::sign) | Bfloat16Format::quiet_nan;
        const Shorts shorts = __builtin_convertvector((rounded & ~is_nan) | (nan & is_nan), Shorts);
        __builtin_memcpy(static_cast<void*>(target + done), &shorts, sizeof shorts);
    }
    for (; done < count; ++done) target[done] = source[done];
}

}  // namespace emu
