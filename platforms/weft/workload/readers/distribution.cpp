#include <fmt/format.h>

#include <cmath>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/formats.h"

namespace weft::readers {
namespace {

constexpr std::uint32_t kMaxPoints = 1U << 20;
constexpr std::uint32_t kNs2PacketBytes = 1460;

bool may_group_thousands(std::string_view number) {
  return number.size() > 4 && number[number.size() - 4] == '.' &&
         number.find_first_of("eE") == std::string_view::npos;
}

class DistributionReader {
 public:
  DistributionReader(const TextFile& file, const Options& options)
      : file_(file), line_(file), options_(options) {}

  Reading read() {
    while (line_.next()) {
      const std::vector<std::string> columns = columns_of(line_);
      if (!columns.empty()) read_line(columns);
    }
    if (sizes_.points.empty()) line_.fail("the distribution has no points");
    scale_probabilities();
    check_stated_mean();
    scale_sizes();
    result_.summary =
        fmt::format("{}, from {} to {}, with a mean of {}", count_of(sizes_.points.size(), "point"),
                    readable_count(std::llround(sizes_.points.front().bytes)),
                    count_of(std::llround(sizes_.points.back().bytes), "byte"),
                    readable_count(std::llround(sizes_.mean())));
    result_.content = std::move(sizes_);
    return std::move(result_);
  }

 private:
  void read_line(const std::vector<std::string>& columns) {
    const bool is_first = sizes_.points.empty();
    // A size such as 10K is a point that cannot be read, and not a heading.
    const bool is_point = to_number(columns[0]) || (columns[0].find_first_of("0123456789") == 0 &&
                                                    to_number(columns.back()));
    if (is_first && !is_point) return skip_heading();
    const std::string_view text = line_.before_comment();
    const bool has_cells = text.find_first_of(",;") != std::string_view::npos;
    if (is_first && !stated_mean_ && columns.size() == 1 && !has_cells) {
      stated_mean_ = read_number(columns[0], "the mean", line_.where());
      mean_line_ = line_.number();
      return;
    }
    if (is_first) width_ = columns.size() == 3 ? 3 : 2;
    if (columns.size() != width_) {
      line_.fail("expected a size{} and a cumulative probability; found {}",
                 width_ == 3 ? ", a 1" : "", quote(line_.line()));
    }
    if (width_ == 3 && to_number(columns[1]) != 1.0)
      line_.fail("the middle one of three columns must be 1, not {}", quote(columns[1]));
    if (text.find(';') != std::string_view::npos && may_group_thousands(columns[0]))
      line_.fail("the size in {} may have a mark between thousands; write it without", quote(text));
    std::string_view share = columns.back();
    if (share.ends_with('%')) share.remove_suffix(1);
    add({read_number(columns[0], "size", line_.where()),
         read_number(share, "probability", line_.where())});
  }

  void skip_heading() {
    if (std::exchange(has_heading_, true)) return;
    result_.notes.push_back(fmt::format("skipped the heading {}", quote(line_.line())));
  }

  void add(workload::SizeDistribution::Point point) {
    if (sizes_.points.size() == kMaxPoints) line_.fail(over_limit(kMaxPoints, "point"));
    if (!sizes_.points.empty()) {
      const auto [bytes, probability] = sizes_.points.back();
      if (point.bytes < bytes) line_.fail("the size falls from {} to {}", bytes, point.bytes);
      if (point.probability < probability) {
        line_.fail("the probability falls from {} to {}, so it is not cumulative", probability,
                   point.probability);
      }
    }
    sizes_.points.push_back(point);
    last_line_ = line_.number();
  }

  void scale_probabilities() {
    const double last = sizes_.points.back().probability;
    if (std::abs(last - 1) > 1e-5 && std::abs(last - 100) > 1e-3) {
      throw InputError(file_.at(last_line_),
                       "the last probability is {}, and neither 1 nor 100; is the file cut off?",
                       last);
    }
    for (auto& point : sizes_.points) point.probability /= last;
  }

  void check_stated_mean() {
    if (!stated_mean_ || std::abs(*stated_mean_ / sizes_.mean() - 1) <= 0.05) return;
    result_.warnings.push_back(message_at(
        file_.at(mean_line_), "the stated mean is {}, but the points give {:.6g}, which is used",
        *stated_mean_, sizes_.mean()));
  }

  void scale_sizes() {
    result_.uses.packet_bytes = width_ == 3 || stated_mean_;
    std::uint32_t unit = 1;
    if (width_ == 3 || (stated_mean_ && options_.packet_bytes)) {
      unit = options_.packet_bytes.value_or(kNs2PacketBytes);
      result_.notes.push_back(
          fmt::format("sizes count packets of {} (workload.packet_size)", count_of(unit, "byte")));
    } else if (stated_mean_) {
      result_.notes.emplace_back(
          "sizes count bytes; set workload.packet_size if they count packets, as in Homa's DCTCP "
          "file");
    }
    for (auto& point : sizes_.points) point.bytes *= unit;
    if (sizes_.points.back().bytes > static_cast<double>(workload::kLargestTransfer)) {
      throw InputError(file_.at(last_line_), "the largest size is over the limit of " +
                                                 readable_size(workload::kLargestTransfer));
    }
  }

  const TextFile& file_;
  LineReader line_;
  const Options& options_;
  workload::SizeDistribution sizes_;
  std::size_t width_ = 0;
  std::optional<double> stated_mean_;
  std::size_t mean_line_ = 0;
  std::size_t last_line_ = 0;
  bool has_heading_ = false;
  Reading result_{.format = "flow-size distribution"};
};

}  // namespace

Reading read_distribution(const TextFile& file, const Options& options) {
  return DistributionReader(file, options).read();
}

}  // namespace weft::readers
