#include "weft/cosim/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <istream>
#include <ostream>

#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/reduce/slot_ledger.h"

namespace weft {
namespace {

constexpr std::string_view kMagic = "weft-recording";
constexpr std::uint32_t kVersion = 1;
constexpr std::string_view kNoData = "-";

/// The words of one line, taken in turn. Throws ConfigError.
class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(trim(line)) {}

  bool empty() const { return rest_.empty(); }

  std::string_view word(std::string_view what) {
    if (empty()) throw ConfigError(fmt::format("the line ends before its {}", what));
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
    rest_ = trim(rest_.substr(word.size()));
    return word;
  }

  void expect(std::string_view keyword) {
    if (const std::string_view found = word(keyword); found != keyword)
      throw ConfigError(fmt::format("expected '{}', not {}", keyword, quote(found)));
  }

  /// Takes the next word if it is this one.
  bool accept(std::string_view keyword) {
    const bool found = rest_.substr(0, rest_.find_first_of(" \t")) == keyword;
    if (found) word(keyword);
    return found;
  }

  template <class Number>
  Number number(std::string_view what) {
    const std::string_view text = word(what);
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end() || text.starts_with('-'))
      throw ConfigError(fmt::format("{} is not a valid {}", quote(text), what));
    return value;
  }

  template <class Number>
  void labelled(std::string_view label, Number& value) {
    expect(label);
    value = number<Number>(label);
  }

  template <class Enum>
  Enum one_among(std::span<const std::string_view> names, std::string_view what) {
    const std::string_view name = word(what);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) throw ConfigError(fmt::format("unknown {} {}", what, quote(name)));
    return static_cast<Enum>(found - names.begin());
  }

 private:
  std::string_view rest_;
};

Payload parse_data(std::string_view digits, std::uint32_t bytes) {
  if (digits == kNoData) return {};
  if (bytes > kSlotBytes || digits.size() != 2 * std::size_t{bytes}) {
    throw ConfigError(fmt::format("{} hexadecimal digits do not make a segment of {} bytes",
                                  digits.size(), bytes));
  }
  Payload data = Payload::allocate(bytes);
  const char* pair = digits.data();
  for (std::uint8_t& byte : data.fill()) {
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2)
      throw ConfigError(fmt::format("{} is not a hexadecimal byte", quote({pair, 2})));
    pair += 2;
  }
  return data;
}

class Reader {
 public:
  bool ended() const { return ended_; }
  Recording take() { return std::move(recording_); }

  void read(Fields& fields) {
    if (!began_) return read_version(fields);
    if (ledgers_.empty()) return read_engine(fields);
    if (ended_) throw ConfigError("there is more after the line 'end'");
    const std::string_view kind = fields.word("kind");
    if (kind == "operand") return read_operand(fields);
    if (kind == "result") return read_result(fields);
    if (kind == "end") return read_end(fields);
    throw ConfigError(fmt::format("expected operand, result or end, not {}", quote(kind)));
  }

 private:
  void read_version(Fields& fields) {
    if (fields.word("kind") != kMagic) throw ConfigError("this is not a recording of Weft's");
    if (const auto version = fields.number<std::uint32_t>("version"); version != kVersion)
      throw ConfigError(fmt::format("this release reads version {}, not {}", kVersion, version));
    began_ = true;
  }

  void read_engine(Fields& fields) {
    EngineConfig& engine = recording_.engine;
    fields.expect("engine");
    fields.labelled("children", engine.children);
    fields.labelled("width", engine.width);
    fields.labelled("depth", engine.depth);
    fields.labelled("slots", engine.slots);
    fields.labelled("hertz", engine.clock.hertz);
    if (fields.accept("trees")) engine.trees = fields.number<std::uint32_t>("count of trees");
    engine.validate();
    ledgers_ = ledgers_for(engine);
  }

  /// Gives the ledger of the segment's tree.
  SlotLedger& read_contents(Fields& fields, Segment& segment) {
    segment.sequence = fields.number<std::uint64_t>("segment number");
    segment.reduction.type = fields.one_among<DataType>(kDataTypeNames, "type");
    segment.reduction.op = fields.one_among<ReduceOp>(kReduceOpNames, "operation");
    segment.bytes = fields.number<std::uint32_t>("length");
    segment.data = parse_data(fields.word("data"), segment.bytes);
    if (fields.accept("tree")) segment.tree = fields.number<std::uint32_t>("tree");
    if (segment.tree >= ledgers_.size())
      throw ConfigError(fmt::format("the engine has no tree {}", segment.tree));
    segment.error = fields.accept("error");
    return ledgers_[segment.tree];
  }

