#include "core/jobs/measure/bench/recorder.h"

#include "core/formats/formats.h"
#include "core/formats/kernelcast/runner_output.h"
#include "core/jobs/data/audit.h"
#include "core/jobs/data/import/gpu_finder.h"
#include "core/jobs/data/import/import.h"
#include "core/system/sha256.h"

#include <fmt/core.h>

#include <cstring>

namespace kc {

BenchRecorder::BenchRecorder(Workspace& workspace, std::filesystem::path copy, Progress progress)
    : m_workspace(workspace), m_path(std::move(copy)),
      m_record{.file = m_path.empty() ? "bench" : m_path.string(), .format = std::string(formats::runnerOutput.name)}
{
    // Every result names its GPU, so a doubt about that would be raised again and again.
    const auto warnOnce = [this, progress = std::move(progress)](const std::string& warning) {
        if (m_warned.insert(warning).second) {
            progress.warn(warning);
        }
    };
    m_progress = Progress({.warn = warnOnce}, {});
    if (m_path.empty()) {
        return;
    }
    if (std::error_code ignored; std::filesystem::exists(m_path, ignored)) {
        throw Error(m_path.string() + " exists, and may hold measurements. Name a new file.");
    }
    if (m_copy.open(m_path); !m_copy) {
        throw Error(fmt::format("{} cannot be written: {}.", m_path.string(), std::strerror(errno)));
    }
}

std::optional<Gpu> BenchRecorder::keep(const runner::Event& event)
{
    if (std::holds_alternative<runner::Alive>(event)) {
        return std::nullopt;
    }
    const std::string line = runner::formatEvent(event) + "\n";
    m_lines += line;
    if (m_copy.is_open() && !(m_copy << line << std::flush)) {
        m_progress.warn(m_path.string() + " is not complete: it could not be written. The workspace has all results.");
    }

    const auto* const found = std::get_if<runner::Found>(&event);
    const runner::Started* const outcome = runner::outcomeIn(event);
    if (found ? found->tasks == 0 : outcome == nullptr || std::holds_alternative<runner::Failure>(event)) {
        return std::nullopt;
    }
    Transaction transaction(m_workspace);
    if (outcome != nullptr) {
        store(event);
    }
    // A GPU that cannot be told is thus an error before any time is spent on it.
    GpuFinder gpus(m_workspace, {}, m_progress);
    const std::string name = gpus.identify(factsOf(found ? found->device : outcome->device), m_record.file);
    transaction.commit();
    return *gpus.catalogue().find(name);
}

void BenchRecorder::store(const runner::Event& event)
{
    if (m_record.id == 0) {
        m_record.sha256 = sha256Of(m_lines);
        m_record.id = addImport(m_workspace, m_record);
    }
    appendSource(m_workspace, {m_record, [&](Sink& sink, const Progress&) { deliver(event, m_record.file, sink); }},
                 m_progress);
}

void BenchRecorder::finish()
{
    if (m_record.id != 0) {
        Transaction transaction(m_workspace);
        m_record.sha256 = sha256Of(m_lines);
        updateImport(m_workspace, m_record);
        reaudit(m_workspace);
        transaction.commit();
    } else if (std::error_code ignored; m_copy.is_open()) {
        std::filesystem::remove(m_path, ignored); // it holds no result, and would be in the way of the next try
    }
}

} // namespace kc
