#pragma once

#include "core/jobs/data/import/import.h"

#include <cstdint>
#include <vector>

namespace kc {

/// Public measurements that can be fetched from their publishers.
struct DataSet {
    std::string name;
    std::string description{};
    std::string credit{};
    std::string licence{};
    std::string url{};       ///< of the publisher's page
    std::uint64_t bytes = 0; ///< to download
    bool added = false;      ///< to this workspace, in full
};

std::vector<DataSet> listDataSets(Workspace& workspace);

struct DataSetRequest {
    std::string name;
    /// A folder that holds the files under their publisher's paths. Without one they are downloaded.
    std::filesystem::path from{};
    /// Downloads come from BASE/REPOSITORY/COMMIT/PATH. Empty means $KERNELCAST_DATASETS_URL, else the publishers'
    /// host.
    std::string baseUrl{};
    /// Where downloads are kept. Empty means the user's cache folder.
    std::filesystem::path cache{};
};

using DataSetSummary = ImportSummary;

/// Adds every file of the set, or none.
DataSetSummary addDataSet(Workspace& workspace, const DataSetRequest& request, const Progress& progress = {});

} // namespace kc
