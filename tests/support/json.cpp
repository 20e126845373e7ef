#include "tests/support/json.h"

#include <stdexcept>

namespace kc::test {

Printed::Printed(const std::string& text)
{
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(text));
    if (document.isNull()) {
        throw std::runtime_error("this is not JSON: " + text);
    }
    m_value = document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
}

Printed::Printed(QJsonValue value, std::string path) : m_value(std::move(value)), m_path(std::move(path))
{
    if (m_value.isUndefined()) {
        throw std::runtime_error("the JSON has no " + m_path);
    }
}

const QJsonValue& Printed::as(QJsonValue::Type type) const
{
    if (m_value.type() != type) {
        throw std::runtime_error("the JSON's " + m_path + " is of another type: " + dump());
    }
    return m_value;
}

Printed Printed::operator[](const char* key) const
{
    return {as(QJsonValue::Object)[key], m_path + "." + key};
}

Printed Printed::operator[](int index) const
{
    return {as(QJsonValue::Array)[index], m_path + "[" + std::to_string(index) + "]"};
}

std::vector<Printed> Printed::items() const
{
    std::vector<Printed> all;
    while (std::ssize(all) < size()) {
        all.push_back((*this)[static_cast<int>(all.size())]);
    }
    return all;
}

int Printed::size() const
{
    return static_cast<int>(as(QJsonValue::Array).toArray().size());
}

double Printed::number() const
{
    return as(QJsonValue::Double).toDouble();
}

std::string Printed::text() const
{
    return as(QJsonValue::String).toString().toStdString();
}

std::string Printed::dump() const
{
    return QJsonDocument(QJsonArray{m_value}).toJson(QJsonDocument::Compact).sliced(1).chopped(1).toStdString();
}

char* toString(const Printed& json)
{
    return qstrdup(json.dump().c_str());
}

} // namespace kc::test
