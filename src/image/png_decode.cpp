// libspng reads every kind of PNG, and says what is wrong with a bad one. The usual kind, 8-bit
// colour without interlacing, first gets a shorter path through ISA-L, with which `diff` takes
// a half to a quarter of the time.
#include <fmt/core.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <spng.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <optional>

#include "core/error.h"
#include "core/memory.h"
#include "image/png.h"
#include "image/png_chunks.h"

namespace voxrender {
namespace {

// One pixel is in the first four lanes of each; narrower vectors would compile to scalar code.
using Bytes = std::uint8_t __attribute__((vector_size(16)));
using Lanes = std::int16_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));

constexpr std::size_t slack =
    4;  // Rows are read four bytes at a time, also when pixels have three.

std::uint32_t read_big_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (const unsigned char byte : bytes.substr(0, 4)) value = value << 8 | byte;
    return value;
}

// The pieces of the pixels' zlib stream. None if a chunk is damaged, makes a colour transparent or
// adds a frame.
std::vector<std::string_view> plain_pixel_stream(std::string_view bytes) {
    std::vector<std::string_view> stream;
    for (bytes.remove_prefix(png_signature.size()); bytes.size() >= 12;) {
        const std::size_t size = read_big_endian(bytes);
        if (size > bytes.size() - 12) break;
        const std::string_view type = bytes.substr(4, 4);
        const auto* checked = reinterpret_cast<const std::uint8_t*>(type.data());
        if (crc32_gzip_refl(0, checked, size + 4) != read_big_endian(bytes.substr(size + 8))) break;
        if (type == "tRNS" || type == "fdAT") break;
        if (type == "IEND") return stream;
        if (type == "IDAT") stream.push_back(bytes.substr(8, size));
        bytes.remove_prefix(size + 12);
    }
    return {};
}

// Fills `bytes` from the pieces, which it uses up. With no bytes to fill, it reads the stream's
// end.
bool inflate_pieces(inflate_state& state, std::span<const std::string_view>& pieces,
                    std::span<std::uint8_t> bytes) {
    state.next_out = bytes.data();
    state.avail_out = bytes.size();
    while (isal_inflate(&state) == ISAL_DECOMP_OK) {
        if (bytes.empty() ? state.block_state == ISAL_BLOCK_FINISH : state.avail_out == 0)
            return true;
        if (state.avail_in > 0 || pieces.empty()) break;
        // ISA-L only reads its input.
        state.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(pieces[0].data()));
        state.avail_in = pieces[0].size();
        pieces = pieces.subspan(1);
    }
    return false;
}

Bytes load_pixel(const void* source) {
    std::uint32_t word = 0;
    std::memcpy(&word, source, sizeof word);
    return Bytes(Words{word});
}

Lanes widen(Bytes bytes) {
    return Lanes(__builtin_shufflevector(bytes, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21,
                                         6, 22, 7, 23));
}

Bytes narrow(Lanes lanes) {
    return __builtin_shufflevector(Bytes(lanes), Bytes(lanes), 0, 2, 4, 6, 8, 10, 12, 14, 16, 18,
                                   20, 22, 24, 26, 28, 30);
}

Bytes paeth(Bytes left, Bytes up, Bytes corner) {
    if (Words(up)[0] == Words(corner)[0]) return left;  // As it is wherever the picture is flat.
    const auto magnitude = [](Lanes value) { return value > -value ? value : -value; };
    const Lanes across = widen(up) - widen(corner);
    const Lanes down = widen(left) - widen(corner);
    const Lanes from_left = magnitude(across);
    const Lanes from_up = magnitude(down);
    const Lanes from_corner = magnitude(across + down);
    const Lanes other = from_up > from_corner ? widen(corner) : widen(up);
    return narrow(from_left > (from_up < from_corner ? from_up : from_corner) ? other
                                                                              : widen(left));
}

template <class Predict>
void add_predictions(const std::uint8_t* line, int channels, std::span<const Rgba> above,
                     std::span<Rgba> row, Predict predict) {
    Bytes left{};
    Bytes corner{};
    for (std::size_t x = 0; x < row.size(); ++x) {
        const Bytes up = load_pixel(&above[x]);
        left = load_pixel(line + x * channels) + predict(left, up, corner);
        corner = up;
        const std::uint32_t word = Words(left)[0];
        std::memcpy(static_cast<void*>(&row[x]), &word, sizeof word);
    }
}

// With three channels, the alphas are left meaningless.
bool unfilter(const std::uint8_t* line, int channels, std::span<const Rgba> above,
              std::span<Rgba> row) {
    const int filter = *line++;
    auto* bytes = reinterpret_cast<std::uint8_t*>(row.data());
    const auto add = [&](auto predict) { add_predictions(line, channels, above, row, predict); };
    if (filter == 0 && channels == 4) {
        std::memcpy(bytes, line, row.size_bytes());
    } else if (filter == 2 && channels == 4) {
        const auto* up = reinterpret_cast<const std::uint8_t*>(above.data());
        for (std::size_t i = 0; i < row.size_bytes(); ++i) bytes[i] = line[i] + up[i];
    } else if (filter == 0) {
        add([](Bytes, Bytes, Bytes) { return Bytes{}; });
    } else if (filter == 1) {
        add([](Bytes left, Bytes, Bytes) { return left; });
    } else if (filter == 2) {
        add([](Bytes, Bytes up, Bytes) { return up; });
    } else if (filter == 3) {
        add([](Bytes left, Bytes up, Bytes) { return (left & up) + ((left ^ up) >> 1); });
    } else {
        add([](Bytes left, Bytes up, Bytes corner) { return paeth(left, up, corner); });
    }
    return filter <= 4;
}

