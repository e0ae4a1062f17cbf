#pragma once

#include <optional>
#include <string>

#include "weft/packet/encoding.h"
#include "weft/packet/frame_layout.h"

namespace weft {

/// How packets stand on one direction of a link.
struct WireFormat {
  Protocol protocol = Protocol::Roce;
  MacAddresses hop;
  bool has_fcs = false;      ///< only on Ethernet
  bool fixes_lanes = false;  ///< as credits do, which were spent on a packet's lane
};

/// A packet with its bytes, which reads back what something on the link has made of them. The
/// bytes alone would not do, because a packet also holds what real chips keep in their contexts.
class WireFrame {
 public:
  struct Defect {
    std::size_t offset = 0;  ///< of the first byte that is to blame
    std::string cause;
  };

  struct Reading {
    PacketPtr packet;               ///< with the changes; after a defect, as it was sent
    std::optional<Defect> damage;   ///< for which a receiver would drop the frame
    std::optional<Defect> refusal;  ///< the frame is sound, but a packet cannot hold the change
    bool is_changed = false;
  };

  WireFrame(const WireFormat& format, PacketPtr packet);

  const Packet& packet() const { return *packet_; }
  const Bytes& bytes() const { return bytes_; }

  /// Such as "write, PSN 7, 4,154 bytes".
  std::string describe() const;

  /// How unlike this frame another is. It is 0 for the same frame, whatever its marks.
  std::size_t distance(ByteView other) const;

  /// Checks the lengths, checksums and CRCs, and takes over the ECN field or the FECN, the
  /// priority, the UDP source port and the payload.
  Reading read(ByteView given) const;

 private:
  std::optional<std::string> find_damage(ByteView given) const;
  std::size_t first_to_blame(ByteView given) const;
  void take_changes(Packet& packet, ByteView given) const;
  std::optional<Defect> find_other_change(const Packet& changed, ByteView given) const;
  std::string describe_change(std::size_t offset, ByteView given) const;

  WireFormat format_;
  PacketPtr packet_;
  Bytes bytes_;
  FrameLayout layout_;
};

}  // namespace weft
