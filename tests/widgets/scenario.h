#pragma once

#include "tests/support/support.h"
#include "tests/widgets/driver.h"
#include "widgets/base/theme.h"

#include <QDropEvent>
#include <QMimeData>
#include <QSettings>

#include <fmt/core.h>

namespace kc::test {

// The rows and the steps that tests of the window share.

/// Three streaming kernels with awkward names, at four sizes on three GPUs: 36 rows, with times that we made up.
inline std::string streamingRuns()
{
    std::string csv = "gpu,program,kernel,params,time_us,flops_fp32,bytes,working_set_bytes,grid,block,regs\n";
    for (const auto& [gpu, bytesPerMicrosecond] :
         {std::pair("RTX 4070", 4.4e5), {"TITAN V", 5.8e5}, {"Tesla T4", 2.5e5}}) {
        for (double flopsEach = 1; const char* kernel : {"<img src=x>", "reduce<float>", "=1+1"}) {
            for (const double n : {1 << 24, 1 << 25, 1 << 26, 1 << 27}) {
                csv += fmt::format("{},demo,{},n={},{},{},{},{},{},256,32\n", gpu, kernel, n,
                                   4 + 8 * n / bytesPerMicrosecond, flopsEach * n, 8 * n, 8 * n, n / 256);
            }
            flopsEach *= 4;
        }
    }
    return csv;
}

inline void drop(Driver& driver, const std::filesystem::path& file)
{
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(QString::fromStdString(file))});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent event({5, 5}, Qt::CopyAction, &files, Qt::LeftButton, {});
    driver.settle();
    QApplication::sendEvent(&driver.window, &enter);
    QApplication::sendEvent(&driver.window, &event);
    driver.settle();
}

inline void search(Driver& driver, Qt::Key shortcut, const QString& words)
{
    driver.press(shortcut, Qt::ControlModifier);
    Driver::type(QApplication::focusWidget(), words);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    driver.settle();
}

inline bool bannerShows(const Driver& driver)
{
    return driver.window.findChild<QWidget*>("error")->isVisible();
}

/// Keeps the window's settings and data in that folder, and gives it the light theme.
inline void prepareWindows(const Scratch& home)
{
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(home.file("")));
    qputenv("XDG_DATA_HOME", home.file("data").c_str());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    ui::applyTheme(ui::lightTheme());
}

} // namespace kc::test
