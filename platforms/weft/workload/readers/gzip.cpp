#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <functional>
#include <memory>

#include "weft/core/quantity.h"
#include "weft/workload/readers/formats.h"

namespace weft::readers {
namespace {

void for_each_block(std::string_view bytes, const Location& where,
                    const std::function<void(std::string_view)>& visit) {
  constexpr int kGzipOnly = MAX_WBITS + 16;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipOnly) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::array<char, 65536> block;
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw InputError(where, "the compressed file is cut off");
    if (status != Z_OK && status != Z_STREAM_END)
      throw InputError(where, "the compressed file is damaged");
    visit({block.data(), block.size() - stream.avail_out});
    if (status == Z_OK) continue;
    if (!is_gzip(bytes.substr(bytes.size() - stream.avail_in))) return;
    inflateReset(&stream);  // files that were joined end to end
  }
}

}  // namespace

// The first pass only measures, so that a file past the limit takes no memory.
std::string gunzip(std::string_view bytes, std::uint64_t largest, const Location& where) {
  std::uint64_t size = 0;
  for_each_block(bytes, where, [&](std::string_view block) {
    size += block.size();
    if (size > largest)
      throw InputError(where, "it unpacks to more than the limit of " + readable_size(largest));
  });
  std::string unpacked;
  unpacked.reserve(size);
  for_each_block(bytes, where, [&](std::string_view block) { unpacked += block; });
  return unpacked;
}

}  // namespace weft::readers
