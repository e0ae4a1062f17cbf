#pragma once

#include <optional>
#include <set>
#include <string>

#include "weft/workload/readers/nccl/nccl_log.h"

/// The words of one row of an nccl-tests table, amid what launchers and NCCL print around it.
namespace weft::readers {

using Words = std::vector<std::string>;

/// What a table's heading says of its rows.
struct NcclColumns {
  std::optional<bool> has_root;  ///< unknown without a heading
  double unit_ns = 1e3;
  bool is_cpu_time = false;
};

/// In lower case, and without a terminal's colours.
Words words_of_log(std::string_view line);

/// Whether a row could hold this word.
bool is_field(const std::string& word);

/// A rank or a device. Throws InputError.
std::uint32_t read_index(const std::string& word, std::string_view what, const Location& where);

/// Nothing unless the word is a whole number from 1 to 2^30.
std::optional<std::uint32_t> positive_count(std::string_view word);

/// How many words a launcher has put before a row, if one starts on this line.
std::optional<std::size_t> start_of_row(const Words& words);

/// Whether the words after such a prefix carry on a row that a message broke.
bool continues_row(const Words& words, std::size_t prefix);

/// Nothing if the row has no whole result so far. Its size and its time may be 0. Throws
/// InputError.
std::optional<NcclMeasurement> read_row(const Words& row, const NcclColumns& columns,
                                        const Location& where);

/// What NCCL itself prints under NCCL_DEBUG.
struct NcclMessage {
  std::string host;  ///< empty if it is not one of those listed
  Words text;
};

/// Takes a message off the end of a line. It may begin in the middle of a word.
std::optional<NcclMessage> take_message(Words& words,
                                        const std::set<std::string, std::less<>>& hosts);

/// Notes what the message says of NVLink domains, if anything.
void note_domains(const NcclMessage& message, NcclRoster& roster);

/// The same for NCCL's variables and its transport.
void note_settings(const NcclMessage& message, NcclSettings& settings);

}  // namespace weft::readers
