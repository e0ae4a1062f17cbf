#include "weft/cosim/wave_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/cosim/verilated_block.h"

namespace weft {
namespace {

using Path = std::filesystem::path;

[[noreturn]] void cannot_write(const Path& path, std::string_view cause) {
  throw ConfigError(fmt::format("cannot write {}: {}", printable(path.string()), cause));
}

struct Fst {
  static const MakeTraced& maker(const RtlDesign& design) { return design.make_traced; }

  /// Verilator's FST writer reports no errors. Its file is a chain of blocks, each a type and a
  /// length, of which the hierarchy is written after all the samples.
  static bool is_whole(const Path& path) {
    constexpr std::array<unsigned char, 3> kHierarchies{4, 6, 7};  // by how they are compressed
    std::error_code unknown;
    std::uint64_t left = std::filesystem::file_size(path, unknown);
    std::ifstream file(path, std::ios::binary);
    bool has_hierarchy = false;
    std::array<unsigned char, 9> head{};
    while (!unknown && file.read(reinterpret_cast<char*>(head.data()), head.size())) {
      const std::uint64_t length = boost::endian::load_big_u64(&head[1]);  // with itself
      if (length < sizeof length || length >= left) return false;
      left -= 1 + length;
      has_hierarchy |= std::ranges::find(kHierarchies, head[0]) != kHierarchies.end();
      file.seekg(static_cast<std::streamoff>(length - sizeof length), std::ios::cur);
    }
    return has_hierarchy && left == 0;
  }

  VerilatedFstC writer;
};

struct Vcd {
  /// Verilator's own file would abort the program when a write fails.
  struct Stream final : VerilatedVcdFile {
    bool open(const std::string& name) override {
      file.open(name, std::ios::binary);
      return true;
    }
    void close() override { file.close(); }
    ssize_t write(const char* bytes, ssize_t size) override {
      file.write(bytes, size);
      return size;
    }

    std::ofstream file;
  };

  static const MakeTraced& maker(const RtlDesign& design) { return design.make_traced_as_vcd; }
  bool is_whole(const Path& /*path*/) const { return stream.file.good(); }

  Stream stream;
  VerilatedVcdC writer{&stream};
};

template <class Format>
class FileOf final : public WaveFile {
 public:
  explicit FileOf(Path path) : path_(std::move(path)) { context_.traceEverOn(true); }

  std::unique_ptr<TracedPins> add(const RtlDesign& design, std::uint32_t children,
                                  std::string name) override {
    return Format::maker(design)(children, {context_, blocks_, std::move(name)});
  }

  // Newer Verilators heed only the first block's call, and take the blocks that exist by then.
  void open() override {
    for (const TraceScope::Attach& attach : blocks_) attach(&format_.writer);
    format_.writer.set_time_unit("1ps");  // whatever `timescale the RTL has
    format_.writer.set_time_resolution("1ps");
    format_.writer.open(path_.c_str());
  }

  void sample(Time time) override { format_.writer.dump(static_cast<std::uint64_t>(time.count())); }

  void close() override {
    format_.writer.close();
    if (!format_.is_whole(path_)) cannot_write(path_, "the file is incomplete; is the disk full?");
  }

 private:
  Path path_;
  SingleThreadedContext context_;
  std::vector<TraceScope::Attach> blocks_;
  Format format_;
};

}  // namespace

std::unique_ptr<WaveFile> WaveFile::create(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".fst" && extension != ".vcd")
    throw ConfigError(fmt::format("{} must end in .fst or .vcd", quote(path.string())));
  if (!std::ofstream(path)) cannot_write(path, std::strerror(errno));
  if (extension == ".fst") return std::make_unique<FileOf<Fst>>(path);
  return std::make_unique<FileOf<Vcd>>(path);
}

}  // namespace weft
