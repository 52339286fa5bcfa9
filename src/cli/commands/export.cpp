// voxrender export: a built-in table, as the starting point for one's own.
#include <fmt/core.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "core/built_in.h"
#include "core/text.h"
#include "rig/rig.h"

namespace voxrender {
namespace {

const Names tables = {"poses", "clips", "rig", "palette"};

struct ExportOptions {
    std::string table;
    std::string rig = built_in_rig_names().front();
    Path out;
};

std::string_view table_text(const ExportOptions& options) {
    if (options.table == "palette") return built_in_file("palettes/default.toml");
    const std::string folder = options.table == "rig" ? "rigs" : options.table;
    const BuiltInFile* file = find_named(built_in_files(), folder + "/" + options.rig + ".toml");
    if (file != nullptr) return file->bytes;
    throw Error("--rig", fmt::format("the {} rig has no built-in {}", options.rig, options.table));
}

int run_export(const ExportOptions& options) {
    write_new_table(options.out, table_text(options));
    return exit_fine;
}

}  // namespace

void write_new_table(const Path& out, std::string_view text,
                     const std::function<void()>& companion) {
    if (out.empty() || out == "-") {
        companion();
        print_lines(text);
    } else if (is_file(out) && read_file(out) != text) {
        throw Error(out, "it exists and may hold your edits; remove it or choose another name");
    } else {
        write_file(out, text, companion);
    }
}

Command export_command() {
    const auto options = std::make_shared<ExportOptions>();
    const auto set_table = [options](const OptionValue& value) {
        options->table = tables[choice_value(value, "table", tables)];
    };
    const auto set_rig = [options](const OptionValue& value) {
        options->rig =
            built_in_rig_names()[choice_value(value, "built-in rig", built_in_rig_names())];
    };
    return {
        .name = "export",
        .summary = "Write out a built-in table, to start your own from; see also export model",
        .examples = {"export poses -o poses.toml", "export palette", "export rig --rig creature"},
        .options = {argument("TABLE", "One of " + join(tables), set_table),
                    {"rig", "NAME", "Whose table: " + join(built_in_rig_names(), " (default) or "),
                     set_rig},
                    path_option("out", "FILE", "A new file (default: standard output)",
                                options->out)},
        .run = [options](const Reporter&) { return run_export(*options); }};
}

}  // namespace voxrender
