#include "widgets/base/files.h"

#include "core/base/error.h"

#include <QFileInfo>
#include <QSaveFile>

namespace kc::ui {

void saveFile(const QString& path, const QByteArray& content)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.commit()) {
        throw Error((path + ": cannot be written: " + file.errorString() + ". Choose another place.").toStdString());
    }
}

QString fileSuffix(const QString& path)
{
    return QFileInfo(path).suffix().toLower();
}

} // namespace kc::ui