constexpr auto alpha_bits = std::bit_cast<std::uint32_t>(Rgba{.a = 255});

// A loop over pixels vectorises only when each is one word.
template <class Change>
void change_words(std::span<Rgba> pixels, Change change) {
    for (Rgba& pixel : pixels) {
        std::uint32_t word = 0;
        std::memcpy(&word, &pixel, sizeof word);
        word = change(word);
        std::memcpy(static_cast<void*>(&pixel), &word, sizeof word);
    }
}

void make_opaque(std::span<Rgba> pixels) {
    change_words(pixels, [](std::uint32_t word) { return word | alpha_bits; });
}

struct RowDecoder {
    std::vector<std::string_view> stream;
    std::span<const std::string_view> pieces;  // Those still to inflate.
    inflate_state state;
    int channels = 0;
    int rows_left = 0;
    std::vector<std::uint8_t> lines;
    std::vector<Rgba> above;
    std::vector<Rgba> row;
};

bool read_rows(RowDecoder& from, int rows, std::vector<Rgba>& pixels) {
    const std::size_t line_bytes = 1 + from.row.size() * from.channels;
    const int step = std::clamp<std::size_t>((1 << 19) / line_bytes, 1, rows);
    from.lines.resize(step * line_bytes + slack);
    for (int y = 0; y < rows; y += step) {
        const int count = std::min(step, rows - y);
        if (!inflate_pieces(from.state, from.pieces, {from.lines.data(), count * line_bytes}))
            return false;
        for (int i = 0; i < count; ++i) {
            if (!unfilter(&from.lines[i * line_bytes], from.channels, from.above, from.row))
                return false;
            from.row.swap(from.above);
            append(pixels, from.above);
            const std::span<Rgba> added = std::span(pixels).last(from.row.size());
            from.channels == 3 ? make_opaque(added) : clear_hidden_colors(added);
        }
    }
    from.rows_left -= rows;
    return from.rows_left > 0 || inflate_pieces(from.state, from.pieces, {from.lines.data(), 0});
}

using SpngContext = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

// Returns libspng's status.
int read_header(const SpngContext& context, std::string_view bytes, spng_ihdr& header) {
    if (const int status = spng_set_png_buffer(context.get(), bytes.data(), bytes.size()))
        return status;
    spng_set_chunk_limits(context.get(), 1 << 26, 1 << 26);
    return spng_get_ihdr(context.get(), &header);
}

bool has_chunk(std::string_view bytes, std::string_view type) {
    for (std::size_t at = png_signature.size(); is_png(bytes) && at + 12 <= bytes.size();
         at += std::size_t{12} + read_big_endian(bytes.substr(at))) {
        if (bytes.substr(at + 4, 4) == type) return true;
    }
    return false;
}

}  // namespace

std::optional<PngRows> open_png_rows(std::string_view bytes) {
    spng_ihdr header{};
    if (read_header({spng_ctx_new(0), spng_ctx_free}, bytes, header) != 0) return std::nullopt;
    const bool opaque = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR;
    if (!opaque && header.color_type != SPNG_COLOR_TYPE_TRUECOLOR_ALPHA) return std::nullopt;
    if (std::endian::native != std::endian::little) return std::nullopt;
    if (header.bit_depth != 8 || header.interlace_method != 0) return std::nullopt;
    if (std::size_t(header.width) * header.height > max_image_pixels) return std::nullopt;

    const auto decoder = std::make_shared<RowDecoder>();
    decoder->stream = plain_pixel_stream(bytes);
    if (decoder->stream.empty()) return std::nullopt;
    decoder->pieces = decoder->stream;
    isal_inflate_init(&decoder->state);
    decoder->state.crc_flag = ISAL_ZLIB;
    decoder->channels = opaque ? 3 : 4;
    decoder->rows_left = header.height;
    decoder->above.resize(header.width);
    decoder->row.resize(header.width);
    return PngRows{int(header.width), int(header.height),
                   [decoder](int rows, std::vector<Rgba>& pixels) {
                       return read_rows(*decoder, rows, pixels);
                   }};
}

void clear_hidden_colors(std::span<Rgba> pixels) {
    change_words(pixels, [](std::uint32_t word) { return (word & alpha_bits) == 0 ? 0 : word; });
}

void check_image_size(std::size_t width, std::size_t height, const Place& name) {
    if (width * height <= max_image_pixels) return;
    throw Error(name, fmt::format("the picture is {}x{}; the limit is {} pixels, as in 16384x16384",
                                  width, height, max_image_pixels));
}

bool is_png(std::string_view bytes) {
    return bytes.starts_with(png_signature);
}

bool is_animated_png(std::string_view bytes) {
    return has_chunk(bytes, "fdAT");
}

Image decode_png(std::string_view bytes, const Place& name) {
    if (!is_png(bytes)) throw Error(name, "not a PNG file");
    const auto check = [&](int status) {
        if (status != 0) throw Error(name, fmt::format("damaged PNG: {}", spng_strerror(status)));
    };
    if (const std::optional<PngRows> usual = open_png_rows(bytes)) {
        Image image{usual->width, usual->height};
        reserve_in_large_pages(image.pixels, std::size_t(image.width) * image.height);
        if (usual->read(image.height, image.pixels)) return image;
    }

    const SpngContext context(spng_ctx_new(0), spng_ctx_free);
    spng_ihdr header{};
    check(read_header(context, bytes, header));
    check_image_size(header.width, header.height, name);
    Image image = make_image(header.width, header.height);
    check(spng_decode_image(context.get(), image.pixels.data(), image.pixels.size() * sizeof(Rgba),
                            SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    clear_hidden_colors(image.pixels);
    return image;
}

}  // namespace voxrender
