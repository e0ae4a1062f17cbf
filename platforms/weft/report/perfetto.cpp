#include "weft/report/perfetto.h"

#include <protozero/pbf_writer.hpp>

#include "weft/core/text.h"

namespace weft::report {
namespace {

using protozero::pbf_writer;
using Tag = protozero::pbf_tag_type;

// The numbers of fields in Perfetto's protos/perfetto/trace, by message.
namespace trace {
constexpr Tag kPacket = 1;
}
namespace packet {
constexpr Tag kTimestamp = 8, kSequence = 10, kTrackEvent = 11, kTrackDescriptor = 60;
}
namespace descriptor {
constexpr Tag kUuid = 1, kName = 2, kParent = 5, kCounter = 8, kChildOrdering = 11, kRank = 12;
constexpr int kExplicitOrder = 3;
}  // namespace descriptor
namespace counter {
constexpr Tag kUnitName = 6;
}
namespace event {
constexpr Tag kAnnotation = 4, kType = 9, kTrack = 11, kName = 23, kDoubleValue = 44;
enum Type { SliceBegin = 1, SliceEnd = 2, Instant = 3, Counter = 4 };
}  // namespace event
namespace annotation {
constexpr Tag kUint = 3, kString = 6, kName = 10;
}

template <class Fill>
void add_event(std::string& bytes, PerfettoWriter::Track track, Time at, event::Type type,
               const Fill& fill) {
  pbf_writer file(bytes);
  pbf_writer outer(file, trace::kPacket);
  outer.add_uint64(packet::kTimestamp, static_cast<std::uint64_t>((at + 500_ps) / 1_ns));
  outer.add_uint32(packet::kSequence, 1);
  pbf_writer inner(outer, packet::kTrackEvent);
  inner.add_enum(event::kType, type);
  inner.add_uint64(event::kTrack, track);
  fill(inner);
}

void add_name(pbf_writer& message, std::string_view name, PerfettoWriter::Details details) {
  message.add_string(event::kName, printable(name));
  for (const PerfettoWriter::Detail& detail : details) {
    pbf_writer inner(message, event::kAnnotation);
    inner.add_string(annotation::kName, detail.name.data(), detail.name.size());
    if (const auto* number = std::get_if<std::uint64_t>(&detail.value)) {
      inner.add_uint64(annotation::kUint, *number);
    } else {
      inner.add_string(annotation::kString, printable(std::get<std::string_view>(detail.value)));
    }
  }
}

}  // namespace

PerfettoWriter::Track PerfettoWriter::add_track(Track parent, std::string_view name,
                                                std::string_view unit) {
  pbf_writer file(bytes_);
  pbf_writer outer(file, trace::kPacket);
  outer.add_uint32(packet::kSequence, 1);
  pbf_writer inner(outer, packet::kTrackDescriptor);
  inner.add_uint64(descriptor::kUuid, ++tracks_);
  if (parent != kTop) inner.add_uint64(descriptor::kParent, parent);
  inner.add_string(descriptor::kName, printable(name));
  inner.add_int32(descriptor::kRank, static_cast<std::int32_t>(tracks_));
  if (unit.empty()) {
    inner.add_enum(descriptor::kChildOrdering, descriptor::kExplicitOrder);
  } else {
    pbf_writer(inner, descriptor::kCounter)
        .add_string(counter::kUnitName, unit.data(), unit.size());
  }
  return tracks_;
}

void PerfettoWriter::slice(Track track, Time start, Time finish, std::string_view name,
                           Details details) {
  add_event(bytes_, track, start, event::SliceBegin,
            [&](pbf_writer& message) { add_name(message, name, details); });
  add_event(bytes_, track, finish, event::SliceEnd, [](pbf_writer& /*message*/) {});
}

void PerfettoWriter::instant(Track track, Time at, std::string_view name, Details details) {
  add_event(bytes_, track, at, event::Instant,
            [&](pbf_writer& message) { add_name(message, name, details); });
}

void PerfettoWriter::count(Track counter, Time at, double value) {
  add_event(bytes_, counter, at, event::Counter,
            [&](pbf_writer& message) { message.add_double(event::kDoubleValue, value); });
}

}  // namespace weft::report
