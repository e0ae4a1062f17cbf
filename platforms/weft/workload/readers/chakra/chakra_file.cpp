#include "weft/workload/readers/chakra/chakra_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <protozero/pbf_reader.hpp>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

using protozero::pbf_reader;
using protozero::tag_and_type;
using Wire = protozero::pbf_wire_type;

constexpr std::uint32_t kLastNodeField = 10;

constexpr std::uint32_t varint(std::uint32_t field) { return tag_and_type(field, Wire::varint); }
constexpr std::uint32_t nested(std::uint32_t field) {
  return tag_and_type(field, Wire::length_delimited);
}

pbf_reader fields_of(std::string_view bytes) { return {bytes.data(), bytes.size()}; }

std::string_view text_of(pbf_reader& field) {
  const protozero::data_view view = field.get_view();
  return {view.data(), view.size()};
}

std::string_view take_record(std::string_view& rest) {
  const char* start = rest.data();
  const std::uint64_t length = protozero::decode_varint(&start, rest.data() + rest.size());
  rest.remove_prefix(start - rest.data());
  if (length > rest.size()) throw protozero::end_of_buffer_exception();
  const std::string_view record = rest.substr(0, length);
  rest.remove_prefix(length);
  return record;
}

bool is_header(std::string_view record) {
  for (pbf_reader field = fields_of(record); field.next(); field.skip()) {
    if (field.tag_and_type() != nested(1) && field.tag_and_type() != nested(2)) return false;
  }
  return true;
}

/// Numbers come packed, or one to a field.
template <class Visit>
void for_each_number(pbf_reader& field, Visit visit) {
  if (field.wire_type() == Wire::varint) return visit(field.get_uint64());
  if (field.wire_type() != Wire::length_delimited) return field.skip();
  for (const std::uint64_t value : field.get_packed_uint64()) visit(value);
}

std::int64_t whole(double value) {
  return value >= 0 && value < 0x1p63 ? static_cast<std::int64_t>(value) : -1;
}

struct Attribute {
  std::string_view name;
  std::optional<std::int64_t> number;
  std::string_view text;
  bool lists_false = false;
};

Attribute parse_attribute(pbf_reader field) {
  Attribute attribute;
  while (field.next()) {
    const std::uint32_t tag = field.tag();
    if (field.tag_and_type() == nested(1)) {
      attribute.name = text_of(field);
    } else if (field.tag_and_type() == nested(29)) {
      attribute.text = text_of(field);
    } else if (field.tag_and_type() == nested(28)) {
      for (pbf_reader list = field.get_message(); list.next(1);)
        for_each_number(list, [&](std::uint64_t flag) { attribute.lists_false |= flag == 0; });
    } else if (field.wire_type() == Wire::varint) {
      attribute.number = tag == 15 || tag == 17 ? field.get_sint64() : field.get_int64();
    } else if (field.wire_type() == Wire::fixed64) {
      attribute.number = tag == 3 ? whole(field.get_double()) : field.get_sfixed64();
    } else if (field.wire_type() == Wire::fixed32 && tag == 19) {
      attribute.number = field.get_fixed32();
    } else if (field.wire_type() == Wire::fixed32) {
      attribute.number = tag == 5 ? whole(field.get_float()) : field.get_sfixed32();
    } else {
      field.skip();
    }
  }
  return attribute;
}

void apply(const Attribute& attribute, ChakraNode& node) {
  const auto& [name, number, text, lists_false] = attribute;
  if (name == "comm_type") node.kind = number;
  if (name == "comm_size") node.bytes = number;
  if (name == "comm_src") node.source = number;
  if (name == "comm_dst") node.destination = number;
  if (name == "comm_tag") node.tag = number.value_or(0);
  if (name == "num_ops") node.operations = number.value_or(0);
  if (name == "is_cpu_op") node.is_on_host = number.value_or(0) != 0;
  if (name == "stream" || name == "tid") {
    // It only matters which nodes have the same value, so a name serves as well as a number.
    (name == "tid" ? node.thread : node.stream) =
        number.value_or(static_cast<std::int64_t>(std::hash<std::string_view>()(text)));
  }
  if (name == "rf_id") node.is_profiled = true;
  if (name == "involved_dim") node.omits_dimension = lists_false;
  if (name == "pg_name" || (name == "comm_group" && node.group.empty()))
    node.group = number ? std::to_string(*number) : std::string(text);
}

class Parser {
 public:
  Parser(const std::string& name, std::string_view bytes) : name_(name), bytes_(bytes) {}

