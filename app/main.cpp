#include "app/commands/commands.h"
#include "widgets/shell/application.h"

#include <QCoreApplication>
#include <QStandardPaths>

#include <csignal>
#include <cstdio>

namespace {

using namespace kc;

std::filesystem::path defaultWorkspace()
{
    const std::filesystem::path data =
        QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString();
    return data / "kernelcast" / "default.kcw";
}

/// In a container or a batch job the locale is often C, and newer Qt would say so for every command. It then switches
/// to UTF-8 by itself.
void printQtMessage(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message)
{
    if (!message.startsWith("Detected locale")) {
        printMessage(message.toStdString());
    }
}

int run(int argc, char** argv)
{
    // A write past the limit on a file's size then fails like any other. Unlike SIG_IGN, no child inherits a handler.
    std::signal(SIGXFSZ, [](int) {});
    qInstallMessageHandler(printQtMessage);
    Invocation invocation;
    if (const std::optional<int> status = parseCommandLine(argc, argv, addCommands, invocation)) {
        return *status;
    }
    if (invocation.workspaceFile.empty()) {
        invocation.workspaceFile = defaultWorkspace();
    }
    if (!invocation.action) {
        return ui::runWindow(invocation.workspaceFile);
    }

    int onlyTheName = 1; // Qt would take options such as -style for its own
    std::optional<QCoreApplication> application;
    if (!invocation.draws) {
        application.emplace(onlyTheName, argv);
    }
    invocation.progress = consoleProgress();
    invocation.action(invocation);
    completeWorkspaceFile(invocation.workspaceFile, invocation.progress);
    if (std::fflush(stdout) != 0) {
        throw Error("The result could not be written to standard output.");
    }
    return invocation.status;
}

int fail(const std::exception& error, ExitStatus status)
{
    printMessage(std::string("kernelcast: ") + error.what());
    return status;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return run(argc, argv);
    } catch (const UsageError& error) {
        return fail(error, WrongUsage);
    } catch (const AbsentError& error) {
        return fail(error, Absent);
    } catch (const std::exception& error) {
        return fail(error, Failed);
    }
}
