#pragma once

#include "core/domain/measurement.h"

#include <concepts>
#include <string>
#include <variant>

namespace kc {

/// How a number is written. Times are in microseconds and percentages run to 100.
enum class Unit {
    Text,
    Id, ///< digits alone, to be typed into a command
    Count,
    Number,
    Time,
    Memory, ///< in bytes
    Percent,
    Change, ///< a percentage with its sign
    Factor,
};

/// A table's cell: unknown, a number or text.
class Value {
public:
    Value() = default;
    Value(double number);
    /// For a column whose rows differ in unit.
    Value(std::optional<double> number, Unit unit) : Value(number) { m_unit = unit; }
    Value(std::integral auto number) : Value(static_cast<double>(number)) {}
    Value(std::string text);
    Value(std::string_view text) : Value(std::string(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    template <typename T>
    Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value())
    {
    }

    const double* number() const { return std::get_if<double>(&m_content); }
    const std::string* text() const { return std::get_if<std::string>(&m_content); }
    std::optional<Unit> unit() const { return m_unit; }
    bool known() const { return m_content.index() != 0; }
    bool operator<(const Value& other) const { return m_content < other.m_content; }

private:
    std::variant<std::monostate, double, std::string> m_content;
    std::optional<Unit> m_unit;
};

/// A share from 0 to 1, for a column of percentages.
Value percentOf(std::optional<double> share);
/// "64x64".
Value shapeOf(const std::optional<Dim3>& shape);

/// Rounded for reading, with its unit. An unknown value is empty.
std::string display(const Value& value, Unit unit);
/// The same for an axis: without trailing zeros, and a large number as 10k or 1M.
std::string tickLabel(double value, Unit unit);
/// "Time (µs)": the heading of unrounded numbers, which carry no unit of their own.
std::string headingWithUnit(const std::string& heading, Unit unit);
/// "1,024 rows".
std::string countOfThings(const Value& count, std::string_view noun);
/// "2025-03-01 14:05 UTC" for an ISO 8601 time.
std::string displayDate(std::string_view iso);
/// The title of something drawn from simulated rows says so.
std::string labelled(const std::string& title, bool simulated);
/// "Measured" or "Simulated": a simulated time is never called measured.
std::string timeLabel(bool simulated);

/// What a click selects. What it leaves empty stays as it is.
struct Target {
    std::string gpu{};
    std::optional<KernelId> kernel{};
    std::optional<std::string> params{};
};

/// A colour by its role, so that one view serves both themes and paper.
struct Ink {
    enum class Role { Text, Muted, Accent, Warning, Series };

    Role role = Role::Accent;
    std::size_t series = 0;
};

constexpr std::size_t seriesInks = 8;
constexpr Ink textInk{Ink::Role::Text};
constexpr Ink mutedInk{Ink::Role::Muted};
constexpr Ink accentInk{Ink::Role::Accent};
constexpr Ink warningInk{Ink::Role::Warning};

constexpr Ink seriesInk(std::size_t index)
{
    return {Ink::Role::Series, index % seriesInks};
}

/// The sentences that a page or a report's section opens on.
struct Summary {
    std::string headline{};
    std::string detail{};
    bool simulated = false;
    std::vector<std::string> notes{}; ///< a command gives these on standard error, also beside JSON

    /// The detail, and then the notes.
    std::string body() const;
};

} // namespace kc
