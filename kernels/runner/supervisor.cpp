#include "kernels/runner/supervisor.h"

#include "core/base/error.h"
#include "core/protocol/sweep.h"
#include "kernels/runner/worker.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <limits>
#include <thread>

namespace kc::runner {
namespace {

const auto runnerStart = std::chrono::steady_clock::now();
constexpr double never = std::numeric_limits<double>::infinity();

void expectSystem(bool succeeded, std::string_view action)
{
    if (!succeeded) {
        throw Error(fmt::format("The runner cannot {}: {}.", action, std::strerror(errno)));
    }
}

/// When the worker's call to the driver began. It lies in memory that the supervisor shares with its workers.
std::atomic<double>& watchStart()
{
    static std::atomic<double>* const shared = [] {
        void* const page =
            mmap(nullptr, sizeof(std::atomic<double>), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        expectSystem(page != MAP_FAILED, "share memory");
        return new (page) std::atomic<double>(never);
    }();
    return *shared;
}

[[noreturn]] void becomeWorker(const Plan& plan, int pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO); // a kernel's printf must not get among the events
    std::FILE* const out = fdopen(pipe, "w");
    work(plan, [out](const Event& event) {
        fmt::print(out, "{}\n", formatEvent(event));
        std::fflush(out);
    });
    std::fflush(stdout);
    _exit(0);
}

class Worker {
public:
    explicit Worker(const Plan& plan)
    {
        std::array<int, 2> ends{};
        expectSystem(pipe(ends.data()) == 0, "make a pipe");
        stopWatch();
        std::fflush(stdout);
        m_id = fork();
        expectSystem(m_id >= 0, "start a worker");
        if (m_id == 0) {
            close(ends[0]);
            becomeWorker(plan, ends[1]);
        }
        close(ends[1]);
        m_pipe = ends[0];
    }

    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { close(m_pipe); }

    /// What it wrote within a moment, which may be nothing; or nullopt once it has ended.
    std::optional<std::string> read() const
    {
        constexpr int momentMs = 50;
        pollfd request{m_pipe, POLLIN, 0};
        if (poll(&request, 1, momentMs) <= 0) {
            return "";
        }
        std::array<char, 1U << 16U> block{};
        const ssize_t bytes = ::read(m_pipe, block.data(), block.size());
        return bytes > 0 ? std::optional(std::string(block.data(), static_cast<std::size_t>(bytes))) : std::nullopt;
    }

    /// Says how it ended. A process can be stuck in the driver beyond even a kill, so the wait has a limit.
    std::string end() const
    {
        constexpr double mostSeconds = 20;
        kill(m_id, SIGKILL);
        int status = 0;
        for (const double limit = secondsNow() + mostSeconds;
             waitpid(m_id, &status, WNOHANG) == 0 && secondsNow() < limit;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : fmt::format("status {}", WEXITSTATUS(status));
    }

private:
    pid_t m_id = 0;
    int m_pipe = -1;
};

/// Passes on a worker's events until it ends. Gives false if it hangs instead.
bool follow(const Worker& worker, Sweep& sweep, const EventSink& sink)
{
    double lastSent = secondsNow();
    while (const std::optional<std::string> output = worker.read()) {
        for (const Sweep::Line& line : sweep.take(*output)) {
            sink(line.event.value_or(Unusable{line.text}));
            lastSent = secondsNow();
        }
        if (secondsNow() > lastSent + 1) {
            sink(Alive());
            lastSent = secondsNow();
        }
        if (secondsNow() > watchStart() + sweep.rest().timing.hangSeconds) {
            return false;
        }
    }
    return true;
}

} // namespace

void supervise(const Plan& plan, const EventSink& sink)
{
    sink(Hello());
    for (Sweep sweep(plan); !sweep.done();) {
        const Worker worker(sweep.rest());
        const bool hung = !follow(worker, sweep, sink);
        const std::string ending = worker.end();
        const std::string cause =
            hung ? fmt::format("The GPU did not answer within {} s. If the kernel is only slow, raise --hang-seconds.",
                               plan.timing.hangSeconds)
                 : fmt::format("The process that drove the GPU ended: {}.", ending);
        const bool advanced = sweep.advanced();
        if (const std::optional<Started> task = sweep.interrupt()) {
            sink(Failure{*task, hung ? FailureKind::Hang : FailureKind::Crash, cause});
        } else if (!advanced && !sweep.done()) {
            sink(Unusable{cause + " No kernel had started, so check the driver with `nvidia-smi`."});
            sink(Done());
            return;
        }
    }
}

void startWatch(double extraSeconds)
{
    watchStart() = secondsNow() + extraSeconds;
}

void stopWatch()
{
    watchStart() = never;
}

double secondsNow()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - runnerStart).count();
}

} // namespace kc::runner
