#include "formats/ashfox/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/text.h"

namespace voxrender::ashfox {
namespace {

using Wide = __int128;

constexpr std::int64_t max_term = 1'000'000'000'000'000'000;
constexpr std::array<std::string_view, 6> suffixes = {"", "u", "px", "deg", "s", "ratio"};

bool is_number(const Value& value) {
    return value.unit < Unit::truth;
}

bool is_bare_integer(const Value& value) {
    return value.unit == Unit::plain &&
           std::ranges::all_of(value.items, [](Fraction item) { return item.bottom == 1; });
}

Fraction fraction(const Token& at, Wide top, Wide bottom) {
    if (bottom == 0) fail(at, "division by zero");
    Wide divisor = top;
    for (Wide rest = bottom; rest != 0;) divisor = std::exchange(rest, divisor % rest);
    if ((divisor < 0) != (bottom < 0)) divisor = -divisor;
    top /= divisor;
    bottom /= divisor;
    if (top > max_term || top < -max_term || bottom > max_term) {
        fail(at, "the number is too large or too fine: the limit is 18 digits");
    }
    return {std::int64_t(top), std::int64_t(bottom)};
}

Fraction arithmetic(const Token& at, char sign, Fraction left, Fraction right) {
    const Wide first = Wide(left.top) * right.bottom;
    const Wide second = Wide(right.top) * left.bottom;
    const Wide bottom = Wide(left.bottom) * right.bottom;
    if (sign == '+') return fraction(at, first + second, bottom);
    if (sign == '-') return fraction(at, first - second, bottom);
    if (sign == '*') return fraction(at, Wide(left.top) * right.top, bottom);
    if (sign == '%' && second != 0) return fraction(at, first % second, bottom);
    return fraction(at, first, second);
}

bool less(Fraction left, Fraction right) {
    return Wide(left.top) * right.bottom < Wide(right.top) * left.bottom;
}

// Gives bare integers the unit of the others. False unless all then have one unit.
bool share_unit(std::span<Value> values) {
    const auto marked = std::ranges::find_if_not(values, is_bare_integer);
    if (marked == values.end()) return true;
    for (Value& value : values) {
        if (is_bare_integer(value) && is_number(*marked)) value.unit = marked->unit;
        if (value.unit != marked->unit) return false;
    }
    return true;
}

bool all_single(std::span<const Value> values) {
    return std::ranges::all_of(values, [](const Value& value) { return value.items.size() == 1; });
}

std::string values_text(std::span<const Value> values, std::string_view gap) {
    const Names texts = mapped(values, value_text);
    return join(texts, gap);
}

Value compare(const Token& token, std::array<Value, 2> sides) {
    const std::string_view sign = token.text;
    const bool equality = sign == "==" || sign == "!=";
    if (!share_unit(sides) || sides[0].items.size() != sides[1].items.size() ||
        !(equality || (is_number(sides[0]) && all_single(sides)))) {
        fail(token, "cannot compare {}: {} takes two {} of one unit", values_text(sides, " with "),
             sign, equality ? "values" : "numbers");
    }
    bool truth =
        sides[0].items == sides[1].items ? sign.ends_with('=') && sign != "!=" : sign == "!=";
    if (sign.starts_with('<')) truth |= less(sides[0].items[0], sides[1].items[0]);
    if (sign.starts_with('>')) truth |= less(sides[1].items[0], sides[0].items[0]);
    return {Unit::truth, {{truth ? 1 : 0}}};
}

// Item by item; a single number on either side goes with every item of the other.
Value combine(const Token& at, char sign, const Value& left, const Value& right, Unit unit) {
    Value result{unit};
    for (std::size_t i = 0; i < std::max(left.items.size(), right.items.size()); ++i) {
        result.items.push_back(arithmetic(at, sign, left.items[i % left.items.size()],
                                          right.items[i % right.items.size()]));
    }
    return result;
}

Value mirrored(const Token& token, std::vector<Value> arguments) {
    const std::size_t axis = token.text.back() - 'x';
    Value point = convert(token, token.text, arguments[0], {Unit::length, 3});
    const Fraction centre = convert(token, token.text, arguments[1], {Unit::length}).items[0];
    point.items[axis] =
        arithmetic(token, '+', centre, arithmetic(token, '-', centre, point.items[axis]));
    return point;
}

Value box_origin(const Token& token, std::vector<Value> arguments) {
    const Value anchor = convert(token, token.text, arguments[0], {Unit::length, 3});
    const Value size = convert(token, token.text, arguments[1], {Unit::length, 3});
    if (arguments[2].unit == Unit::plain) arguments[2].unit = Unit::ratio;
    const Value share = convert(token, token.text, arguments[2], {Unit::ratio, 3});
    for (const Fraction item : share.items) {
        if (item.top < 0 || item.top > item.bottom) {
            fail(token,
                 "box_origin's alignment is " + value_text(share) + "; each runs from 0 to 1");
        }
    }
    return combine(token, '-', anchor, combine(token, '*', size, share, size.unit), size.unit);
}

Value texels(const Token& token, std::vector<Value> arguments) {
    Value count = combine(token, '*', convert(token, token.text, arguments[0], {Unit::length}),
                          convert(token, token.text, arguments[1], {Unit::plain}), Unit::texel);
    if (count.items[0].bottom != 1) {
        fail(token, "texels gives " + value_text(count) + "; it must come out whole");
    }
    return count;
}

// abs, min, max and clamp.
Value choose_number(const Token& token, std::vector<Value> arguments) {
    if (!share_unit(arguments) || !is_number(arguments[0]) || !all_single(arguments)) {
        fail(token, "{} takes single numbers of one unit; found {}", token.text,
             values_text(arguments, ", "));
    }
    const auto number = [&arguments](int i) { return arguments[i].items[0]; };
    Fraction chosen = number(0);
    if (token.text == "abs") chosen.top = std::abs(chosen.top);
    if (token.text == "min") chosen = std::min(chosen, number(1), less);
    if (token.text == "max") chosen = std::max(chosen, number(1), less);
    if (token.text == "clamp") {
        if (less(number(2), number(1))) fail(token, "clamp's low end is above its high end");
        chosen = std::clamp(chosen, number(1), number(2), less);
    }
    return {arguments[0].unit, {chosen}};
}

struct Function {
    std::string_view name;
    std::size_t arguments = 0;
    Value (*call)(const Token&, std::vector<Value>) = nullptr;
};

constexpr std::array<Function, 11> functions = {{
    {"abs", 1, choose_number},
    {"min", 2, choose_number},
    {"max", 2, choose_number},
    {"clamp", 3, choose_number},
    {"vec2", 2, tuple_value},
    {"vec3", 3, tuple_value},
    {"texels", 2, texels},
    {"mirror_x", 2, mirrored},
    {"mirror_y", 2, mirrored},
    {"mirror_z", 2, mirrored},
    {"box_origin", 3, box_origin},
}};

struct NamedType {
    std::string_view name;
    Type type;
};

constexpr std::array<NamedType, 14> types = {{
    {"integer", {Unit::plain}},
    {"unit", {Unit::length}},
    {"texel", {Unit::texel}},
    {"degree", {Unit::degree}},
    {"second", {Unit::second}},
    {"ratio", {Unit::ratio}},
    {"bool", {Unit::truth}},
    {"color", {Unit::color}},
    {"vec2<unit>", {Unit::length, 2}},
    {"vec3<unit>", {Unit::length, 3}},
    {"vec3<degree>", {Unit::degree, 3}},
    {"vec3<ratio>", {Unit::ratio, 3}},
    {"vec2<texel>", {Unit::texel, 2}},
    {"texel-rect", {Unit::texel, 4}},
}};

}  // namespace

Type type_named(const Token& at, const std::string& name) {
    const auto* const found = find_named(types, name);
    if (found == nullptr) fail(at, unknown_name("type", name, names_of(types)));
    return found->type;
}

std::string value_text(const Value& value) {
    std::vector<std::string> texts;
    for (const Fraction item : value.items) {
        if (value.unit == Unit::truth) {
            texts.emplace_back(item.top != 0 ? "true" : "false");
        } else if (value.unit == Unit::color) {
            texts.push_back(hex_color(to_color(item)));
        } else {
            texts.push_back(fmt::format("{}{}", to_double(item), suffixes[int(value.unit)]));
        }
    }
    return texts.size() == 1 ? texts[0] : "(" + join(texts) + ")";
}

Value convert(const Token& at, std::string_view what, Value value, Type type) {
    const Value example{type.unit, std::vector<Fraction>(type.count, {1})};
    const bool adopts = is_bare_integer(value) && is_number(example);
    const bool same_unit = value.unit == type.unit && type.unit != Unit::plain;
    if (value.items.size() != type.count || !(adopts || same_unit)) {
        fail(at, "{} takes {} such as {}; found {}", what,
             type.count > 1             ? "a tuple"
             : type.unit == Unit::plain ? "an integer"
                                        : "a value",
             value_text(example), value_text(value));
    }
    value.unit = type.unit;
    return value;
}

Value literal_value(const Token& token) {
    if (token.kind == TokenKind::color) {
        return {Unit::color, {{std::stoll(std::string(token.text.substr(1)), nullptr, 16)}}};
    }
    if (token.kind != TokenKind::number) fail(token, "a string cannot be used as a value here");
    const std::string_view digits =
        token.text.substr(0, token.text.find_first_not_of("0123456789."));
    const std::string_view suffix = token.text.substr(digits.size());
    const auto* const unit = std::ranges::find(suffixes, suffix == "tx" ? "px" : suffix);
    if (unit == suffixes.end()) {
        fail(token,
             shown(token) + " has an unknown unit; accepted: u, px, tx, deg, s, ratio or none");
    }
    constexpr std::size_t most_digits = 36;  // What a Wide always holds.
    if (digits.size() > most_digits) fail(token, "the number is too long: the limit is 18 digits");
    Wide top = 0;
    Wide bottom = 1;
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (digits[i] == '.') continue;
        top = 10 * top + (digits[i] - '0');
        if (i > digits.find('.')) bottom *= 10;
    }
    return {Unit(unit - suffixes.begin()), {fraction(token, top, bottom)}};
}

