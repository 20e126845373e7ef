#include "core/base/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

namespace kc {
namespace {

/// The threads of one call, which stop and are joined when it is destroyed.
class Crew {
public:
    Crew(std::size_t count, const ParallelTask& task) : m_task(task), m_fractions(count) {}
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew() { m_stop.request_stop(); }

    void run(std::size_t threads, const Progress& progress)
    {
        constexpr std::chrono::milliseconds betweenReports(20);
        while (m_threads.size() < threads) {
            m_threads.emplace_back([this] { work(); });
        }
        for (bool finished = false; !finished;) {
            std::unique_lock lock(m_mutex);
            finished =
                m_ended.wait_for(lock, betweenReports, [this] { return m_failure || m_done == m_fractions.size(); });
            if (m_failure) {
                std::rethrow_exception(m_failure);
            }
            const double fraction =
                std::accumulate(m_fractions.begin(), m_fractions.end(), 0.0) / static_cast<double>(m_fractions.size());
            const std::string stage = m_stage;
            lock.unlock();
            if (stage.empty()) {
                progress.advance(fraction);
            } else {
                progress.between(fraction, 1).part(stage, 0, 1);
            }
        }
    }

private:
    void work()
    {
        std::unique_lock lock(m_mutex);
        while (m_started < m_fractions.size() && !m_failure && !m_stop.stop_requested()) {
            const std::size_t index = m_started++;
            lock.unlock();
            const std::exception_ptr failure = attempt(index);
            lock.lock();
            m_failure = m_failure ? m_failure : failure;
            m_fractions[index] = 1;
            ++m_done;
            m_ended.notify_one();
        }
    }

    std::exception_ptr attempt(std::size_t index)
    {
        const auto note = [&](const std::string& stage, double fraction) {
            const std::scoped_lock lock(m_mutex);
            m_stage = stage;
            m_fractions[index] = fraction;
        };
        try {
            m_task(index, Progress({note}, m_stop.get_token()));
            return nullptr;
        } catch (...) {
            return std::current_exception();
        }
    }

    const ParallelTask& m_task;
    std::stop_source m_stop;
    std::mutex m_mutex;
    std::condition_variable m_ended;
    std::vector<double> m_fractions;
    std::string m_stage;
    std::size_t m_started = 0;
    std::size_t m_done = 0;
    std::exception_ptr m_failure;
    std::vector<std::jthread> m_threads; ///< last, so that they end before what they use
};

} // namespace

void inParallel(std::size_t count, std::size_t mostThreads, const Progress& progress, const ParallelTask& task)
{
    progress.check();
    if (count == 1) {
        task(0, progress);
    } else if (count > 1) {
        const auto threads = std::min<std::size_t>({count, mostThreads, std::thread::hardware_concurrency()});
        Crew(count, task).run(std::max<std::size_t>(threads, 1), progress);
    }
}

} // namespace kc
