#include "widgets/base/job_runner.h"

#include "core/base/error.h"

#include <utility>
#include <vector>

namespace kc::ui {
namespace {

constexpr std::chrono::milliseconds pollInterval{10};

} // namespace

/// What the worker has to tell the owner.
struct JobRunner::News {
    enum class Ending { None, Done, Failed, Stopped };

    std::string stage;
    std::optional<double> fraction;
    std::vector<std::string> warnings;
    Ending ending = Ending::None;
    std::string failure;
    std::function<void()> deliver;
};

struct JobRunner::Request {
    std::filesystem::path file;
    Task task;
    std::stop_source stop{};
    News news{}; ///< guarded by the runner's mutex
};

JobRunner::JobRunner()
{
    m_poll.setInterval(pollInterval);
    connect(&m_poll, &QTimer::timeout, this, &JobRunner::collect);
}

JobRunner::~JobRunner()
{
    stop();
}

void JobRunner::submit(std::filesystem::path file, Task task)
{
    stop();
    m_latest = std::make_shared<Request>(Request{std::move(file), std::move(task)});
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting = m_latest;
    }
    m_wake.notify_one();
    if (!m_worker.joinable()) {
        m_worker = std::jthread([this](const std::stop_token& quit) { serve(quit); });
    }
    if (!busy()) {
        m_poll.start();
    }
}

void JobRunner::stop()
{
    if (m_latest) {
        m_latest->stop.request_stop();
    }
}

void JobRunner::abandon()
{
    stop();
    m_latest.reset();
    m_poll.stop();
}

void JobRunner::serve(const std::stop_token& quit)
{
    while (true) {
        std::unique_lock lock(m_mutex);
        if (!m_wake.wait(lock, quit, [this] { return m_waiting != nullptr; })) {
            return;
        }
        const std::shared_ptr<Request> request = std::exchange(m_waiting, nullptr);
        lock.unlock();
        execute(*request);
    }
}

void JobRunner::execute(Request& request)
{
    const auto advance = [&](const std::string& stage, double fraction) {
        const std::scoped_lock lock(m_mutex);
        request.news.stage = stage;
        request.news.fraction = fraction;
    };
    const auto warn = [&](const std::string& warning) {
        const std::scoped_lock lock(m_mutex);
        request.news.warnings.push_back(warning);
    };

    using Ending = News::Ending;
    Ending ending = Ending::Done;
    std::string failure;
    std::function<void()> deliver;
    try {
        // The task's captures can be large; they are freed here, not on the owner's thread.
        const Task task = std::exchange(request.task, nullptr);
        Job job(request.file, Progress({advance, warn}, request.stop.get_token()));
        job.progress().check();
        deliver = task(job);
    } catch (const Cancelled&) {
        ending = Ending::Stopped;
    } catch (const std::exception& error) {
        ending = Ending::Failed;
        failure = error.what();
    }

    const std::scoped_lock lock(m_mutex);
    request.news.ending = ending;
    request.news.failure = std::move(failure);
    request.news.deliver = std::move(deliver);
}

void JobRunner::collect()
{
    using Ending = News::Ending;
    News news;
    {
        const std::scoped_lock lock(m_mutex);
        news = std::exchange(m_latest->news, {});
    }
    if (news.ending != Ending::None) {
        abandon();
    } else if (news.fraction) {
        emit advanced(QString::fromStdString(news.stage), *news.fraction);
    }
    for (const std::string& warning : news.warnings) {
        emit warned(QString::fromStdString(warning));
    }

    switch (news.ending) {
    case Ending::None:
        return;
    case Ending::Done:
        news.deliver();
        break;
    case Ending::Failed:
        emit failed(QString::fromStdString(news.failure));
        break;
    case Ending::Stopped:
        emit stopped();
        break;
    }
    emit finished();
}

} // namespace kc::ui
