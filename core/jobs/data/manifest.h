#pragma once

#include "core/jobs/data/datasets.h"
#include "core/system/download.h"

namespace kc {

struct PublishedFile {
    std::string repository;
    std::string commit;
    std::string path;
    Fingerprint fingerprint;
};

struct PublishedSet : DataSet {
    std::vector<PublishedFile> files{};
};

/// The sets of data/datasets.json.
const std::vector<PublishedSet>& publishedSets();

} // namespace kc
