#include "core/analysis/advice/formula.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>

namespace kc {
namespace {

struct FormulaOperator {
    std::string_view sign;
    int precedence;
    double (*apply)(double, double);
};

template <typename Operation>
double applied(double left, double right)
{
    return static_cast<double>(Operation()(left, right));
}

/// A sign comes before any that it starts with.
constexpr auto formulaOperators = std::to_array<FormulaOperator>({
    {"||", 0, [](double left, double right) { return left != 0 || right != 0 ? 1.0 : 0.0; }},
    {"&&", 1, [](double left, double right) { return left != 0 && right != 0 ? 1.0 : 0.0; }},
    {"==", 2, applied<std::equal_to<>>},
    {"!=", 2, applied<std::not_equal_to<>>},
    {"<=", 3, applied<std::less_equal<>>},
    {">=", 3, applied<std::greater_equal<>>},
    {"<", 3, applied<std::less<>>},
    {">", 3, applied<std::greater<>>},
    {"+", 4, applied<std::plus<>>},
    {"-", 4, applied<std::minus<>>},
    {"*", 5, applied<std::multiplies<>>},
    {"/", 5, applied<std::divides<>>},
    {"%", 5, [](double left, double right) { return std::fmod(left, right); }},
});

class FormulaReader {
public:
    FormulaReader(std::string_view text, const FormulaValues& values) : m_text(text), m_rest(text), m_values(values)
    {
        constexpr std::size_t longest = 1000; // which also bounds the depth of brackets
        if (text.size() > longest) {
            throw UsageError(fmt::format("A formula may have up to {} characters.", longest));
        }
    }

    double expression(int leastPrecedence = 0)
    {
        double value = operand();
        for (;;) {
            const auto* const next = std::ranges::find_if(
                formulaOperators, [&](const FormulaOperator& known) { return trim(m_rest).starts_with(known.sign); });
            if (next == formulaOperators.end() || next->precedence < leastPrecedence) {
                return value;
            }
            take(next->sign);
            value = next->apply(value, expression(next->precedence + 1));
        }
    }

    bool take(std::string_view sign)
    {
        m_rest = trim(m_rest);
        const bool found = m_rest.starts_with(sign);
        m_rest.remove_prefix(found ? sign.size() : 0);
        return found;
    }

    void finish() const
    {
        if (!trim(m_rest).empty()) {
            reject();
        }
    }

private:
    double operand()
    {
        if (take("(")) {
            const double value = expression();
            if (!take(")")) {
                reject();
            }
            return value;
        }
        // Longer names first. An x may follow a name at once, so a name cannot be told by its letters alone.
        for (const auto& [name, known] : std::views::reverse(m_values)) {
            if (take(name)) {
                return known;
            }
        }
        double value = 0;
        const auto [end, error] = std::from_chars(m_rest.data(), m_rest.data() + m_rest.size(), value);
        if (error != std::errc{} || !std::isfinite(value)) {
            reject();
        }
        m_rest.remove_prefix(static_cast<std::size_t>(end - m_rest.data()));
        return value;
    }

    [[noreturn]] void reject() const
    {
        std::vector<std::string> names{"numbers"};
        std::ranges::transform(m_values, std::back_inserter(names), &FormulaValues::value_type::first);
        throw UsageError(fmt::format(R"("{}" cannot be read {}. It may hold arithmetic on: {}.)", m_text,
                                     m_rest.empty() ? "to its end" : fmt::format(R"(from "{}")", m_rest), join(names)));
    }

    std::string_view m_text;
    std::string_view m_rest;
    const FormulaValues& m_values;
};

} // namespace

double evaluateFormula(std::string_view text, const FormulaValues& values)
{
    FormulaReader reader(text, values);
    const double value = reader.expression();
    reader.finish();
    return value;
}

Dim3 evaluateShape(std::string_view text, const FormulaValues& values)
{
    constexpr double roundingError = 1e-14; // so that 7/25*25 is not rounded up to 8
    FormulaReader reader(text, values);
    std::vector<double> extents;
    do {
        extents.push_back(std::ceil(reader.expression() * (1 - roundingError)));
    } while (extents.size() < 3 && reader.take("x"));
    reader.finish();
    if (!std::ranges::all_of(extents, [](double extent) { return extent >= 1 && extent <= 0x1p53; })) {
        throw Error(fmt::format(R"("{}" gives an extent that is below 1 or too large.)", text));
    }
    extents.resize(3, 1);
    return {std::llround(extents[0]), std::llround(extents[1]), std::llround(extents[2])};
}

} // namespace kc
