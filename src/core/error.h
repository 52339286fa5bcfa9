// How the library talks to its user. It never prints: it throws, or calls a Reporter.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>

namespace voxrender {

// Bad usage, unreadable input or unwritable output. `where` is a file, "file:line:column" or an
// option; `cause` says what was found and what would be accepted.
struct Error : std::runtime_error {
    Error(const std::string& place, const std::string& what_happened)
        : std::runtime_error(place + ": error: " + what_happened),
          where(place),
          cause(what_happened) {}

    std::string where;
    std::string cause;
};

// Both may be called from any thread. The program prints each distinct line once.
struct Reporter {
    std::function<void(const std::string& line)> print = [](const std::string&) {};
    std::function<void(std::size_t done, std::size_t total)> progress = [](auto, auto) {};
};

inline void warn(const Reporter& reporter, const std::string& where, const std::string& text) {
    reporter.print(where + ": warning: " + text);
}

inline void note(const Reporter& reporter, const std::string& where, const std::string& text) {
    reporter.print(where + ": note: " + text);
}

}  // namespace voxrender
