#pragma once

#include "core/jobs/data/import/import.h"

namespace kc {

/// The result of any command that imports.
void printImportSummary(const ImportSummary& summary, bool json);

} // namespace kc
