#include "cli/manual.h"

#include <fmt/core.h>

#include <set>

#include "cli/arguments.h"

namespace voxrender {
namespace {

std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) {
        if (letter == '-' || letter == '\\') escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

std::string option_entry(const Option& option) {
    return fmt::format(".TP\n\\fB{} \\fI{}\\fR\n{}\n", roff(flags_of(option)),
                       roff(option.value_name), roff(option.help));
}

}  // namespace

std::string manual_page(std::span<const Command> commands, std::span<const Option> common) {
    std::string page = ".TH VOXRENDER 1 \"\" \"voxrender " VOXRENDER_VERSION R"("
.SH NAME
voxrender \- turn voxel models into pictures, and test them against golden images
.SH SYNOPSIS
.B voxrender
[\fICOMMAND\fR] \fIFILE\fR... [\fIOPTIONS\fR]
.SH DESCRIPTION
Reads MagicaVoxel files, voxel assets and Ashfox models. Several files dress one character.
The same input gives the same pixels on every machine. The default command is \fBrender\fR.
.SH COMMANDS
)";
    std::set<std::string> described;
    for (const Command& command : commands) {
        page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
        for (const std::string& example : command.examples)
            page += ".IP\n" + roff("voxrender " + example) + "\n";
        std::string again;
        for (const Option& option : command.options) {
            const std::string entry = option_entry(option);
            if (described.insert(entry).second || option.name.empty()) {
                page += entry;
            } else {
                again += " --" + option.name;
            }
        }
        if (!again.empty()) page += ".PP\n" + roff("As above:" + again) + "\n";
    }
    page += ".SH OPTIONS OF EVERY COMMAND\n";
    for (const Option& option : common) page += option_entry(option);
    return page + R"(.SH EXIT STATUS
0 when all is fine; 1 for differences or findings; 2 for bad usage, unreadable input or unwritable
output.
.SH SEE ALSO
The guides and the reference, in share/doc/voxrender under the installation's prefix.
)";
}

}  // namespace voxrender
