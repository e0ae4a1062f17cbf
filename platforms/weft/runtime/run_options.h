#pragma once

#include <chrono>
#include <functional>

#include "weft/link/protocol.h"
#include "weft/mpi/team.h"
#include "weft/plan/scenario.h"
#include "weft/results/results.h"

namespace weft {
class StreamWaves;
class Waves;
}  // namespace weft

namespace weft::cycle {
struct Recorder;
class Platform;
}  // namespace weft::cycle

namespace weft::runtime {

struct Progress {
  Time simulated{0};
  std::uint64_t delivered_bytes = 0;
  std::uint64_t expected_bytes = 0;
};

/// Watches the cable at one port. The arguments after `outgoing` are a LinkTap's.
struct Tap {
  topology::End port;
  std::function<void(bool outgoing, const Frame&, LinkPhase, Time first_byte, Time now)> on_frame;

  /// In place of on_frame: the frames at the pins of the RTL that the port sends through.
  std::function<void(std::span<const std::uint8_t>, Time first_beat)> on_rtl_input, on_rtl_output;
};

struct RunOptions {
  /// The processes that share the run. Only the root has probes and gets results.
  mpi::Team* team = &mpi::Team::alone();

  bool gather_counters = false;
  bool records = false;        ///< fills Results::recording
  bool records_spans = false;  ///< and its spans too

  Waves* waves = nullptr;               ///< gets every engine that is in RTL
  StreamWaves* stream_waves = nullptr;  ///< gets every block on a link
  cycle::Recorder* recorder = nullptr;
  const Tap* tap = nullptr;

  /// Drives the kernel for as long as programs run on the hosts.
  std::function<void(cycle::Platform&)> run_programs;

  /// The words that started this run, from which a failed check says how to repeat it.
  std::vector<std::string> command;

  /// Called about this often, in wall-clock time, while the simulation runs.
  std::function<void(const Progress&)> on_progress;
  std::chrono::milliseconds progress_interval{1000};
};

/// Fills in what the run has cost so far.
void measure_processes(mpi::Team& team, results::Results& results);

}  // namespace weft::runtime
