#include "core/system/process.h"

#include "core/base/error.h"
#include "core/system/programs.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QProcess>

#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace kc {
namespace {

QString nativeText(const std::string& text)
{
    return QFile::decodeName(text.c_str());
}

/// A request as the system takes it. QProcess would pass arguments as text, and spoil any that is not UTF-8.
class ExactCommand {
public:
    explicit ExactCommand(ProcessRequest request) : m_request(std::move(request))
    {
        m_program = m_request.program.has_parent_path() ? m_request.program
                                                        : findProgram(m_request.program).value_or(m_request.program);
        m_arguments.push_back(m_program.data());
        for (std::string& argument : m_request.arguments) {
            m_arguments.push_back(argument.data());
        }
        for (std::string& setting : m_request.environment) {
            m_environment.push_back(setting.data());
        }
        for (char** inherited = environ; *inherited != nullptr; ++inherited) {
            const auto replaces = [inherited](std::string_view setting) {
                return std::string_view(*inherited).starts_with(setting.substr(0, setting.find('=') + 1));
            };
            if (std::ranges::none_of(m_request.environment, replaces)) {
                m_environment.push_back(*inherited);
            }
        }
        m_arguments.push_back(nullptr);
        m_environment.push_back(nullptr);
    }

    /// Safe to call after a fork.
    void execute() const { execve(m_program.c_str(), m_arguments.data(), m_environment.data()); }

private:
    ProcessRequest m_request;
    std::string m_program;
    std::vector<char*> m_arguments;
    std::vector<char*> m_environment;
};

} // namespace

/// In a process group of its own, so that what it starts can be ended with it. One that shares our terminal stays in
/// our group, because only the foreground group may read there.
class Process::Child : public QProcess {
public:
    explicit Child(const ProcessRequest& request)
        : m_command(request), m_graceMs(static_cast<int>(request.grace.count()))
    {
        const Streams streams = request.streams;
        if (streams == Streams::Merged) {
            setProcessChannelMode(MergedChannels);
        } else if (streams != Streams::Collected) {
            setProcessChannelMode(ForwardedChannels);
            setInputChannelMode(ForwardedInputChannel);
            m_onTerminal = isatty(STDIN_FILENO) + isatty(STDOUT_FILENO) + isatty(STDERR_FILENO) > 0;
        }
        setChildProcessModifier([this, streams] {
            if (!m_onTerminal) {
                setpgid(0, 0);
            }
            if (streams == Streams::SharedNoOutput) {
                dup2(STDERR_FILENO, STDOUT_FILENO);
            }
            prctl(PR_SET_PDEATHSIG, SIGKILL); // it may be out of reach of the terminal's signals
            m_command.execute();
        });
    }

    ~Child() override
    {
        end();
        if (m_interrupted != 0) {
            ::kill(m_interrupted, SIGTERM); // what a script started in the background is deaf to SIGINT
        }
    }

    void interrupt()
    {
        if (!m_onTerminal && target() != 0) {
            m_interrupted = target();
            ::kill(m_interrupted, SIGINT);
        }
    }

    void end()
    {
        if (const pid_t all = target(); all != 0) {
            ::kill(all, SIGTERM);
            if (!waitForFinished(m_graceMs) || !m_onTerminal) {
                ::kill(all, SIGKILL);
            }
            waitForFinished();
        }
    }

private:
    /// For kill; 0 once it has ended.
    pid_t target() const { return static_cast<pid_t>(m_onTerminal ? processId() : -processId()); }

    ExactCommand m_command;
    int m_graceMs;
    bool m_onTerminal = false;
    pid_t m_interrupted = 0;
};

Process::Process(const ProcessRequest& request) : m_child(std::make_unique<Child>(request))
{
    QStringList arguments;
    for (const std::string& argument : request.arguments) {
        arguments << nativeText(argument);
    }
    m_child->setWorkingDirectory(nativeText(request.folder));
    m_child->start(nativeText(request.program), arguments); // where the exact command fails, this does too and says why
    if (!m_child->waitForStarted()) {
        throw AbsentError(
            fmt::format("{} cannot be started: {}.", request.program.string(), m_child->errorString().toStdString()));
    }
    if (m_child->inputChannelMode() == QProcess::ManagedInputChannel) {
        m_child->write(request.input.data(), static_cast<qint64>(request.input.size()));
        m_child->closeWriteChannel();
    }
}

Process::~Process() = default;

ProcessResult Process::read(std::chrono::milliseconds wait)
{
    m_running = !m_child->waitForFinished(static_cast<int>(wait.count())) && m_child->state() != QProcess::NotRunning;
    const bool separate = m_child->processChannelMode() == QProcess::SeparateChannels;
    return {status(), m_child->readAllStandardOutput().toStdString(),
            separate ? m_child->readAllStandardError().toStdString() : ""};
}

bool Process::running() const
{
    return m_running;
}

int Process::status() const
{
    constexpr int signalled = 128;
    return m_child->exitCode() + (crashed() ? signalled : 0);
}

bool Process::crashed() const
{
    return m_child->exitStatus() == QProcess::CrashExit;
}

void Process::interrupt()
{
    m_child->interrupt();
}

void Process::end()
{
    m_child->end();
}

ProcessResult runProcess(const ProcessRequest& request, const Progress& progress)
{
    constexpr std::chrono::milliseconds poll(50);
    const std::string name = request.program.string();
    Process process(request);
    ProcessResult result;
    const QDeadlineTimer deadline(request.timeout);
    while (process.running()) {
        const ProcessResult more = process.read(poll);
        result.out += more.out;
        result.err += more.err;
        progress.check();
        if (result.out.size() + result.err.size() > request.mostOutputBytes) {
            throw Error(fmt::format("{} wrote more than {} bytes, and was stopped.", name, request.mostOutputBytes));
        }
        if (process.running() && deadline.hasExpired()) {
            throw Error(fmt::format("{} did not finish in {} s, and was stopped.", name,
                                    std::chrono::duration<double>(request.timeout).count()));
        }
    }
    if (process.crashed()) {
        throw Error(fmt::format("{} crashed. {}", name, result.err));
    }
    result.status = process.status();
    return result;
}

} // namespace kc
