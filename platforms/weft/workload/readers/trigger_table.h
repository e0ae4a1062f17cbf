#pragma once

#include <map>

#include "weft/input/text_file.h"
#include "weft/workload/workload.h"

namespace weft::readers {

/// The triggers of a connection matrix, which may be used before they are defined.
class TriggerTable {
 public:
  /// The trigger's index in the workload.
  std::uint32_t use(const LineReader& line, std::string_view id);

  /// Reads "trigger id N TYPE [count C]".
  void define(const LineReader& line, const std::vector<std::string_view>& words);
  std::size_t defined() const { return defined_; }

  /// Sets the count of signals that each gated flow waits for, and may return a warning.
  std::optional<std::string> resolve(const TextFile& file, workload::Workload& work) const;

 private:
  struct Trigger {
    std::uint64_t id = 0;
    std::size_t first_line = 0;
    bool is_defined = false;
    bool one_flow_a_signal = false;
    std::uint32_t signals = 1;
  };

  std::map<std::uint64_t, std::uint32_t> index_of_id_;
  std::vector<Trigger> triggers_;
  std::size_t defined_ = 0;
};

}  // namespace weft::readers
