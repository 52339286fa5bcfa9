// The rules about voxels that are not joined to the rest of their object.
#include <fmt/core.h>

#include <algorithm>

#include "check/inspection.h"
#include "core/text.h"

namespace voxrender {
namespace {

constexpr std::size_t max_stray_voxels = 8;  // A larger piece was cut off, not dropped by a slip.

using VoxelPiece = std::vector<Coord>;

// Filled cells in a row, along X.
struct CellRun {
    Coord first{0};
    int last_x = 0;
    std::size_t joined_to = 0;  // An earlier run of its piece, or itself.
};

std::size_t first_run(std::vector<CellRun>& runs, std::size_t run) {
    while (runs[run].joined_to != run) {
        run = runs[run].joined_to = runs[runs[run].joined_to].joined_to;
    }
    return run;
}

// Joins the runs of two rows that touch. Each row is a first run and the one past its last.
void join_rows(std::vector<CellRun>& runs, std::array<std::size_t, 2> one,
               std::array<std::size_t, 2> other) {
    while (one[0] < one[1] && other[0] < other[1]) {
        const CellRun& a = runs[one[0]];
        const CellRun& b = runs[other[0]];
        if (a.first.x <= b.last_x + 1 && b.first.x <= a.last_x + 1) {
            const auto [low, high] =
                std::minmax({first_run(runs, one[0]), first_run(runs, other[0])});
            runs[high].joined_to = low;
        }
        ++(a.last_x < b.last_x ? one : other)[0];
    }
}

// Voxels that share a face, an edge or a corner are joined. The largest piece comes first; there
// are none if it is all one.
std::vector<VoxelPiece> find_pieces(const Cells& cells) {
    const Coord size = size_of(cells.box);
    std::vector<CellRun> runs;
    std::vector<std::size_t> row_starts = {0};
    for (int row = 0; row < size.y * size.z; ++row) {
        const int y = row % size.y;
        const std::uint8_t* slots = &cells.slots[std::size_t(row) * size.x];
        for (int x = 0; x < size.x; ++x) {
            if (slots[x] == 0) continue;
            if (x == 0 || slots[x - 1] == 0) runs.push_back({{x, y, row / size.y}, x, runs.size()});
            runs.back().last_x = x;
        }
        row_starts.push_back(runs.size());
        for (const auto& [across, down] : {std::pair(-1, 0), {-1, 1}, {0, 1}, {1, 1}}) {
            const int near = row + across - down * size.y;
            if (y + across < 0 || y + across >= size.y || near < 0) continue;
            join_rows(runs, {row_starts[row], runs.size()},
                      {row_starts[near], row_starts[near + 1]});
        }
    }
    bool whole = true;
    for (std::size_t run = 0; run < runs.size(); ++run) whole &= first_run(runs, run) == 0;
    if (whole) return {};
    std::vector<VoxelPiece> pieces(runs.size());
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (Coord cell = runs[run].first; cell.x <= runs[run].last_x; ++cell.x)
            pieces[first_run(runs, run)].push_back(cells.box.low + cell);
    }
    std::erase_if(pieces, std::mem_fn(&VoxelPiece::empty));
    std::ranges::stable_sort(pieces, std::greater(), &VoxelPiece::size);
    return pieces;
}

// The hand covers a marker, so one that is sunk in a thin grip joins its two ends.
std::vector<VoxelPiece> pieces_of(const Object& object) {
    std::vector<VoxelPiece> pieces = find_pieces(object.cells);
    if (pieces.empty() || object.markers.empty()) return pieces;
    std::vector<Coord> filled = object.cells.filled;
    std::ranges::copy_if(object.markers, std::back_inserter(filled),
                         [&](Coord marker) { return holds(object.cells.box, marker); });
    pieces = find_pieces(make_cells(filled, std::vector<std::uint8_t>(filled.size(), 1)));
    for (VoxelPiece& piece : pieces)
        std::erase_if(piece, [&](Coord cell) { return object.cells.at(cell) == 0; });
    std::erase_if(pieces, std::mem_fn(&VoxelPiece::empty));
    return pieces;
}

// On another object of the file, or on the template's body.
bool rests_on_something(const Inspection& inspection, const Object& object,
                        const VoxelPiece& piece) {
    const CellBox box = box_around(piece);
    const CellBox around{box.low - 1, box.high + 1};
    for (const auto& [name, limits] : inspection.judge.limits.parts) {
        if (limits.box.empty() || !boxes_meet(around, limits.box)) continue;
        const CellBox near{limits.box.low - 1, limits.box.high + 1};
        if (std::ranges::any_of(piece, [&](Coord cell) { return holds(near, cell); })) return true;
    }
    bool touches = false;
    for (const Object& other : inspection.objects) {
        if (&other == &object || other.part == nullptr || !boxes_meet(around, other.cells.box))
            continue;
        for (const Coord cell : piece) {
            each_cell({cell - 1, cell + 1}, [&](Coord at) { touches |= other.cells.at(at) != 0; });
            if (touches) return true;
        }
    }
    return false;
}

// Those that another rule has marked need not be told again.
bool is_told(const Inspection& inspection, const Object& object, const VoxelPiece& piece) {
    return std::ranges::any_of(inspection.findings, [&](const Finding& finding) {
        const bool of_place = finding.rule == "out-of-range" || finding.rule == "wrong-part";
        return of_place && finding.object == object.name() &&
               std::ranges::all_of(piece,
                                   [&](Coord cell) { return contains(finding.voxels, cell); });
    });
}

void check_object_pieces(Inspection& inspection, const Object& object) {
    const std::vector<VoxelPiece> pieces = pieces_of(object);
    if (pieces.size() < 2) return;
    // A limb, an item or a cloak moves away from its neighbours. Hair or a belt stays on them.
    const RigPart* part = object.part;
    const bool may_rest = part != nullptr && part->box.empty() && !part->drapes;
    std::vector<bool> held(pieces.size());
    bool anchored = false;
    for (std::size_t i = 0; may_rest && i < pieces.size(); ++i) {
        held[i] = rests_on_something(inspection, object, pieces[i]);
        anchored |= held[i] && pieces[i].size() > max_stray_voxels;
    }
    if (!anchored) held[0] = true;

    VoxelPiece stray;
    VoxelPiece cut_off;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const VoxelPiece& piece = pieces[i];
        const bool small = piece.size() <= max_stray_voxels;
        if (held[i] || (small && is_told(inspection, object, piece))) continue;
        append(small ? stray : cut_off, piece);
    }
    if (!stray.empty()) {
        inspection.report(
            "stray-voxels", object.name(),
            fmt::format("{} {} in the air; erase {}, or join {} to the rest", voxels_text(stray),
                        stray.size() == 1 ? "floats" : "float", stray.size() == 1 ? "it" : "them",
                        stray.size() == 1 ? "it" : "them"),
            stray);
    }
    if (!cut_off.empty()) {
        inspection.report(
            "cut-apart", object.name(),
            fmt::format("it is cut apart: {} are not joined to the rest; fill the gap",
                        voxels_text(cut_off)),
            cut_off);
    }
}

}  // namespace

void check_pieces(Inspection& inspection) {
    if (!inspection.has_slots()) return;  // Thin painted boxes fall between the voxels.
    for (const Object& object : inspection.objects) {
        const bool judged = object.part != nullptr || inspection.role.kind == FileKind::item;
        if (judged && !object.cells.filled.empty()) check_object_pieces(inspection, object);
    }
}

}  // namespace voxrender
