// Messages and the progress bar, on standard error.
#pragma once

#include "core/error.h"

namespace voxrender {

// Prints each distinct line once. The bar shows only on a terminal, and only once work is long.
[[nodiscard]] Reporter terminal_reporter();

}  // namespace voxrender
