#include "formats/ashfox/scope.h"

namespace voxrender::ashfox {
namespace {

constexpr int max_evaluation_depth = 1000;
constexpr int max_warnings = 100;
constexpr std::size_t max_work = std::size_t{1} << 26;
constexpr std::size_t texels_an_expression = 16;

using Kind = Expression::Kind;

Value field_value(Evaluation& evaluation, const Module& module, const Statement& field,
                  const Token& use) {
    const auto [entry, fresh] = evaluation.fields.try_emplace(&field);
    std::optional<Value>& value = entry->second;
    if (fresh) value = typed({&evaluation, &module}, field.values.front(), field.type);
    if (!value) fail(use, title_of(field) + " depends on itself");
    return *value;
}

// Whether it is D or alias.D, for a design D, rather than a value with an x, y or z.
bool names_design(const Scope& scope, const Expression& expression) {
    const bool qualified = expression.kind == Kind::member;
    const Expression& head = qualified ? expression.operands.front() : expression;
    if (head.kind != Kind::leaf || head.token.kind != TokenKind::name) return false;
    if (scope.locals.contains(head.token.text)) return false;
    return !qualified || !scope.module->design_fields.contains(head.token.text);
}

Value member_value(const Scope& scope, const Expression& expression) {
    const Expression& owner = expression.operands.front();
    const Token& name = expression.token;
    if (names_design(scope, owner)) {
        const auto [module, design] = resolve(*scope.module, owner, "design");
        const auto& fields = module->design_fields.at(design->names.front().text);
        return field_value(*scope.evaluation, *module, *look_up(fields, name, "field"), name);
    }
    const Value tuple = evaluate(scope, owner);
    const std::size_t item = choice(name, "member", "x y z");
    if (tuple.items.size() == 1 || item >= tuple.items.size()) {
        fail(name, "{} has no {}", value_text(tuple), name.text);
    }
    return {tuple.unit, {tuple.items[item]}};
}

Value leaf_value(const Scope& scope, const Token& token) {
    if (token.kind != TokenKind::name) return literal_value(token);
    if (token.text == "true" || token.text == "false") {
        return {Unit::truth, {{token.text == "true" ? 1 : 0}}};
    }
    if (scope.locals.empty()) {
        fail(token, "unknown name " + shown(token) + "; a design's field is written DESIGN.FIELD");
    }
    return look_up(scope.locals, token, "name");
}

Value expression_value(const Scope& scope, const Expression& expression) {
    const Token& token = expression.token;
    if (expression.kind == Kind::leaf) return leaf_value(scope, token);
    if (expression.kind == Kind::member) return member_value(scope, expression);
    std::vector<Value> operands = mapped(
        expression.operands, [&](const Expression& operand) { return evaluate(scope, operand); });
    if (expression.kind == Kind::call) return function_value(token, std::move(operands));
    if (expression.kind == Kind::tuple) return tuple_value(token, std::move(operands));
    if (expression.kind == Kind::sign) return signed_value(token, std::move(operands[0]));
    return operator_value(token, std::move(operands[0]), std::move(operands[1]));
}

glm::dvec3 numbers_within(const Property& property, const Value& value, Range range, bool whole) {
    glm::dvec3 found(0.0);
    for (int i = 0; i < int(value.items.size()); ++i) {
        found[i] = to_double(value.items[i]);
        if (found[i] < range.least || found[i] > range.most ||
            (whole && value.items[i].bottom != 1)) {
            fail(start_of(property.value), "{} is {}; {} must be a {}number from {} to {}",
                 property.name.text, value_text(value), value.items.size() > 1 ? "each" : "it",
                 whole ? "whole " : "", range.least, range.most);
        }
    }
    return found;
}

}  // namespace

void spend(Evaluation& evaluation, const Token& at, std::size_t texels) {
    evaluation.work += texels;
    if (evaluation.work > max_work) {
        fail(at, "the model is too much work: the limit is that of painting {} texels", max_work);
    }
}

void warn_of_leniency(Evaluation& evaluation, const Token& at, const std::string& finding) {
    if (++evaluation.warnings > max_warnings) return;
    warn(evaluation.reporter, place_of(at), finding + ", which Ashfox refuses");
}

void check_designs(const Scope& scope) {
    for (const Statement* design : children(scope.module->unit, "design")) {
        for (const Statement* field : children(*design, "field")) {
            field_value(*scope.evaluation, *scope.module, *field, field->start);
        }
        for (const Statement* check : named_children(*design, "check")) {
            if (typed(scope, check->values.front(), {Unit::truth}).items.front().top == 0) {
                fail(check->start, "{} of {} is false", title_of(*check), title_of(*design));
            }
        }
    }
}

Value evaluate(const Scope& scope, const Expression& expression) {
    Evaluation& evaluation = *scope.evaluation;
    spend(evaluation, expression.token, texels_an_expression);
    require_within(expression.token, ++evaluation.depth, max_evaluation_depth,
                   "values depend on each other too deeply");
    Value value = expression_value(scope, expression);
    --evaluation.depth;
    return value;
}

Value typed(const Scope& scope, const Property& property, Type type) {
    return convert(start_of(property.value), property.name.text, evaluate(scope, property.value),
                   type);
}

ByName<Value> supplied_values(const Scope& scope, const Statement& given_in,
                              std::string_view given_kind, const Statement& declared_in,
                              std::string_view declared_kind) {
    spend(*scope.evaluation, given_in.start, declared_in.children.size());
    const std::vector<const Statement*> declared = named_children(declared_in, declared_kind);
    ByName<Type> types;
    for (const Statement* each : declared) types[each->names.front().text] = each->type;
    ByName<Value> values;
    for (const Statement* given : named_children(given_in, given_kind)) {
        const Token& name = given->names.front();
        values[name.text] =
            typed(scope, given->values.front(), look_up(types, name, declared_kind));
    }
    for (const Statement* each : declared) {
        const std::string_view name = each->names.front().text;
        if (values.contains(name)) continue;
        fail(given_in.start, "{} gives no value for {}; add \"{} {} = ...;\"", title_of(given_in),
             title_of(*each), given_kind, name);
    }
    return values;
}

glm::dvec3 numbers(const Scope& scope, const Property& property, Type type, Range range) {
    return numbers_within(property, typed(scope, property, type), range, false);
}

glm::dvec3 whole_numbers(const Scope& scope, const Property& property, Type type, Range range) {
    return numbers_within(property, typed(scope, property, type), range, true);
}

int whole_number(const Scope& scope, const Property& property, Unit unit, Range range) {
    return int(whole_numbers(scope, property, {unit}, range).x);
}

bool truth_or(const Scope& scope, const Statement& block, std::string_view name, bool otherwise) {
    const Property* found = find_property(block, name);
    return found == nullptr ? otherwise
                            : typed(scope, *found, {Unit::truth}).items.front().top != 0;
}

glm::dvec3 signed_axis(const Scope& scope, const Property& property, Unit unit) {
    const glm::dvec3 axis = whole_numbers(scope, property, {unit, 3}, {-1, 1});
    if (glm::dot(axis, axis) != 1) {
        fail(start_of(property.value), "{} must lie along one axis, as (0, -1, 0) does",
             property.name.text);
    }
    return axis;
}

}  // namespace voxrender::ashfox