  std::vector<ChakraNode> parse() {
    std::vector<ChakraNode> nodes;
    try {
      survey();
      record_ = 1;
      for (std::string_view rest = bytes_; !rest.empty(); ++record_) {
        const std::string_view record = take_record(rest);
        if (record_ > 1 || !is_header(record)) nodes.push_back(parse_node(fields_of(record)));
      }
    } catch (const protozero::end_of_buffer_exception&) {
      fail("the record is incomplete; is the Chakra trace cut off?");
    } catch (const protozero::exception&) {
      fail("the record is not a protobuf message, so this is not a sound Chakra trace");
    }
    return nodes;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(record_in(name_, record_), cause);
  }

  /// Checks the framing, the count and the schema before anything is kept.
  void survey() {
    std::string_view old_schema;
    for (std::string_view rest = bytes_; !rest.empty(); ++record_) {
      if (record_ > kMaxSteps) fail(over_limit(kMaxSteps, "record"));
      for (pbf_reader field = fields_of(take_record(rest)); field.next(); field.skip()) {
        if (field.tag() <= kLastNodeField || !old_schema.empty()) continue;
        old_schema =
            field.tag_and_type() == nested(11) ? "schema of mid-2023" : "flat schema (.eg)";
      }
    }
    if (old_schema.empty()) return;
    throw InputError({name_},
                     "this Chakra trace of {} has the old {}, whose types and units differ; write "
                     "it again with schema 0.0.4 or later",
                     count_of(record_ - 1, "record"), old_schema);
  }

  void read_dependencies(pbf_reader& field, std::vector<std::uint64_t>& ids) {
    for_each_number(field, [&](std::uint64_t id) {
      if (++dependencies_ > kMaxDependencies)
        fail(over_limit(kMaxDependencies, "dependency", "dependencies"));
      ids.push_back(id);
    });
  }

  ChakraNode parse_node(pbf_reader field) {
    ChakraNode node{.record = record_};
    while (field.next()) {
      const std::uint32_t key = field.tag_and_type();
      if (key == varint(1)) {
        node.id = field.get_uint64();
      } else if (key == nested(2)) {
        node.name = text_of(field);
      } else if (key == varint(3)) {
        const std::uint64_t type = field.get_uint64();
        if (type > 7) fail(fmt::format("the node type {} is unknown", type));
        node.type = static_cast<ChakraNode::Type>(type);
      } else if (field.tag() == 4 || field.tag() == 5) {
        read_dependencies(field, field.tag() == 4 ? node.control : node.data);
      } else if (key == varint(6)) {
        node.start = field.get_uint64();
      } else if (key == varint(7)) {
        node.microseconds = field.get_uint64();
      } else if (key == nested(8) || key == nested(9)) {
        pbf_reader values = field.get_message();
        if (!values.next(1, Wire::length_delimited)) continue;
        (key == nested(8) ? node.input_values : node.output_values) = text_of(values);
      } else if (key == nested(10)) {
        apply(parse_attribute(field.get_message()), node);
      } else {
        field.skip();
      }
    }
    return node;
  }

  const std::string& name_;
  std::string_view bytes_;
  std::uint32_t record_ = 1;
  std::uint64_t dependencies_ = 0;
};

}  // namespace

std::string ChakraNode::describe() const {
  return name.empty() ? fmt::format("node {}", id) : fmt::format("node {} ({})", id, quote(name));
}

const ChakraNode* find_node(const std::vector<ChakraNode>& nodes, std::uint64_t id) {
  const auto node = std::ranges::lower_bound(nodes, id, {}, &ChakraNode::id);
  return node == nodes.end() || node->id != id ? nullptr : &*node;
}

Location record_in(const std::string& file, std::uint32_t record) {
  return {fmt::format("{}, record {}", file, record)};
}

bool is_binary(std::string_view bytes) {
  bytes = bytes.substr(0, 4096);
  return std::ranges::any_of(bytes, [](unsigned char byte) {
    return byte < '\t' || (byte > '\r' && byte < ' ' && byte != '\x1a' && byte != '\x1b');
  });
}

bool is_chakra(std::string_view name, std::string_view bytes) {
  if (!is_binary(bytes)) return false;
  try {
    std::string_view record = take_record(bytes);
    if (record.empty()) record = take_record(bytes);  // a header may be empty
    for (pbf_reader field = fields_of(record); field.next();) field.skip();
    return !record.empty();
  } catch (const protozero::exception&) {
    return name.ends_with(".et") || name.ends_with(".et.gz");
  }
}

std::vector<ChakraNode> parse_chakra(const std::string& name, std::string_view bytes) {
  std::vector<ChakraNode> nodes = Parser(name, bytes).parse();
  std::ranges::stable_sort(nodes, {}, &ChakraNode::id);
  const auto twin = std::ranges::adjacent_find(nodes, {}, &ChakraNode::id);
  if (twin != nodes.end()) {
    throw InputError(record_in(name, twin[1].record), "node {} is also in record {}", twin->id,
                     twin->record);
  }
  return nodes;
}

}  // namespace weft::readers
