#include "trace/isa.h"

#include <hwy/targets.h>

#include <array>

#include "core/text.h"

namespace voxrender {
namespace {

struct Isa {
    const char* name;
    std::int64_t better_targets;  // Highway gives better targets lower bits.
    const char* embree;
};

#if HWY_ARCH_X86
constexpr std::array<Isa, 3> isas = {{{"sse2", 2 * HWY_SSSE3 - 1, "max_isa=sse2"},
                                      {"avx2", HWY_AVX2 - 1, "max_isa=avx2"},
                                      {"avx512", 0, ""}}};
#else
constexpr std::array<Isa, 1> isas = {{{"neon", 0, ""}}};
#endif

std::string configuration;

}  // namespace

std::vector<std::string> isa_names() {
    return names_of(isas);
}

void cap_isa(const std::string& name) {
    for (const Isa& isa : isas) {
        if (name != isa.name) continue;
        hwy::DisableTargets(isa.better_targets);
        configuration = isa.embree;
    }
}

const std::string& embree_configuration() {
    return configuration;
}

}  // namespace voxrender
