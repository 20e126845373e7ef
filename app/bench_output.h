#pragma once

#include "app/console.h"
#include "core/jobs/measure/bench/bench.h"

namespace kc {

/// Prints each result and failure of a run once, as it comes.
class BenchPrinter {
public:
    explicit BenchPrinter(bool json) : m_json(json) {}

    void follow(const BenchLog& log);
    void finish(const BenchLog& log) const;

private:
    bool m_json;
    BenchLog m_shown;
};

void printDevices(const BenchLog& log, bool json);

/// As the runner writes it.
Json toJson(const runner::Event& event);

} // namespace kc
