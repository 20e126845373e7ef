#pragma once

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <string>
#include <vector>

namespace kc::test {

/// JSON that the program printed. An absent key, a short array or a wrong type ends the test with an exception, so that
/// no check can pass on what is not there. Qt's parser is independent of the product's, and quick to compile.
class Printed {
public:
    explicit Printed(const std::string& text);

    Printed operator[](const char* key) const;
    Printed operator[](int index) const;
    std::vector<Printed> items() const;
    int size() const;

    bool isNull() const { return m_value.isNull(); }
    double number() const;
    std::string text() const;
    std::string dump() const;

    bool operator==(const QJsonValue& other) const { return m_value == other; }
    bool operator==(const Printed& other) const { return m_value == other.m_value; }

private:
    Printed(QJsonValue value, std::string path);
    const QJsonValue& as(QJsonValue::Type type) const;

    QJsonValue m_value;
    std::string m_path;
};

/// For QCOMPARE.
char* toString(const Printed& json);

/// The objects of an array in a reference file, whose keys are optional.
inline std::vector<QJsonObject> jsonObjects(const std::string& text)
{
    const QJsonArray array = QJsonDocument::fromJson(QByteArray::fromStdString(text)).array();
    std::vector<QJsonObject> objects;
    for (const auto& item : array) {
        objects.push_back(item.toObject());
    }
    return objects;
}

} // namespace kc::test
