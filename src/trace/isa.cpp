#include "trace/isa.h"

#include <algorithm>

#include "core/text.h"

namespace voxrender {
namespace {

struct Isa {
    const char* name;
    int level;
    const char* embree;
};

#ifdef __x86_64__
constexpr std::array<Isa, 3> isas = {
    {{"sse2", 0, "max_isa=sse2"}, {"avx2", 2, "max_isa=avx2"}, {"avx512", 3, ""}}};

int machine_level() noexcept {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("sse4.2")) return 0;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return 1;
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") ? 3 : 2;
}
#else
constexpr std::array<Isa, 1> isas = {{{"neon", 0, ""}}};

int machine_level() noexcept {
    return 0;
}
#endif

int level = machine_level();
std::string configuration;

}  // namespace

std::vector<std::string> isa_names() {
    return names_of(isas);
}

void cap_isa(const std::string& name) {
    for (const Isa& isa : isas) {
        if (name != isa.name) continue;
        level = std::min(isa.level, machine_level());
        configuration = isa.embree;
    }
}

const std::string& embree_configuration() {
    return configuration;
}

int kernel_level() {
    return level;
}

}  // namespace voxrender
