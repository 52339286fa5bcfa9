// voxrender diff: compares two models in voxels, or two images as `test` compares cells.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "cli/terminal.h"
#include "diff/diff_json.h"
#include "diff/picture.h"
#include "formats/model_file.h"
#include "golden/image_diff.h"
#include "golden/report/reports.h"
#include "image/image_file.h"

namespace voxrender {
namespace {

struct DiffArguments {
    std::vector<Path> files;
    Path out;
    bool json = false;
    bool git = false;
    bool list = false;
    ReadOptions read;
    Tolerance tolerance;
};

std::string outcome(const ImageDiff& diff) {
    const auto size = [](Rect shown) {
        const bool moved = shown.x != 0 || shown.y != 0;
        return fmt::format("{}x{}{}", shown.width, shown.height,
                           moved ? fmt::format(" at {},{}", shown.x, shown.y) : "");
    };
    if (diff.first != diff.second) {
        return fmt::format("different sizes: {} and {}", size(diff.first), size(diff.second));
    }
    if (diff.difference.pixels == 0) return "same";
    const Rect bounds = diff.difference.bounds;
    return fmt::format("{}: {}; within {}x{} at {},{}",
                       diff.matches() ? "within the tolerance" : "different",
                       describe(diff.difference), bounds.width, bounds.height, bounds.x, bounds.y);
}

// Git's name for the missing side of a file that was added or deleted.
bool stands_for_no_file(const Path& path) {
    return path == "/dev/null" || path == "nul";
}

Model read_side(const Path& path, const ReadOptions& options, const Reporter& reporter) {
    return stands_for_no_file(path) ? Model() : read_model(path, options, reporter);
}

int compare_models(const DiffArguments& given, const Path& first, const Path& second,
                   const Reporter& reporter) {
    if (!given.out.empty()) check_image_format(given.out);
    protect_inputs(given.out, std::array{first, second});
    // A file's name seeds its grain, and a copy's name is no change to the model.
    ReadOptions old_options = given.read;
    if (old_options.as.empty() && extension_of(first) == extension_of(second))
        old_options.as = first.parent_path() / second.filename();
    const Model before = read_side(first, old_options, reporter);
    const Model after = read_side(second, given.read, reporter);
    const ModelDiff diff = diff_models(before, after);
    if (!given.out.empty()) write_image(given.out, draw_diff(before, after, diff));
    if (given.json) {
        print_lines(json_text(diff_json(diff), 2) + "\n");
    } else {
        const std::vector<std::string> lines = diff_lines(diff);
        std::ranges::for_each(lines, print_line);
        if (lines.size() != 1) print_line((lines.empty() ? "" : "in all: ") + diff_summary(diff));
    }
    return diff.same() ? exit_fine : exit_findings;
}

int compare_files(const DiffArguments& given, const Reporter& reporter) {
    if (given.files.size() != 2) {
        throw Error("voxrender diff", fmt::format("it takes two files, the old and the new, not {}",
                                                  given.files.size()));
    }
    const Path& first = given.files[0];
    const Path& second = given.files[1];
    if (!given.read.as.empty() || looks_like_model(first) || looks_like_model(second))
        return compare_models(given, first, second, reporter);
    if (given.json) throw Error("--json", "it is for models, and neither file is one");
    const ImageDiff diff = diff_images(first, second, given.tolerance, given.out);
    print_line(outcome(diff));
    return diff.matches() ? exit_fine : exit_findings;
}

// Git gives: path, old file, hash, mode, new file, hash, mode; then for a rename, the new path and
// a note. For a conflict it gives only the path. It stops at any status but 0.
void compare_for_git(DiffArguments given, const Reporter& reporter) {
    const std::vector<Path>& words = given.files;
    if (words.size() == 1) return print_line("unmerged: " + words[0].string());
    if (words.size() != 7 && words.size() != 9)
        throw Error("--git", "it takes the seven or nine words that git gives a diff command");
    given.read.as = words[words.size() == 9 ? 7 : 0];
    const std::string fate = stands_for_no_file(words[1])   ? " (added)"
                             : stands_for_no_file(words[4]) ? " (deleted)"
                             : words.size() == 9            ? " (was " + words[0].string() + ")"
                                                            : "";
    print_line("diff --voxels " + given.read.as.string() + fate);
    try {
        compare_models(given, words[1], words[4], reporter);
    } catch (const Error& error) {
        print_lines("cannot compare them: " + placed_text(error) + "\n");
    }
}

// Git stops at any status but 0 here too, so a file that is no model is listed as such.
void list_for_git(const DiffArguments& given) {
    if (given.files.size() != 1) throw Error("--list", "it takes one file");
    const Path& path = given.files[0];
    if (path != "-" && !path_exists(path))
        throw Error(path, "cannot read it: there is no such file");
    try {
        std::ranges::for_each(model_lines(read_model(path, given.read, {})), print_line);
    } catch (const Error& error) {
        print_line("cannot list it: " + error.text);
    }
}

}  // namespace

Command diff_command() {
    const auto given = std::make_shared<DiffArguments>();
    std::vector<Option> options = {
        argument("FILE...", "The old and the new: two models, or two images",
                 [given](const OptionValue& value) { given->files.emplace_back(value.text); }),
        path_option("out", "FILE", "A picture of the difference", given->out),
        flag_option("json", "The difference of two models as JSON", given->json),
        path_option("as", "PATH", "The model that both files are versions of", given->read.as),
        flag_option("git", "Take the words that git gives a diff command", given->git),
        flag_option("list", "Print one model as lines, for git's textconv", given->list)};
    append(options, read_options(given->read));
    append(options, tolerance_options(given->tolerance));
    return {
        "diff",
        "Compare two models in voxels, or two images exactly",
        {"diff old.vox hero.vox", "diff old.vox hero.vox -o change.png", "diff old.png hero.png"},
        options,
        [given](const Reporter& reporter) {
            if (!given->git && !given->list) return compare_files(*given, reporter);
            given->git ? compare_for_git(*given, reporter) : list_for_git(*given);
            return exit_fine;
        }};
}

}  // namespace voxrender
