#pragma once

#include "core/jobs/job.h"

#include <QObject>
#include <QTimer>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace kc::ui {

/// Runs jobs on a worker thread, one at a time. A new request stops the one before it, whose result is dropped.
/// Results and signals arrive on the thread that owns the runner.
class JobRunner : public QObject {
    Q_OBJECT

public:
    /// Runs on the worker, and gives what to do with its result on the owner's thread.
    using Task = std::function<std::function<void()>(Job&)>;

    JobRunner();
    /// Stops the job and waits for it.
    ~JobRunner() override;

    /// `work` takes a Job and must capture only values; `done` takes what it returns.
    template <typename Work, typename Done>
    void run(std::filesystem::path file, Work work, Done done)
    {
        submit(std::move(file), [work = std::move(work), done = std::move(done)](Job& job) -> std::function<void()> {
            return [result = std::make_shared<decltype(work(job))>(work(job)), done] { done(std::move(*result)); };
        });
    }

    void submit(std::filesystem::path file, Task task);
    /// A job that is past its last check still finishes, and its result is delivered.
    void stop();
    /// Stops the job and drops its result.
    void abandon();
    bool busy() const { return m_poll.isActive(); }

signals:
    void advanced(const QString& stage, double fraction);
    void warned(const QString& warning);
    void failed(const QString& message);
    void stopped();
    /// After the result, `failed` or `stopped`.
    void finished();

private:
    struct News;
    struct Request;

    void serve(const std::stop_token& quit);
    void execute(Request& request);
    void collect();

    /// The owner looks for news on a timer, which also throttles progress.
    QTimer m_poll;
    std::shared_ptr<Request> m_latest;

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::shared_ptr<Request> m_waiting;
    std::jthread m_worker;
};

} // namespace kc::ui
