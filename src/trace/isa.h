// Which instruction set the kernels and Embree may use. It never changes a pixel.
#pragma once

#include <string>
#include <vector>

namespace voxrender {

// Those of this kind of processor, slowest first.
[[nodiscard]] std::vector<std::string> isa_names();

// Uses nothing better than the named set, or than the machine has. Call it before tracing.
void cap_isa(const std::string& name);

// The cap, as Embree's device configuration.
[[nodiscard]] const std::string& embree_configuration();

}  // namespace voxrender
