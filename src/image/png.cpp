#include "image/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "core/parallel.h"
#include "image/png_chunks.h"

namespace voxrender {
namespace {

constexpr int band_pixels = 1 << 18;  // One thread's task, deflated on its own.
constexpr int step_pixels = 1 << 14;  // Deflated at once, from the CPU's cache.
constexpr std::uint8_t filter_up = 2;
constexpr std::string_view zlib_header = "\x78\x01";

struct Band {
    std::string deflated;
    std::uint32_t adler = 1;
    std::size_t raw_bytes = 0;
};

struct Workspace {
    isal_zstream stream;
    std::array<std::uint8_t, ISAL_DEF_LVL1_MEDIUM> tokens;
    std::array<std::uint8_t, 1 << 15> output;
    std::vector<Rgba> rows;
    std::vector<std::uint8_t> filtered;
};

void subtract_rows(const std::uint8_t* row, const std::uint8_t* above, std::size_t bytes,
                   std::uint8_t* difference) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < bytes; ++i) difference[i] = row[i] - above[i];
}

// With no history, ISA-L 2.30 writes bytes that now and then depend on where its buffers lie in
// memory. So a band opens with a stored block, which ISA-L is given as its history.
void store_first_bytes(isal_zstream& stream, Band& band) {
    constexpr std::uint8_t count = 4;  // The shortest row has five.
    band.deflated += {0, count, 0, char(~count), char(~0)};
    band.deflated.append(reinterpret_cast<const char*>(stream.next_in), count);
    isal_deflate_set_dict(&stream, stream.next_in, count);
    stream.next_in += count;
    stream.avail_in -= count;
}

void deflate_filtered(Workspace& space, std::size_t bytes, Band& band) {
    band.adler = libdeflate_adler32(band.adler, space.filtered.data(), bytes);
    isal_zstream& stream = space.stream;
    stream.next_in = space.filtered.data();
    stream.avail_in = bytes;
    if (band.raw_bytes == 0) store_first_bytes(stream, band);
    band.raw_bytes += bytes;
    do {
        stream.next_out = space.output.data();
        stream.avail_out = space.output.size();
        isal_deflate(&stream);
        band.deflated.append(reinterpret_cast<const char*>(space.output.data()),
                             space.output.size() - stream.avail_out);
    } while (stream.avail_out == 0);
}

Band compress_band(const Canvas& canvas, int top, int bottom) {
    thread_local const auto space = std::make_unique_for_overwrite<Workspace>();
    const std::size_t width = canvas.width;
    const std::size_t row_bytes = width * sizeof(Rgba);
    const int step = std::max(1, step_pixels / canvas.width);
    space->rows.resize(2 * width);
    space->filtered.resize(step * (row_bytes + 1));

    isal_deflate_init(&space->stream);
    space->stream.level = 1;
    space->stream.level_buf = space->tokens.data();
    space->stream.level_buf_size = space->tokens.size();

    std::span<Rgba> above = std::span(space->rows).first(width);
    std::span<Rgba> row = std::span(space->rows).last(width);
    const CanvasPart part = part_in(canvas, {0, top - 1, canvas.width, bottom - top + 1});
    if (top == 0) std::ranges::fill(above, Rgba{});
    if (top > 0) compose(canvas, part, {0, top - 1, canvas.width, 1}, above);
    Band band;
    if (top == 0) band.deflated = zlib_header;
    for (int y = top; y < bottom; y += step) {
        const int count = std::min(step, bottom - y);
        for (int i = 0; i < count; ++i) {
            compose(canvas, part, {0, y + i, canvas.width, 1}, row);
            std::uint8_t* line = &space->filtered[i * (row_bytes + 1)];
            line[0] = filter_up;
            subtract_rows(reinterpret_cast<const std::uint8_t*>(row.data()),
                          reinterpret_cast<const std::uint8_t*>(above.data()), row_bytes, line + 1);
            std::swap(row, above);
        }
        if (y + count == canvas.height) {
            space->stream.end_of_stream = 1;
        } else if (y + count == bottom) {
            space->stream.flush = FULL_FLUSH;  // Ends on a byte, so that the next band can follow.
        }
        deflate_filtered(*space, count * (row_bytes + 1), band);
    }
    return band;
}

// The filtered rows, as one zlib stream. Bands are begun in order, and each joins the file as soon
// as those above it have, so that few are in memory.
void append_rows(const Canvas& canvas, std::string& file) {
    const int band_rows = std::max(1, band_pixels / canvas.width);
    std::vector<Band> bands((canvas.height + band_rows - 1) / band_rows);
    std::atomic<int> begun = 0;
    std::mutex mutex;
    std::size_t joined = 0;
    std::uint32_t adler = 1;
    for_each_index(bands.size(), [&](std::size_t) {
        const int number = begun++;
        const int top = number * band_rows;
        Band made = compress_band(canvas, top, std::min(top + band_rows, canvas.height));
        const std::scoped_lock lock(mutex);
        bands[number] = std::move(made);
        while (joined < bands.size() && bands[joined].raw_bytes > 0) {
            Band band = std::move(bands[joined++]);
            adler = adler32_combine(adler, band.adler, band.raw_bytes);
            if (joined == bands.size()) band.deflated += big_endian(adler);
            append_chunk(file, "IDAT", band.deflated);
        }
    });
}

}  // namespace

std::string big_endian(std::uint32_t value, int bytes) {
    std::string text;
    while (bytes-- > 0) text += char(value >> 8 * bytes);
    return text;
}

void append_chunk(std::string& file, std::string_view type, std::string_view data) {
    file += big_endian(data.size());
    const std::size_t start = file.size();
    file.append(type).append(data);
    const auto* checked = reinterpret_cast<const std::uint8_t*>(&file[start]);
    file += big_endian(crc32_gzip_refl(0, checked, file.size() - start));
}

std::string start_png(int width, int height) {
    std::string file(png_signature);
    const std::string eight_bit_rgba = {8, 6, 0, 0, 0};
    append_chunk(file, "IHDR", big_endian(width) + big_endian(height) + eight_bit_rgba);
    return file;
}

std::string encode_png(const Canvas& canvas) {
    std::string file = start_png(canvas.width, canvas.height);
    file.reserve(std::size_t(canvas.width) * canvas.height / 2);  // Enough for most sheets.
    append_rows(canvas, file);
    append_chunk(file, "IEND", "");
    return file;
}

}  // namespace voxrender
