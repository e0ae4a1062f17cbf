#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "weft/reduce/engine_config.h"
#include "weft/reduce/segment.h"

/// The traffic at one engine, as text; docs/reference/rtl-tools.md has the format.
namespace weft {

struct RecordedSegment {
  /// For an operand, the edge at which its first beat goes in, with the rest straight after. For a
  /// result, the edge at which its last beat leaves.
  std::int64_t cycle = 0;
  Segment segment;  ///< without data if the run carried none
};

struct Recording {
  EngineConfig engine;
  std::vector<RecordedSegment> operands;  ///< in order for each child
  std::vector<RecordedSegment>
      results;  ///< in order of time; a run that stopped early lacks the last few
};

class RecordingWriter {
 public:
  /// `source` says where the engine is, for whoever opens the file.
  RecordingWriter(std::ostream& out, std::string_view source, const EngineConfig& engine);

  /// In the order in which they cross the engine's socket.
  void add_operand(std::int64_t first_cycle, const Segment& operand);
  void add_result(std::int64_t last_cycle, const Segment& result);

  /// Writes the line 'end'. A reader refuses a file without it as cut off.
  void finish();

 private:
  void add_contents(const Segment& segment);

  std::ostream& out_;
  std::uint64_t segments_ = 0;
};

/// Throws ConfigError, starting with "`name`:line:", for a file that is malformed or cut off, or
/// whose traffic breaks the rules of the engine's socket.
Recording read_recording(std::istream& in, const std::string& name);

}  // namespace weft
