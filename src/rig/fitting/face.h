// What colours tell of a figure: where its skin and its hair are. It faces +Y, or -Y where `way` is
// -1.
#pragma once

#include <bitset>

#include "rig/fitting/front_view.h"

namespace voxrender {

using SlotSet = std::bitset<256>;

// The slots that might be a person's skin, and their eyes.
struct Tones {
    SlotSet skin;
    SlotSet dark;
    std::array<glm::ivec3, 256> colors{};
};

[[nodiscard]] Tones find_tones(std::span<const Material> materials);

// The lowest row in the upper half with a dark spot on each side, with skin between and below.
[[nodiscard]] std::optional<int> eye_row(const FrontView& view, const Tones& tones, int way);

// Of what is seen near the midline in those rows.
[[nodiscard]] double share_of(const SlotSet& slots, const FrontView& view, int from_row, int to_row,
                              int way);

// Those of the skin's slots that its face shows.
[[nodiscard]] SlotSet own_skin(const FrontView& view, const Tones& tones, int neck);

// Without the hair that hangs below the neck: the colours of the back of the head and their shades,
// unless they are also those of the face or of the clothes.
[[nodiscard]] VoxelBlock without_hair(const FrontView& view, const Tones& tones, int hip, int neck);

}  // namespace voxrender
