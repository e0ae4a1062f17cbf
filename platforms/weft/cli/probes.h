#pragma once

#include <fstream>
#include <optional>

#include "weft/axis/stream_waves.h"
#include "weft/cli/commands.h"
#include "weft/cosim/waves.h"
#include "weft/cycle/engines.h"
#include "weft/report/capture.h"
#include "weft/report/whole_file.h"

namespace weft::cli {

/// The files of --waves, --record, --pcap and --trace. Its functions throw InputError.
class Probes {
 public:
  /// Opens the files, so that a bad path is found before the run.
  Probes(const ProbeOptions& options, const plan::Scenario& scenario);

  Waves* waves() { return waves_.get(); }
  StreamWaves* stream_waves() { return stream_waves_.get(); }
  cycle::Recorder* recorder() { return recorder_.get(); }
  const runtime::Tap* tap() const { return capture_ ? &tap_ : nullptr; }
  bool traces() const { return trace_.has_value(); }

  void write_trace(const plan::Scenario& scenario, const results::Results& results) const;
  void close();

 private:
  void open_waves(const std::string& path, const plan::Scenario& scenario);
  void open_capture(const ProbeOptions& options, const plan::Scenario& scenario);
  void check_recording() const;

  std::string recording_path_;
  std::ofstream recording_;
  std::unique_ptr<cycle::Recorder> recorder_;
  std::unique_ptr<Waves> waves_;
  std::unique_ptr<StreamWaves> stream_waves_;
  std::unique_ptr<report::Capture> capture_;
  runtime::Tap tap_;
  std::optional<report::WholeFile> trace_;
};

}  // namespace weft::cli
