#pragma once

#include "weft/axis/stream_pins.h"
#include "weft/cosim/wave_file.h"

namespace weft {

/// One waveform file for any number of blocks on one clock. Each block has its turn at an edge, but
/// a sample needs them all at the same half cycle, so their clocks rise here, when the edge is
/// over.
class StreamWaves {
 public:
  /// Throws as WaveFile::create does.
  explicit StreamWaves(const std::filesystem::path& path) : file_(WaveFile::create(path)) {}

  /// Only before the first edge. The block lasts as long as this does.
  StreamPins& add(const LinkDesign& design, const std::vector<Strap>& straps, std::string name,
                  Time period);

  /// Comes before a block settles for an edge, in place of raising its clock afterwards. Calls for
  /// all blocks must be in order of time.
  void join_edge(StreamPins& block, Time edge);

  /// Finishes the file. Throws ConfigError if that fails.
  void close();

 private:
  void finish_edge();

  std::unique_ptr<WaveFile> file_;
  std::vector<std::unique_ptr<StreamPins>> blocks_;
  std::vector<StreamPins*> clocked_;  // at the edge
  Time period_{0};
  Time edge_{0};
  bool is_open_ = false;
};

}  // namespace weft
