#include "golden/escape.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace voxrender {
namespace {

bool is_plain(char letter, std::string_view marks) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || marks.find(letter) != std::string_view::npos;
}

bool is_control(char letter) {
    return static_cast<unsigned char>(letter) < ' ';
}

bool is_continuation(char letter) {
    return (letter & 0xC0) == 0x80;
}

// The length of the character that `text` starts with; 0 when it is not one that XML allows.
std::size_t character_length(std::string_view text) {
    const auto first = static_cast<unsigned char>(text[0]);
    if (first < 0x80) return 1;
    const std::size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC2 || first > 0xF4 || text.size() < length) return 0;
    char32_t code = first & (0x7F >> length);
    for (const char letter : text.substr(1, length - 1)) {
        if (!is_continuation(letter)) return 0;
        code = code << 6 | (letter & 0x3F);
    }
    const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    const bool reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return overlong || reserved || code > 0x10FFFF ? 0 : length;
}

std::string percent_byte(char letter) {
    return fmt::format("%{:02X}", static_cast<unsigned char>(letter));
}

}  // namespace

std::string valid_utf8(std::string_view text) {
    std::string valid;
    valid.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        if (length == 0) valid += percent_byte(text[0]);
        valid += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return valid;
}

std::string json_text(std::string_view text) {
    std::string json = "\"";
    for (const char letter : valid_utf8(text)) {
        if (is_control(letter) || letter == '<') {
            json += fmt::format("\\u{:04x}", int(letter));
            continue;
        }
        if (letter == '"' || letter == '\\') json += '\\';
        json += letter;
    }
    return json + '"';
}

std::string json_texts(const std::vector<std::string>& texts) {
    std::vector<std::string> items(texts.size());
    std::ranges::transform(texts, items.begin(), json_text);
    return '[' + join(items, ",") + ']';
}

std::string json_rect(Rect rect) {
    return fmt::format("[{},{},{},{}]", rect.x, rect.y, rect.width, rect.height);
}

std::string xml_text(std::string_view text) {
    std::string xml;
    for (const char letter : valid_utf8(text)) {
        if (std::string_view("<>&\"'\n\t").find(letter) != std::string_view::npos) {
            xml += fmt::format("&#{};", int(letter));
        } else {
            xml += is_control(letter) ? ' ' : letter;
        }
    }
    return xml;
}

std::string markdown_code(std::string_view text) {
    // A code span cannot hold every mix of backticks and bars, but entities can.
    std::string markdown = "<code>";
    for (const char letter : valid_utf8(text)) {
        const bool plain = static_cast<unsigned char>(letter) >= 0x80 || is_plain(letter, " /.,-=");
        const bool inside_word = letter == '_' && is_plain(markdown.back(), "");
        if (plain || inside_word) {
            markdown += letter;
        } else {
            markdown += is_control(letter) ? " " : fmt::format("&#{};", int(letter));
        }
    }
    return markdown + "</code>";
}

std::string shell_word(std::string_view text) {
    const auto plain = [](char letter) { return is_plain(letter, "/._-"); };
    if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
    return word + "'";
}

std::string url_path(std::string_view path) {
    std::string url;
    for (const char letter : path) {
        url += is_plain(letter, "/._-") ? std::string(1, letter) : percent_byte(letter);
    }
    return url;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
        unsigned bits = 0;
        for (std::size_t k = 0; k < count; ++k) bits |= std::uint8_t(bytes[i + k]) << (16 - 8 * k);
        for (std::size_t k = 0; k <= count; ++k) {
            text[i / 3 * 4 + k] = digits[(bits >> (18 - 6 * k)) & 63];
        }
    }
    return text;
}

std::string portable_name(std::string_view name) {
    std::string portable = valid_utf8(name);
    std::size_t length = std::min<std::size_t>(portable.size(), 80);
    while (length < portable.size() && is_continuation(portable[length])) --length;
    portable.resize(length);
    for (char& letter : portable) {
        if (static_cast<unsigned char>(letter) < 0x80 && !is_plain(letter, "-")) letter = '_';
    }
    const std::string lower = lower_case(portable);
    const bool port = lower.size() == 4 && (lower.starts_with("com") || lower.starts_with("lpt")) &&
                      lower[3] >= '0' && lower[3] <= '9';
    const bool device =
        port || lower == "con" || lower == "prn" || lower == "aux" || lower == "nul";
    return device || portable.empty() ? portable + '_' : portable;  // Windows reserves those.
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace voxrender
