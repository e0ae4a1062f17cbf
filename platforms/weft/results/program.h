#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "weft/core/units.h"

namespace weft::results {

/// The steps of a send request, from its post until a program can know of it.
enum class Stage : std::uint8_t {
  Post,
  Doorbell,
  WqeFetch,
  Scheduling,
  PayloadFetch,
  Wire,
  Placement,
  Ack,
  Cqe,
  Poll
};
inline constexpr std::string_view kStageNames[] = {
    "post", "doorbell",  "wqe_fetch", "scheduling", "payload_fetch",
    "wire", "placement", "ack",       "cqe",        "poll"};
inline constexpr std::string_view kStageTitles[] = {
    "post", "doorbell",  "WQE fetch", "scheduling", "payload fetch",
    "wire", "placement", "ACK",       "CQE",        "poll"};

struct StageTimes : std::array<Time, std::size(kStageNames)> {
  Time& of(Stage stage) { return (*this)[static_cast<std::size_t>(stage)]; }
  Time of(Stage stage) const { return (*this)[static_cast<std::size_t>(stage)]; }
};

/// Weft's own account of some send requests that succeeded.
struct Requests {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  Time sending{0};                    ///< with any of them between its doorbell and its end
  std::optional<Time> between_posts;  ///< the median
};

/// A rank's requests of one operation and size.
struct Messages {
  std::string operation;
  std::uint32_t size = 0;
  Requests requests;
  StageTimes stages{};  ///< means
  std::vector<std::string> advice;
};

struct RequestTimeline {
  std::string operation;
  std::uint32_t size = 0;
  Time posted{0};
  StageTimes stages{};
};

/// One rank of weft launch. Times are simulated.
struct Program {
  std::string command;
  std::optional<int> exit_status;  ///< as a shell gives it; absent if Weft ended it
  std::optional<Time> start, first_post, end;
  Requests requests;
  std::uint64_t errors = 0;
  std::vector<Messages> messages;         ///< the most frequent first
  std::vector<RequestTimeline> timeline;  ///< a run of requests from the middle of its life
};

}  // namespace weft::results