  static void read_bit_errors(Fields& fields, Segment& operand) {
    auto& [count, bits, word] = operand.bit_errors;
    operand.damaged_beat = fields.number<std::uint32_t>("beat");
    word = fields.number<std::uint16_t>("word");
    do {
      bits[count] = fields.number<std::uint8_t>("bit");
    } while (++count < bits.size() && !fields.empty());
  }

  void read_operand(Fields& fields) {
    auto& [cycle, operand] = recording_.operands.emplace_back();
    cycle = fields.number<std::int64_t>("cycle");
    operand.child = fields.number<std::uint32_t>("child");
    SlotLedger& ledger = read_contents(fields, operand);
    if (fields.accept("flip")) read_bit_errors(fields, operand);
    if (const std::string cause = ledger.violation_of(operand); !cause.empty())
      throw ConfigError("the operand " + cause);
    ledger.record(operand);
  }

  void read_result(Fields& fields) {
    auto& [cycle, result] = recording_.results.emplace_back();
    cycle = fields.number<std::int64_t>("cycle");
    SlotLedger& ledger = read_contents(fields, result);
    if (ledger.in_use() == 0 || result.sequence != ledger.oldest() ||
        ledger[result.sequence].operands < recording_.engine.children) {
      throw ConfigError("the result is out of order, or comes before one of its operands");
    }
    const SlotLedger::Slot& slot = ledger[result.sequence];
    if (result.reduction != slot.reduction || result.bytes != slot.bytes ||
        bool(result.data) != slot.has_data || result.error != slot.is_lost) {
      throw ConfigError("the result differs in form from its operands");
    }
    ledger.retire(result);
  }

  void read_end(Fields& fields) {
    const auto written = fields.number<std::uint64_t>("count");
    const std::uint64_t found = recording_.operands.size() + recording_.results.size();
    if (written != found)
      throw ConfigError(fmt::format("{} segments were written, but {} are here", written, found));
    ended_ = true;
  }

  Recording recording_;
  std::vector<SlotLedger> ledgers_;
  bool began_ = false;
  bool ended_ = false;
};

}  // namespace

RecordingWriter::RecordingWriter(std::ostream& out, std::string_view source,
                                 const EngineConfig& engine)
    : out_(out) {
  out_ << fmt::format("{} {}\n# {}\nengine children {} width {} depth {} slots {} hertz {}{}\n",
                      kMagic, kVersion, printable(source), engine.children, engine.width,
                      engine.depth, engine.slots, engine.clock.hertz,
                      engine.trees > 1 ? fmt::format(" trees {}", engine.trees) : "");
}

void RecordingWriter::add_operand(std::int64_t first_cycle, const Segment& operand) {
  out_ << fmt::format("operand {} {} ", first_cycle, operand.child);
  add_contents(operand);
}

void RecordingWriter::add_result(std::int64_t last_cycle, const Segment& result) {
  out_ << fmt::format("result {} ", last_cycle);
  add_contents(result);
}

void RecordingWriter::add_contents(const Segment& segment) {
  const std::string data = segment.data ? fmt::format("{:02x}", fmt::join(segment.data.bytes(), ""))
                                        : std::string(kNoData);
  out_ << fmt::format("{} {} {} {} {}", segment.sequence, name_of(segment.reduction.type),
                      name_of(segment.reduction.op), segment.bytes, data);
  if (segment.tree > 0) out_ << " tree " << segment.tree;
  if (segment.error) out_ << " error";
  if (const auto& [count, bits, word] = segment.bit_errors; count > 0) {
    out_ << fmt::format(" flip {} {} {}", segment.damaged_beat, word,
                        fmt::join(std::span(bits).first(count), " "));
  }
  out_ << '\n';
  ++segments_;
}

void RecordingWriter::finish() { out_ << fmt::format("end {}\n", segments_) << std::flush; }

Recording read_recording(std::istream& in, const std::string& name) {
  Reader reader;
  std::size_t number = 0;
  const auto refusal = [&](std::string_view cause) {
    return ConfigError(fmt::format("{}:{}: {}", printable(name), number, cause));
  };
  for (std::string line; std::getline(in, line);) {
    ++number;
    Fields fields(std::string_view(line).substr(0, line.find('#')));
    if (fields.empty()) continue;
    try {
      reader.read(fields);
      if (!fields.empty()) throw ConfigError("unexpected " + quote(fields.word("end")));
    } catch (const ConfigError& error) {
      const bool cut_off = in.eof() && number > 1;
      throw refusal(std::string(cut_off ? "the recording is cut off: " : "") + error.what());
    }
  }
  if (number == 0) throw refusal("the file is empty, or cannot be read");
  if (!reader.ended()) throw refusal("the recording is cut off: it has no line 'end'");
  return reader.take();
}

}  // namespace weft
