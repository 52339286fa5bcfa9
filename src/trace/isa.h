// Which instruction set the kernels and Embree use. It never changes a pixel.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "platform/machine.h"

namespace voxrender {

enum class Isa : std::uint8_t { baseline, sse4, avx2, avx512, best = avx512 };

struct NamedIsa {
    std::string_view name;
    Isa isa;
};

// Those of this kind of processor, slowest first.
#ifdef __x86_64__
inline constexpr std::array<NamedIsa, 4> isas = {
    {{"sse2", Isa::baseline}, {"sse4", Isa::sse4}, {"avx2", Isa::avx2}, {"avx512", Isa::avx512}}};
#else
inline constexpr std::array<NamedIsa, 1> isas = {{{"neon", Isa::best}}};
#endif

// The best that this machine has.
[[nodiscard]] inline Isa machine_isa() {
#ifdef __x86_64__
    return Isa(cpu_level());
#else
    return Isa::best;
#endif
}

// The build of a Highway kernel for a set that the machine has. Highway's own dispatch needs its
// shared library, which spends 4 ms timing the clock at every start: a third of a small render.
#define VOXRENDER_DISPATCH(isa, kernel)                                                       \
    ::voxrender::choose_kernel<decltype(&HWY_STATIC_DISPATCH(kernel))>(                       \
        isa, {&HWY_STATIC_DISPATCH(kernel), HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), \
              HWY_CHOOSE_AVX3(kernel)})

template <class Kernel>
[[nodiscard]] Kernel choose_kernel(Isa isa, const std::array<Kernel, 4>& builds) {
    const Kernel build = builds[static_cast<std::size_t>(isa)];
    return build != nullptr ? build : builds[0];
}

}  // namespace voxrender
