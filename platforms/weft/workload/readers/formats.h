#pragma once

#include <cstdint>
#include <functional>

#include "weft/input/input_error.h"
#include "weft/workload/readers/readers.h"

/// The readers that read_workload chooses between.
namespace weft::readers {

using TextReader = Reading (*)(const TextFile&, const Options&);

/// The reader for a file's format. Throws InputError, naming what the file is, if there is none.
TextReader reader_for(const TextFile& file);

Reading read_matrix(const TextFile& file, const Options& options);
Reading read_flow_file(const TextFile& file, const Options& options);
Reading read_distribution(const TextFile& file, const Options& options);
Reading read_goal(const TextFile& file, const Options& options);
Reading read_simai(const TextFile& file, const Options& options);
Reading read_msccl(const TextFile& file, const Options& options);

/// The files <prefix>.<rank>.et by rank, or the one such file. Refuses a set with a gap.
std::vector<std::string> rank_files_with_prefix(const std::filesystem::path& prefix,
                                                const Location& named_at);

/// The same from one of the files; nothing if its name has no rank in it.
std::vector<std::string> rank_files_beside(const std::filesystem::path& file,
                                           const Location& named_at);

/// `load` gives a rank's unpacked bytes. One file alone stands for every rank.
Reading read_chakra(const std::vector<std::string>& names,
                    const std::function<std::string(std::uint32_t)>& load, const Options& options);

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

/// Throws InputError if the bytes are damaged, or unpack to more than `largest`.
std::string gunzip(std::string_view bytes, std::uint64_t largest, const Location& where);

}  // namespace weft::readers
