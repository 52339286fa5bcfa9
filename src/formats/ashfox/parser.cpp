// Tokens to statements, by the table in grammar.h. No word is reserved: a statement is the first
// rule whose heading fits, or else a property.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text.h"
#include "formats/ashfox/grammar.h"
#include "formats/ashfox/syntax.h"

namespace voxrender::ashfox {
namespace {

constexpr int max_nesting = 128;  // Of blocks and brackets together.
constexpr int max_expression_height = 256;

using Kind = Expression::Kind;
using Words = std::vector<std::string>;

struct Form {
    const Rule* rule = nullptr;
    std::vector<Words> steps;  // The choices at each place of the heading.
    Words properties;
};

const std::vector<Form>& forms_within(std::string_view kind) {
    static const auto forms = [] {
        std::map<std::string, std::vector<Form>, std::less<>> by_block;
        for (const Rule& rule : grammar) {
            Form form{&rule, {}, split_list(rule.properties, ' ')};
            for (const std::string& step : split_list(rule.form, ' ')) {
                form.steps.push_back(split_list(step, '|'));
            }
            by_block.try_emplace(std::string(rule.kind));
            for (const std::string& block : split_list(rule.within))
                by_block[block].push_back(form);
        }
        return by_block;
    }();
    return forms.find(kind)->second;
}

struct Parser {
    std::vector<Token> tokens;
    std::size_t next = 0;
    int nesting = 0;

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        return tokens[std::min(next + ahead, tokens.size() - 1)];
    }
    const Token& take() { return tokens[std::min(next++, tokens.size() - 1)]; }
    bool accept(std::string_view text) {
        if (peek().text != text) return false;
        ++next;
        return true;
    }
    void expect(std::string_view text) {
        if (!accept(text)) fail(peek(), "expected \"{}\", found {}", text, shown(peek()));
    }
    const Token& take_name() {
        if (peek().kind != TokenKind::name) fail(peek(), "expected a name, found " + shown(peek()));
        return take();
    }
    void descend() { require_within(peek(), ++nesting, max_nesting, "nested too deeply"); }
};

Expression parse_expression(Parser& parser, std::size_t level = 0);

void add_operand(Expression& expression, Expression operand) {
    expression.height = std::max(expression.height, operand.height + 1);
    if (expression.height > max_expression_height) {
        fail(expression.token, "the expression is too long: the limit is {} steps",
             max_expression_height);
    }
    expression.operands.push_back(std::move(operand));
}

Expression applied(Kind kind, const Token& token, Expression operand) {
    Expression expression{kind, token};
    add_operand(expression, std::move(operand));
    return expression;
}

Expression parse_list(Parser& parser, Expression list, std::string_view close) {
    do {
        add_operand(list, parse_expression(parser));
    } while (parser.accept(",") && parser.peek().text != close);
    parser.expect(close);
    return list;
}

Expression parse_primary(Parser& parser) {
    const Token& token = parser.take();
    if (token.text == "(" || token.text == "[") {
        Expression list = parse_list(parser, {Kind::tuple, token}, token.text == "(" ? ")" : "]");
        return list.operands.size() == 1 ? std::move(list.operands.front()) : std::move(list);
    }
    if (token.kind == TokenKind::mark || token.kind == TokenKind::end) {
        fail(token, "expected a value, found " + shown(token));
    }
    if (token.kind == TokenKind::name && parser.accept("(")) {
        return parse_list(parser, {Kind::call, token}, ")");
    }
    return {Kind::leaf, token};
}

Expression parse_operand(Parser& parser) {
    parser.descend();
    Expression operand;
    if (parser.peek().text == "-" || parser.peek().text == "+") {
        const Token& sign = parser.take();
        operand = applied(Kind::sign, sign, parse_operand(parser));
    } else {
        operand = parse_primary(parser);
        while (parser.accept("."))
            operand = applied(Kind::member, parser.take_name(), std::move(operand));
    }
    --parser.nesting;
    return operand;
}

Expression parse_expression(Parser& parser, std::size_t level) {
    static const std::array<Words, 4> loosest_first = {
        {{"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}};
    if (level == loosest_first.size()) return parse_operand(parser);
    Expression left = parse_expression(parser, level + 1);
    while (contains(loosest_first[level], parser.peek().text)) {
        left = applied(Kind::binary, parser.take(), std::move(left));
        add_operand(left, parse_expression(parser, level + 1));
    }
    return left;
}

Type parse_type(Parser& parser) {
    const Token& first = parser.take_name();
    std::string name(first.text);
    if (parser.accept("<")) {
        name += fmt::format("<{}>", parser.take_name().text);
        if (parser.peek().text == ">=") {
            parser.tokens[parser.next].text.remove_prefix(1);
        } else {
            parser.expect(">");
        }
    }
    return type_named(first, name);
}

// How far the best of the headings that did not fit got, and what they wanted there.
struct Mismatch {
    std::size_t position = 0;
    Words wanted;

    void note(std::size_t at, const Words& choices) {
        if (at > position) *this = {at, {}};
        for (const std::string& word : choices) {
            if (at == position && !contains(wanted, word)) wanted.push_back(word);
        }
    }
};

bool parse_heading(Parser& parser, const Form& form, Statement& statement, Mismatch& mismatch) {
    statement = {.kind = form.rule->kind, .start = parser.peek()};
    for (const Words& choices : form.steps) {
        const std::string& step = choices.front();
        const Token& token = parser.peek();
        if (step == "E") {
            const Token& name = statement.names.empty() ? statement.start : statement.names.back();
            statement.values.push_back({name, parse_expression(parser)});
        } else if (step == "T") {
            statement.type = parse_type(parser);
        } else if (step == "N" || step == "S") {
            if (token.kind != (step == "N" ? TokenKind::name : TokenKind::string)) {
                mismatch.note(parser.next, {step == "N" ? "a name" : "a path in quotes"});
                return false;
            }
            statement.names.push_back(parser.take());
        } else if (contains(choices, token.text)) {
            if (choices.size() > 1) statement.names.push_back(token);
            ++parser.next;
        } else {
            mismatch.note(parser.next, choices);
            return false;
        }
    }
    return true;
}

[[noreturn]] void refuse(const Parser& parser, const Statement& block, const Mismatch& mismatch) {
    const Token& found = parser.tokens[mismatch.position];
    const char* const start = parser.peek().text.data();
    const auto is_word = [](const std::string& word) { return word.size() > 1 && word[1] != ' '; };
    if (found.kind == TokenKind::name && std::ranges::any_of(mismatch.wanted, is_word)) {
        const Token construct{found.source, {start, found.text.data() + found.text.size()}};
        fail(found, "{} is not supported in {}\n  accepted here: {}", shown(construct),
             title_of(block), join(mismatch.wanted));
    }
    if (found.kind == TokenKind::end && !block.names.empty()) {
        fail(found, "the file ends inside {}, which needs its }}", title_of(block));
    }
    Words wanted = mismatch.wanted;
    for (std::string& word : wanted) word = word.starts_with("a ") ? word : quote(word);
    const std::string after = mismatch.position > parser.next
                                  ? " after " + shown(parser.tokens[mismatch.position - 1])
                                  : "";
    fail(found, "expected {}{}, found {}", join(wanted, " or "), after, shown(found));
}

void parse_property(Parser& parser, const Words& accepted, std::set<std::string_view>& given,
                    Statement& block) {
    const Token& name = parser.take();
    if (accepted.empty()) {
        fail(name, "{} takes no properties; found {}", title_of(block), shown(name));
    }
    if (accepted.front() != "*" && !contains(accepted, name.text)) {
        fail(name, unknown_name(fmt::format("{} property", block.kind), name.text, accepted));
    }
    if (!given.insert(name.text).second) {
        fail(name, "{} is given twice in {}", shown(name), title_of(block));
    }
    parser.expect("=");
    block.properties.push_back({name, parse_expression(parser)});
    parser.expect(";");
}

void parse_block(Parser& parser, const Words& properties, Statement& block);

// Leaves the parser where it was when no rule fits.
bool parse_statement(Parser& parser, Statement& block, Mismatch& mismatch) {
    const bool top_level = block.kind == "module" || block.kind == "entry";
    const bool exported = top_level && parser.accept("export");
    const std::size_t start = parser.next;
    Statement statement;
    for (const Form& form : forms_within(block.kind)) {
        if (!parse_heading(parser, form, statement, mismatch)) {
            parser.next = start;
            continue;
        }
        statement.exported = exported;
        if (form.steps.back().front() == "{") parse_block(parser, form.properties, statement);
        block.children.push_back(std::move(statement));
        return true;
    }
    return false;
}

void parse_block(Parser& parser, const Words& properties, Statement& block) {
    parser.descend();
    std::set<std::string_view> given;
    while (!parser.accept("}")) {
        Mismatch mismatch{parser.next};
        if (parse_statement(parser, block, mismatch)) continue;
        const Token& first = parser.peek();
        const bool symbol = first.kind == TokenKind::number && block.kind == "stamp";
        if ((first.kind == TokenKind::name || symbol) && parser.peek(1).text == "=" &&
            block.kind != "design") {
            parse_property(parser, properties, given, block);
            continue;
        }
        const bool known = contains(properties, first.text);
        if (first.kind == TokenKind::name && (known || properties == Words{"*"})) {
            mismatch.note(parser.next + 1, {"="});
        }
        mismatch.note(parser.next, properties == Words{"*"} ? Words{"a name"} : properties);
        refuse(parser, block, mismatch);
    }
    parser.accept(";");
    --parser.nesting;
}

}  // namespace

Statement parse_source(const Source& source) {
    // Before the rest is read, as that dialect has marks that this one lacks.
    const std::vector<Token> header = tokenize(source, 2);
    if (header[0].text == "ashfox" && header[1].kind == TokenKind::number) {
        fail(header[0],
             "this is the newer Ashfox dialect, \"ashfox 1\", which is not supported\n"
             "  accepted: the dialect that starts with \"ashfox-model 1\"");
    }
    Parser parser{tokenize(source)};
    if (!parser.accept("ashfox-model")) {
        fail(parser.peek(), "not an Ashfox model: those start with \"ashfox-model 1\"; found " +
                                shown(parser.peek()));
    }
    if (!parser.accept("1")) {
        fail(parser.peek(), "version " + shown(parser.peek()) + " is not supported; accepted: 1");
    }
    Statement file{.kind = "file"};
    Mismatch mismatch{parser.next};
    if (!parse_statement(parser, file, mismatch)) refuse(parser, file, mismatch);
    if (parser.peek().kind != TokenKind::end) {
        fail(parser.peek(), "a file holds one module or asset; found " + shown(parser.peek()) +
                                " after its closing }");
    }
    return std::move(file.children.front());
}

}  // namespace voxrender::ashfox
