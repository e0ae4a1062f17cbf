#pragma once

#include "weft/scenario/settings.h"
#include "weft/search/metric.h"

namespace weft::search {

/// One --vary: a list of values, or a range of numbers.
class VariedKey {
 public:
  /// `declared` is null for a section. `settings` give the size of a cell. Throws ConfigError.
  VariedKey(const results::Sweep::Axis& written, const Parameter* declared,
            const scenario::Settings& settings);

  const std::string& name() const { return written_.key; }
  const std::optional<Metric>& metric() const { return metric_; }
  bool is_range() const { return step_ > 0; }
  std::size_t size() const { return size_; }

  /// As --set takes it.
  std::string value(std::size_t index) const;

  /// Such as "switch.buffer from 1MiB to 2MiB in steps of 192B".
  std::string description() const;

 private:
  void read_range(std::string_view text, const Parameter& declared,
                  const scenario::Settings& settings);

  results::Sweep::Axis written_;
  std::optional<Metric> metric_;
  std::size_t size_;
  double low_ = 0;
  double high_ = 0;
  double step_ = 0;
  double origin_ = 0;  ///< from which the values between the two ends are whole steps
};

}  // namespace weft::search
