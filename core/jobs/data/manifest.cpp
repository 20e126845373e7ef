#include "core/jobs/data/manifest.h"

#include <nlohmann/json.hpp>

namespace kc {
namespace embedded {
std::string_view datasets();
}

namespace {

PublishedSet readPublishedSet(const nlohmann::json& entry)
{
    PublishedSet set{
        {entry.at("name"), entry.at("description"), entry.at("credit"), entry.at("licence"), entry.at("url")}};
    for (const nlohmann::json& source : entry.at("sources")) {
        for (const nlohmann::json& file : source.at("files")) {
            set.files.push_back(
                {source.at("repository"), source.at("commit"), file.at("path"), {file.at("bytes"), file.at("sha256")}});
            set.bytes += set.files.back().fingerprint.bytes;
        }
    }
    return set;
}

} // namespace

const std::vector<PublishedSet>& publishedSets()
{
    static const std::vector<PublishedSet> sets = [] {
        std::vector<PublishedSet> result;
        for (const nlohmann::json& entry : nlohmann::json::parse(embedded::datasets())) {
            result.push_back(readPublishedSet(entry));
        }
        return result;
    }();
    return sets;
}

} // namespace kc
