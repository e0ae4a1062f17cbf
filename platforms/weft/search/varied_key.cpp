#include "weft/search/varied_key.h"

#include <fmt/format.h>

#include <cmath>

#include "weft/core/error.h"
#include "weft/core/text.h"

namespace weft::search {
namespace {

constexpr std::string_view kDots = "..";
constexpr double kMaxSteps = 1e12;
constexpr double kRounding = 1e-9;  // of a step, as when 0.1 is added three times

/// A switch allots its memory in cells. Other keys get a round step that gives 100 values or more.
double default_step(const Parameter& key, double span, const scenario::Settings& settings) {
  if (key.unit == "count") return 1;
  if (key.unit == "size" && !key.key.ends_with(".cell")) {
    if (key.key.starts_with("spine.")) return settings.spines.cell;
    if (key.key.starts_with("switch.") || key.key.starts_with("pfc."))
      return settings.switches.cell;
  }
  const double base = key.unit == "size" ? 2 : 10;
  const double step = std::pow(base, std::floor(std::log(span / 100) / std::log(base) + kRounding));
  return key.unit == "number" ? step : std::max(step, 1.0);
}

}  // namespace

VariedKey::VariedKey(const results::Sweep::Axis& written, const Parameter* declared,
                     const scenario::Settings& settings)
    : written_(written), size_(written.values.size()) {
  if (declared == nullptr) return;
  metric_ = key_metric(*declared);
  if (!metric_ && declared->unit != "name" && declared->unit != "flag") return;
  for (const std::string& text : written.values) {
    if (text.find(kDots) == std::string::npos) {
      declared->read(text);
    } else if (!metric_) {
      throw ConfigError("its values are not numbers, so list them with commas: " + declared->range);
    } else if (written.values.size() > 1) {
      throw ConfigError("expected one range, or a list of single values");
    } else {
      read_range(text, *declared, settings);
    }
  }
}

void VariedKey::read_range(std::string_view text, const Parameter& declared,
                           const scenario::Settings& settings) {
  const Metric& metric = metric_.value();
  const auto read_end = [&](std::string_view end) {
    if (trim(end).empty() || end.starts_with('.') || end.find(kDots) != end.npos)
      throw ConfigError("expected LOW..HIGH or LOW..HIGH:STEP");
    declared.read(end);
    return metric.parse(end);
  };
  const std::size_t dots = text.find(kDots);
  const std::string_view rest = text.substr(dots + kDots.size());
  const std::size_t colon = rest.find(':');
  low_ = read_end(text.substr(0, dots));
  high_ = read_end(rest.substr(0, colon));
  if (high_ <= low_) throw ConfigError("the range must rise");
  if (high_ > 0x1p53) throw ConfigError("the range ends above the limit of 2^53");
  if (colon == rest.npos) {
    step_ = default_step(declared, high_ - low_, settings);
    origin_ = std::floor(low_ / step_ + kRounding) * step_;
  } else {
    step_ = metric.parse(rest.substr(colon + 1));
    origin_ = low_;
  }
  if (step_ == 0) throw ConfigError("the step must be more than 0");
  const double steps = std::max(1.0, std::ceil((high_ - origin_) / step_ - kRounding));
  if (steps > kMaxSteps) throw ConfigError("the range has more than the limit of 10^12 steps");
  size_ = static_cast<std::size_t>(steps) + 1;
}

std::string VariedKey::value(std::size_t index) const {
  if (!is_range()) return written_.values[index];
  const double inner = origin_ + static_cast<double>(index) * step_;
  if (index == 0 || index + 1 == size_) return metric_.value().format(index == 0 ? low_ : high_);
  // Whole cells are only now and then whole KiB, and a column of mixed units is hard to read.
  const bool is_in_bytes = metric_.value().page_unit == "size" && std::fmod(step_, 1024) != 0;
  return is_in_bytes ? fmt::format("{:.0f}B", inner) : metric_.value().format(inner);
}

std::string VariedKey::description() const {
  if (!is_range())
    return printable(fmt::format("{} in {}", name(), fmt::join(written_.values, ", ")));
  return fmt::format("{} from {} to {} in steps of {}", name(), value(0), value(size_ - 1),
                     metric_.value().format(step_));
}

}  // namespace weft::search
