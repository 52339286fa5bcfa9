// Which instruction set the kernels and Embree use. It never changes a pixel.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace voxrender {

// Those of this kind of processor, slowest first.
[[nodiscard]] std::vector<std::string> isa_names();

// Uses nothing better than the named set, or than the machine has. Call it before tracing.
void cap_isa(const std::string& name);

// The cap, as Embree's device configuration.
[[nodiscard]] const std::string& embree_configuration();

// 0 for portable code, then SSE4, AVX2 and AVX-512.
[[nodiscard]] int kernel_level();

// The build of a Highway kernel for that level. Highway's own dispatch needs its shared library,
// which spends 4 ms timing the clock at every start: a third of a small render.
#define VOXRENDER_DISPATCH(kernel)                                                       \
    ::voxrender::choose_kernel<decltype(&HWY_STATIC_DISPATCH(kernel))>(                  \
        {&HWY_STATIC_DISPATCH(kernel), HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), \
         HWY_CHOOSE_AVX3(kernel)})

template <class Kernel>
[[nodiscard]] Kernel choose_kernel(const std::array<Kernel, 4>& builds) {
    const Kernel build = builds[kernel_level()];
    return build != nullptr ? build : builds[0];
}

}  // namespace voxrender
