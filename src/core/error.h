// How the library talks to its user. It never prints: it throws, or calls a Reporter.
#pragma once

#include <voxrender/voxrender.h>

#include "core/lists.h"

namespace voxrender {

// "file:line:column", as far as it is known.
[[nodiscard]] std::string to_string(const Place& place);

// "place: warning: text", as compilers write it.
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic);

// "place: text", for a report that gives the severity in its own way.
[[nodiscard]] inline std::string placed_text(const Diagnostic& diagnostic) {
    return to_string(diagnostic.place) + ": " + diagnostic.text;
}

inline void warn(const Reporter& reporter, const Place& place, const std::string& text,
                 const char* setting = "") {
    reporter.report({Severity::warning, place, text, setting});
}

inline void note(const Reporter& reporter, const Place& place, const std::string& text) {
    reporter.report({Severity::note, place, text});
}

}  // namespace voxrender
