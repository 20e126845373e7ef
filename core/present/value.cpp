#include "core/present/value.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace kc {
namespace {

std::string grouped(double number)
{
    std::string digits = fmt::format("{:.0f}", std::abs(number));
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return number <= -0.5 ? fmt::format("-{}", digits) : digits;
}

std::string rounded(double number)
{
    constexpr double longestInFull = 1e7;
    const double size = std::abs(number);
    return size >= 100 && size < longestInFull ? grouped(number) : fmt::format("{:.3g}", number);
}

} // namespace

Value::Value(double number)
{
    if (std::isfinite(number)) {
        m_content = number;
    }
}

Value::Value(std::string text)
{
    if (!text.empty()) {
        m_content = std::move(text);
    }
}

Value percentOf(std::optional<double> share)
{
    return share ? 100 * *share : Value();
}

Value shapeOf(const std::optional<Dim3>& shape)
{
    return shape ? formatDim3(*shape) : Value();
}

std::string display(const Value& value, Unit unit)
{
    if (!value.number()) {
        return value.text() ? *value.text() : std::string();
    }
    const double number = *value.number();
    switch (value.unit().value_or(unit)) {
    case Unit::Id:
        return formatNumber(number);
    case Unit::Change:
        return fmt::format("{}{}", number > 0 ? "+" : "", display(number, Unit::Percent));
    case Unit::Count:
        return grouped(number);
    case Unit::Time:
        return formatTime(number);
    case Unit::Memory:
        return formatBytes(number);
    case Unit::Percent:
        return (std::abs(number) < 100 ? fmt::format("{:.1f}", number) : grouped(number)) + "%";
    case Unit::Factor:
        return (number >= 0.1 && number < 10 ? fmt::format("{:.2f}", number) : rounded(number)) + "×";
    case Unit::Text:
    case Unit::Number:
        break;
    }
    return rounded(number);
}

std::string tickLabel(double value, Unit unit)
{
    if (unit == Unit::Number && std::abs(value) >= 1e3) {
        constexpr std::string_view prefixes = " kMGTPE";
        const auto thousands =
            std::min(static_cast<std::size_t>(std::log10(std::abs(value)) / 3 + 1e-9), prefixes.size() - 1);
        return fmt::format("{:.4g}{}", value / std::pow(1e3, thousands), prefixes[thousands]);
    }
    std::string text = value == 0 ? "0" : display(value, unit);
    if (const std::size_t point = text.find('.'); point != std::string::npos) {
        const std::size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
        const std::size_t last = text.find_last_not_of('0', end - 1);
        const std::size_t kept = last == point ? point : last + 1;
        text.erase(kept, end - kept);
    }
    return text;
}

std::string headingWithUnit(const std::string& heading, Unit unit)
{
    switch (unit) {
    case Unit::Time:
        return heading + " (µs)";
    case Unit::Memory:
        return heading + " (bytes)";
    case Unit::Percent:
    case Unit::Change:
        return heading + " (%)";
    default:
        return heading;
    }
}

std::string countOfThings(const Value& count, std::string_view noun)
{
    const char* plural = noun.ends_with("ch") ? "es" : "s";
    return fmt::format("{} {}{}", display(count, Unit::Count), noun, *count.number() == 1 ? "" : plural);
}

std::string displayDate(std::string_view iso)
{
    constexpr std::size_t dateLength = 10;
    constexpr std::size_t minuteLength = 5;
    if (iso.size() <= dateLength + minuteLength) {
        return std::string(iso);
    }
    return fmt::format("{} {} UTC", iso.substr(0, dateLength), iso.substr(dateLength + 1, minuteLength));
}

std::string timeLabel(bool simulated)
{
    return simulated ? "Simulated" : "Measured";
}

std::string labelled(const std::string& title, bool simulated)
{
    return simulated ? title + " (simulated data)" : title;
}

std::string Summary::body() const
{
    return std::string(trim(detail + " " + join(notes, " ")));
}

} // namespace kc
