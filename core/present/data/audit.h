#pragma once

#include "core/jobs/data/contents.h"
#include "core/present/table.h"

namespace kc {

Table findingsTable(std::vector<AuditEntry> findings);
/// "3 findings; 1 of 40 measurements excluded."
std::string describe(const AuditReport& audit);

/// What is left out of training and evidence.
struct Exclusions {
    std::string sentence;
    Table table; ///< a line for each GPU, kernel and rule
};

Exclusions exclusionsOf(AuditReport audit);

/// "used", "excluded by you" and the like.
std::string_view describeUse(bool excluded, std::optional<bool> byUser);

} // namespace kc
