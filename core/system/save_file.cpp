#include "core/system/save_file.h"

#include "core/base/error.h"

#include <QFile>
#include <QSaveFile>

#include <fmt/core.h>

namespace kc {

void saveFile(const std::filesystem::path& file, const std::function<void(const TextWriter&)>& produce)
{
    if (std::error_code ignored; std::filesystem::is_other(file, ignored)) {
        throw Error(file.string() + ": it is a pipe or a device. Name a file.");
    }
    QSaveFile output(QFile::decodeName(file.c_str()));
    const auto check = [&](bool succeeded) {
        if (!succeeded) {
            throw Error(fmt::format("{}: it cannot be written: {}. Check the folder and the space on its disk.",
                                    file.string(), output.errorString().toStdString()));
        }
    };
    check(output.open(QIODevice::WriteOnly));
    produce([&](std::string_view text) { check(output.write(text.data(), std::ssize(text)) == std::ssize(text)); });
    check(output.commit());
}

} // namespace kc
