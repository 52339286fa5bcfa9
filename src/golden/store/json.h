// The JSON of manifests and results. Reading is strict, and its failures are std::exceptions, to
// which the caller adds the place.
#pragma once

#include <stdexcept>

#include "core/json.h"
#include "core/unicode.h"
#include "golden/store/digest.h"
#include "golden/store/traits.h"

namespace voxrender {

using ParsedJson = nlohmann::json;  // Unlike Json, it finds a key without a search of them all.

inline const std::string& text_at(const ParsedJson& object, const char* key) {
    return object.at(key).get_ref<const std::string&>();
}

inline Digest digest_at(const ParsedJson& object, const char* key) {
    return from_hex(text_at(object, key));
}

inline Hashes hashes_in(const ParsedJson& object) {
    Hashes hashes;
    for (const auto& [name, hash] : object.get<Hashes>()) hashes[composed(name)] = hash;
    return hashes;
}

inline std::shared_ptr<const Origin> origin_in(const ParsedJson& object) {
    const bool known = object.contains("job");
    Origin origin{known ? object.at("job").dump() : "",
                  object.value("each", std::vector<std::string>()),
                  known ? hashes_in(object.at("files")) : Hashes(), object.value("lead", ""),
                  object.value("assets", "")};
    if (!origin.each.empty()) origin.lead = origin.each[0];
    return std::make_shared<const Origin>(std::move(origin));
}

// Adds it to `entry`.
inline Json origin_entry(const Origin& origin, Json entry) {
    if (origin.known()) entry["job"] = Json::parse(origin.job);
    if (origin.each.empty()) entry["lead"] = origin.lead;
    if (!origin.each.empty()) entry["each"] = origin.each;
    if (!origin.assets.empty()) entry["assets"] = origin.assets;
    if (origin.known()) entry["files"] = origin.files;
    return entry;
}

inline int coordinate(const ParsedJson& value) {
    constexpr double limit = 1 << 24;
    if (!value.is_number_integer() || std::abs(value.get<double>()) > limit) {
        throw std::out_of_range("a position is not a whole number of a usable size");
    }
    return value.get<int>();
}

inline void to_json(Json& list, Rect rect) {
    list = {rect.x, rect.y, rect.width, rect.height};
}

inline void from_json(const ParsedJson& list, Rect& rect) {
    rect = {coordinate(list.at(0)), coordinate(list.at(1)), coordinate(list.at(2)),
            coordinate(list.at(3))};
    if (rect.width < 0 || rect.height < 0) throw std::out_of_range("a size is negative");
}

// What went wrong, without the library's "[json.exception.type_error.302]".
inline std::string failure_text(const std::exception& failure) {
    const std::string text = failure.what();
    return text.starts_with("[json") ? text.substr(text.find("] ") + 2) : text;
}

}  // namespace voxrender