Value tuple_value(const Token& token, std::vector<Value> items) {
    std::vector<Value> alike = items;
    if (items.size() < 2 || items.size() > 4) {
        fail(token, "a tuple holds two to four values; this one has {}", items.size());
    }
    if (!all_single(alike) || !share_unit(alike)) {
        fail(token, "a tuple holds single values of one unit; found " + values_text(items, ", "));
    }
    Value tuple{alike[0].unit};
    for (const Value& item : alike) tuple.items.push_back(item.items[0]);
    return tuple;
}

Value signed_value(const Token& token, Value value) {
    if (!is_number(value)) fail(token, value_text(value) + " cannot take a sign: it is no number");
    if (token.text == "-") {
        for (Fraction& item : value.items) item.top = -item.top;
    }
    return value;
}

Value operator_value(const Token& token, Value left, Value right) {
    const char sign = token.text.front();
    if (std::string_view("<>=!").find(sign) != std::string_view::npos) {
        return compare(token, {std::move(left), std::move(right)});
    }
    const auto require = [&](bool holds, std::string_view rule) {
        if (holds && is_number(left) && is_number(right)) return;
        fail(token, "cannot work out {} {} {}: {}", value_text(left), sign, value_text(right),
             rule);
    };
    const auto is_factor = [](const Value& side) {
        return side.unit == Unit::plain && side.items.size() == 1;
    };
    const bool singles = left.items.size() == 1 && right.items.size() == 1;
    Unit unit = left.unit;
    if (sign == '+' || sign == '-') {
        require(left.unit == right.unit && left.items.size() == right.items.size(),
                "both sides need the same unit and shape");
    } else if (sign == '*') {
        require(is_factor(left) || is_factor(right), "one side must be a number with no unit");
        if (is_factor(left)) unit = right.unit;
    } else if (sign == '/') {
        require(is_factor(right) || (singles && left.unit == right.unit),
                "the divisor has no unit, or that of the number divided");
        if (!is_factor(right)) unit = Unit::plain;
    } else {
        require(singles && is_bare_integer(left) && is_bare_integer(right), "% takes integers");
    }
    Value result = combine(token, sign, left, right, unit);
    require(!is_bare_integer(left) || !is_bare_integer(right) || is_bare_integer(result),
            "the result is no integer; give the first number a unit");
    return result;
}

Value function_value(const Token& token, std::vector<Value> arguments) {
    const auto* const function = find_named(functions, token.text);
    if (function == nullptr) {
        fail(token, unknown_name("function", token.text, names_of(functions)));
    }
    if (arguments.size() != function->arguments) {
        fail(token, "{} takes {}; found {}", token.text, counted(function->arguments, "argument"),
             arguments.size());
    }
    return function->call(token, std::move(arguments));
}

}  // namespace voxrender::ashfox
