#include "render/resolve.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/resolve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, 2 * tile_side> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;

// Squared levels, which add up nearly as light does, each times the opacity.
struct Mix {
    Floats red, green, blue, opacity;
};

template <int Byte>
HWY_INLINE Floats level(Ints packed) {
    return ConvertTo(floats, hn::ShiftRight<8 * Byte>(packed) & Set(ints, 255));
}

template <int Byte>
HWY_INLINE Floats lit_square(Ints color, Ints light) {
    // The half makes the truncation that of exact arithmetic.
    const Floats lit = (level<Byte>(color) * level<Byte>(light) + Set(floats, 0.5F)) *
                       Set(floats, 1.0F / full_light);
    const Floats whole = Min(Floor(lit), Set(floats, 255));
    return whole * whole;
}

// The widest vectors hold two rows of pixels, whose samples are `stride` apart.
template <class Tag, class T>
HWY_INLINE hn::Vec<Tag> load_rows(Tag tag, const T* row, [[maybe_unused]] int stride) {
#if HWY_MAX_BYTES > 32
    if constexpr (hn::MaxLanes(Tag()) > tile_side) {
        constexpr hn::Half<Tag> half;
        return Combine(tag, LoadU(half, row + stride), LoadU(half, row));
    }
#endif
    return LoadU(tag, row);
}

HWY_INLINE Mix load_sample(const Samples& samples, std::span<const Rgba> colors, std::size_t at,
                           int stride) {
    const hn::Rebind<std::uint16_t, decltype(ints)> halves;
    const Ints material = PromoteTo(ints, load_rows(halves, &samples.material[at], stride));
    const Ints color =
        GatherIndex(ints, reinterpret_cast<const std::int32_t*>(colors.data()), material);
    const Ints light = load_rows(ints, &samples.light[at], stride);
    const Floats opacity = level<3>(light);
    return {lit_square<0>(color, light) * opacity, lit_square<1>(color, light) * opacity,
            lit_square<2>(color, light) * opacity, opacity};
}

HWY_INLINE Mix add(const Mix& first, const Mix& second, Floats share) {
    return {first.red + second.red * share, first.green + second.green * share,
            first.blue + second.blue * share, first.opacity + second.opacity * share};
}

HWY_INLINE Ints pack(const Mix& mix, Floats opacity) {
    const Floats half = Set(floats, 0.5F);
    const Floats per_opacity = Set(floats, 1) / Max(mix.opacity, half);
    const Ints alpha = ConvertTo(ints, opacity + half);
    const Ints pixel = ConvertTo(ints, Sqrt(mix.red * per_opacity) + half) |
                       hn::ShiftLeft<8>(ConvertTo(ints, Sqrt(mix.green * per_opacity) + half)) |
                       hn::ShiftLeft<16>(ConvertTo(ints, Sqrt(mix.blue * per_opacity) + half)) |
                       hn::ShiftLeft<24>(alpha);
    return IfThenZeroElse(alpha == Zero(ints), pixel);
}

}  // namespace

void resolve_kernel(const Samples& samples, const TileSamples& tile, std::span<const Rgba> colors,
                    const RenderSettings& settings, std::int32_t* pixels) {
    const int all_planes = settings.aa * settings.aa;
    const Floats one = Set(floats, 1);
    for (int pixel = 0; pixel < tile_pixels; pixel += hn::MaxLanes(floats)) {
        Mix sum{Zero(floats), Zero(floats), Zero(floats), Zero(floats)};
        Floats opacity = Zero(floats);
        std::size_t batch = tile.first;
        for (int done = 0; done < all_planes; done += max_planes) {
            const int planes = std::min(max_planes, all_planes - done);
            const int layers = tile.glass_layers[done / max_planes];
            const std::size_t row = batch + (pixel & -tile_side) * planes + pixel % tile_side;
            for (int plane = 0; plane < planes; ++plane) {
                const std::size_t at = row + plane * tile_side;
                Mix sample = load_sample(samples, colors, at, planes * tile_side);
                for (int layer = layers; layer > 0; --layer) {
                    const Mix glass = load_sample(
                        samples, colors, at + layer * planes * tile_pixels, planes * tile_side);
                    sample = add(glass, sample, one - glass.opacity / Set(floats, 255));
                }
                opacity = opacity + sample.opacity;
                sum = add(
                    sum, sample,
                    settings.look->data ? IfThenZeroElse(sum.opacity > Zero(floats), one) : one);
            }
            batch += planes * tile_pixels * (1 + layers);
        }
        StoreU(pack(sum, opacity * Set(floats, 1.0F / all_planes)), ints, pixels + pixel);
    }
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

std::vector<Rgba> shot_colors(const Shot& shot, const Look& look) {
    std::vector<Rgba> colors;
    colors.reserve(shot.scene->materials->size());
    for (const Material& material : *shot.scene->materials) {
        const Rgba color = shot.recolor ? recolored(material, *shot.recolor) : material.color;
        colors.push_back(look.tone != nullptr ? look.tone(color) : color);
    }
    colors.resize(std::max<std::size_t>(colors.size(), 1));
    colors[bare_light] = {full_light, full_light, full_light, 255};
    return colors;
}

void resolve(const Samples& samples, std::span<const Rgba> colors, const RenderSettings& settings,
             Sprite& sprite) {
    std::array<std::int32_t, tile_pixels> pixels{};
    const auto kernel = VOXRENDER_DISPATCH(std::min(settings.isa, machine_isa()), resolve_kernel);
    for (const TileSamples& tile : samples.tiles) {
        kernel(samples, tile, colors, settings, pixels.data());
        const Rect shown =
            intersection({tile.corner.x, tile.corner.y, tile_side, tile_side}, rect_of(sprite));
        for (int y = shown.y; y < shown.y + shown.height; ++y) {
            void* row = &sprite.image.at(shown.x - sprite.x, y - sprite.y);
            const std::int32_t* from =
                &pixels[(y - tile.corner.y) * tile_side + shown.x - tile.corner.x];
            if (shown.width == tile_side) {
                std::memcpy(row, from, tile_side * sizeof(Rgba));  // It takes no call.
            } else {
                std::memcpy(row, from, shown.width * sizeof(Rgba));
            }
        }
    }
}

}  // namespace voxrender
#endif
