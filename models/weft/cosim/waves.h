#pragma once

#include <deque>
#include <filesystem>

#include "weft/core/units.h"
#include "weft/cosim/wave_file.h"

namespace weft {

/// One waveform file for any number of engines on one clock.
///
/// An engine runs a whole cycle in its turn, and skips its idle blocks, but a waveform needs all
/// engines at the same half cycle. So each has a twin here, which gets the same beats a little
/// later. A twin's clock runs at the edges at which its engine's did.
class Waves {
 public:
  class Twin {
   public:
    /// Before the first edge of any twin.
    void share() { pins_->share(); }

    /// Calls for all twins must come in order of time.
    void drive(Time edge, std::uint32_t child, const Beat& beat);
    void clock_edge(Time edge);

   private:
    friend class Waves;

    Waves* waves_ = nullptr;
    std::unique_ptr<TracedPins> pins_;
    bool clocked_ = false;  // at the pending edge
  };

  /// Throws as WaveFile::create does.
  explicit Waves(const std::filesystem::path& path) : file_(WaveFile::create(path)) {}

  /// Only before the first edge.
  Twin& add(const RtlDesign& design, std::uint32_t children, std::string name, Time period);

  /// Finishes the file. Throws ConfigError if that fails.
  void close();

 private:
  void advance_to(Time edge);
  void play_pending_edge();
  void settle();
  void sample(Time time);

  std::unique_ptr<WaveFile> file_;
  std::deque<Twin> twins_;
  Time period_{0};
  Time pending_edge_ = Time::min();
  Time last_sample_ = Time::min();
};

}  // namespace weft
