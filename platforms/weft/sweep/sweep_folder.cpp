#include "weft/sweep/sweep_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <functional>
#include <span>
#include <thread>

#include "weft/core/quantity.h"
#include "weft/core/random.h"
#include "weft/core/text.h"
#include "weft/input/text_file.h"
#include "weft/results/sweep.h"

namespace weft::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPoints = "points";
constexpr const char* kRecord = "point.json";
constexpr const char* kResults = "results.json";
constexpr const char* kEarlier = ".earlier";
constexpr std::array kPointFiles = {kResults, kRecord};
constexpr std::array kTables = {"sweep.json", "search.json", "summary.csv", "sweep.csv",
                                "report.html"};

/// Moves only the named files, so that a user's own stay where they are.
void move_files(std::span<const char* const> names, const fs::path& from, const fs::path& to) {
  for (const char* name : names) {
    std::error_code error;
    if (!fs::is_regular_file(from / name, error)) continue;
    const report::OutputFolder made(to);
    fs::rename(from / name, to / name, error);
    if (error) throw InputError({(from / name).string()}, "cannot move it: " + error.message());
  }
}

launch::File open_folder(const fs::path& path) {
  return launch::File(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// Locks and visits the folder of each point that no process is running.
void for_each_idle_point(const fs::path& points,
                         const std::function<void(const fs::path&)>& visit) {
  std::error_code ignored;
  for (const auto& point : fs::directory_iterator(points, ignored)) {
    const launch::File claim = open_folder(point.path());
    if (flock(claim.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) visit(point.path());
  }
}

/// The text of point.json. Its second line is the record in hexadecimal, and the check covers that,
/// the results and the identity.
std::string sealed(const std::string& identity, std::string_view record, std::string_view results) {
  const std::hash<std::string_view> digest;
  return fmt::format("{{\"format\": {}, \"check\": \"{:016x}\", \"record\":\n\"{}\"\n}}\n",
                     results::kSweepFormat,
                     (Seed{digest(record)} / digest(results) / identity).value, record);
}

}  // namespace

SweepFolder::SweepFolder(const fs::path& path, bool is_helper)
    : path_(path), folder_(path), lock_(open_folder(path)), is_helper_(is_helper) {
  if (is_helper) return;
  // A sweep that was killed a moment ago may still hold the lock, so this retries. On a file system
  // without locks, the sweep runs unlocked.
  constexpr int kTries = 25;
  for (int tries = 1; flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    if (tries == kTries)
      throw InputError({"--out " + path.string()}, "another sweep is running there");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  const report::OutputFolder points(path_ / kPoints);
  set_aside_earlier();
  remove_litter();
}

void SweepFolder::set_aside_earlier() const {
  move_files(kTables, path_, path_ / kEarlier);
  for_each_idle_point(path_ / kPoints, [&](const fs::path& point) {
    move_files(kPointFiles, point, path_ / kEarlier / kPoints / point.filename());
  });
}

std::vector<std::string> SweepFolder::finish() const {
  const fs::path earlier = path_ / kEarlier;
  std::error_code ignored;
  for (const char* name : kTables) fs::remove(earlier / name, ignored);
  const auto left = std::distance(fs::directory_iterator(earlier / kPoints, ignored), {});
  rmdir((earlier / kPoints).c_str());  // only if it is empty
  rmdir(earlier.c_str());
  if (left == 0) return {};
  return {fmt::format(
      "{} holds {} of earlier sweeps that this one does not have; remove it to free the space",
      printable(earlier.string()), count_of(left, "point"))};
}

launch::File SweepFolder::claim(const std::string& identity) const {
  const fs::path point = path_ / kPoints / identity;
  const report::OutputFolder made(point);
  launch::File lock = open_folder(point);
  while (flock(lock.get(), LOCK_EX) != 0 && errno == EINTR) continue;
  return lock;
}

std::optional<std::string> SweepFolder::find(const std::string& identity) const {
  const fs::path earlier = path_ / kEarlier / kPoints / identity;
  move_files(kPointFiles, earlier, path_ / kPoints / identity);
  rmdir(earlier.c_str());
  const auto read = [&](const char* name) {
    return read_bytes(path_ / kPoints / identity / name, {}, 16_GiB);
  };
  try {
    const std::string stored = read(kRecord);
    const std::size_t start = stored.find("\n\"") + 2;
    const std::string record =
        stored.substr(std::min(start, stored.size()), stored.find('"', start) - start);
    if (stored == sealed(identity, record, read(kResults))) return boost::algorithm::unhex(record);
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void SweepFolder::store(const std::string& identity, const std::string& record,
                        const std::string& results) const {
  const report::OutputFolder point(path_ / kPoints / identity);
  point.write(kResults, results);
  point.write(kRecord, sealed(identity, boost::algorithm::hex(record), results));
}

std::string SweepFolder::results_file(const std::string& identity) {
  return fs::path(kPoints) / identity / kResults;
}

void SweepFolder::remove_litter() const {
  if (is_helper_) return;
  report::OutputFolder::remove_partial_files(path_);
  for_each_idle_point(path_ / kPoints, [](const fs::path& point) {
    report::OutputFolder::remove_partial_files(point);
    rmdir(point.c_str());  // only if it is empty
  });
}

}  // namespace weft::sweep
