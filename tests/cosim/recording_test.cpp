#include <gmock/gmock.h>

#include <sstream>

#include "reduce/engine_bench.h"
#include "weft/cosim/recorded_engine.h"
#include "weft/reduce/model_engine.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

const std::string kText =
    "weft-recording 1\n# here\nengine children 2 width 8 depth 3 slots 4 hertz 1000000000\n"
    "operand 1 1 0 uint8 sum 2 01f0\n"
    "operand 6 0 0 uint8 sum 2 01f0\n"
    "result 16 0 uint8 sum 2 02e0\n"  // 6 + 2 + 2 x 3 + 2
    "end 3\n";

Recording read(const std::string& text) {
  std::istringstream in(text);
  return read_recording(in, "file");
}

TEST(Recording, HoldsWhatCrossedTheSocket) {
  const EngineConfig config{kGigahertz, 8, 3, 4, 2};
  std::ostringstream out;
  RecordingWriter writer(out, "here", config);
  EngineBench bench(
      "bench",
      [&](auto&&... common) {
        return std::make_unique<RecordedEngine>(common..., make_engine<ModelEngine>, writer);
      },
      config);
  const std::array<std::uint8_t, 2> bytes{0x01, 0xf0};
  bench.offer_at(0_ns, {0, 1, {DataType::Uint8}, 2, payload_of(bytes)});
  bench.offer_at(5_ns, {0, 0, {DataType::Uint8}, 2, payload_of(bytes)});
  sc_core::sc_start();
  writer.finish();
  EXPECT_EQ(out.str(), kText);
  EXPECT_THAT(bench.result_picos, ElementsAre(16'000));
}

TEST(Recording, ReadsBack) {
  const Recording recording = read(kText);
  EXPECT_EQ(recording.engine.depth, 3);
  ASSERT_EQ(recording.operands.size(), 2);
  EXPECT_EQ(recording.operands[0].segment.child, 1);
  EXPECT_EQ(recording.operands[1].cycle, 6);
  EXPECT_EQ(recording.results.at(0).segment.data.bytes()[1], 0xe0);
}

TEST(Recording, HoldsTreesAndErrors) {
  const std::string text =
      "weft-recording 1\n# here\nengine children 1 width 8 depth 3 slots 4 hertz 1000 trees 2\n"
      "operand 1 0 0 uint8 sum 9 - tree 1 flip 1 1 7 71\n"
      "operand 3 0 0 uint8 sum 2 - error\n"
      "result 9 0 uint8 sum 9 - tree 1 error\n"
      "end 3\n";
  const Recording recording = read(text);
  EXPECT_EQ(recording.operands.at(0).segment.bit_errors, (BitErrors{2, {7, 71}, 1}));
  std::ostringstream out;
  RecordingWriter writer(out, "here", recording.engine);
  for (const auto& [cycle, operand] : recording.operands) writer.add_operand(cycle, operand);
  writer.add_result(9, recording.results.at(0).segment);
  writer.finish();
  EXPECT_EQ(out.str(), text);
}

TEST(Recording, IsRefusedWhereverItIsCutOff) {
  for (std::size_t size = 0; size + 1 < kText.size(); ++size) {
    EXPECT_THROW(read(kText.substr(0, size)), ConfigError) << size;
  }
}

TEST(Recording, NamesTheLineAndTheCause) {
  const std::array<const char*, 3> edits[] = {
      {"weft-", "left-", "file:1: this is not a recording"},
      {"recording 1", "recording 2", "file:1: this release reads version 1, not 2"},
      {"width 8", "width 9", "file:3: a reduction engine's width"},
      {"operand 1 1", "operand 1 2", "file:4: the operand names no child"},
      {"operand 6", "operand -6", "file:5: '-6' is not a valid cycle"},
      {"uint8", "uint9", "file:4: unknown type 'uint9'"},
      {"01f0", "01g0", "file:4: 'g0' is not a hexadecimal byte"},
      {"01f0", "01", "file:4: 2 hexadecimal digits"},
      {"01f0", "01f0 tree 1", "file:4: the engine has no tree 1"},
      {"01f0", "01f0 flip 0 0 72", "file:4: the operand has bit errors that are not"},
      {"01f0", "01f0 flip 0 0 1 2", "file:6: the result differs in form"},
      {"operand 6", "# operand 6", "file:6: the result is out of order"},
      {"02e0", "-", "file:6: the result differs in form"},
      {"end 3", "end 4", "file:7: 4 segments were written, but 3 are here"},
      {"end 3\n", "", "file:6: the recording is cut off"}};
  for (const auto& edit : edits) {
    std::string text = kText;
    text.replace(text.find(edit[0]), std::string_view(edit[0]).size(), edit[1]);
    EXPECT_THAT([&] { read(text); },
                testing::ThrowsMessage<ConfigError>(testing::HasSubstr(edit[2])));
  }
}

}  // namespace
}  // namespace weft::test
