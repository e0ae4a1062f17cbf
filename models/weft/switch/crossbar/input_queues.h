#pragma once

#include "weft/core/fifo.h"
#include "weft/link/link_config.h"
#include "weft/packet/packet.h"
#include "weft/switch/crossbar/allocator.h"

namespace weft {

/// A packet on its way from one port of a switch to another.
struct Transit {
  PacketPtr packet;
  std::uint16_t ingress = 0;
  std::uint16_t egress = 0;
  std::uint16_t output = 0;  ///< of the crossbar at which it waits
  Time since{0};
};

/// The queues before a crossbar. On each lane, an input has one FIFO, or one VOQ for each output.
/// Only the head of a queue can ask for its output.
class InputQueues {
 public:
  InputQueues(std::uint16_t inputs, std::uint16_t outputs, bool has_voqs)
      : inputs_(inputs), has_voqs_(has_voqs), lanes_asking_(outputs) {}

  LaneMask lanes_asking_for(std::uint16_t output) const { return lanes_asking_[output]; }
  const PortSet& inputs_asking_for(std::uint16_t output, unsigned lane) const {
    return lanes_[lane].heads[output];
  }

  void push(std::uint16_t input, Transit transit) {
    const unsigned lane = transit.packet->lane;
    if (lane >= lanes_.size() || lanes_[lane].queues.empty()) open(lane);
    Fifo<Transit>& queue = queue_of(input, transit.output, lane);
    if (queue.empty()) ask(input, transit.output, lane);
    queue.push(std::move(transit));
  }

  Transit pop(std::uint16_t input, std::uint16_t output, unsigned lane) {
    Fifo<Transit>& queue = queue_of(input, output, lane);
    Transit transit = queue.pop();
    PortSet& heads = lanes_[lane].heads[output].reset(input);
    if (heads.none()) lanes_asking_[output] &= static_cast<LaneMask>(~lane_bit(lane));
    if (!queue.empty()) ask(input, queue.front().output, lane);
    return transit;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Lane& lane : lanes_) {
      for (const Fifo<Transit>& queue : lane.queues) {
        for (std::size_t index = 0; index < queue.size(); ++index) visit(queue[index]);
      }
    }
  }

  /// Takes out what waits for a port of the switch, and gives each with its input to `take`.
  template <class Take>
  void flush(std::uint16_t egress, unsigned lane, Take take) {
    for (std::size_t index = 0; lane < lanes_.size() && index < lanes_[lane].queues.size();
         ++index) {
      const Fifo<Transit>& queue = lanes_[lane].queues[index];
      const auto input = static_cast<std::uint16_t>(index % inputs_);
      for (std::size_t left = queue.size(); left > 0; --left) {
        Transit transit = pop(input, queue.front().output, lane);
        transit.egress == egress ? take(input, std::move(transit))
                                 : push(input, std::move(transit));
      }
    }
  }

 private:
  struct Lane {
    std::vector<Fifo<Transit>> queues;
    std::vector<PortSet> heads;  // by output
  };

  // Most lanes are never used, and VOQs are many.
  void open(unsigned lane) {
    lanes_.resize(std::max<std::size_t>(lanes_.size(), lane + 1));
    lanes_[lane].queues.resize(inputs_ * (has_voqs_ ? lanes_asking_.size() : 1));
    lanes_[lane].heads.assign(lanes_asking_.size(), PortSet(inputs_));
  }
  Fifo<Transit>& queue_of(std::size_t input, std::size_t output, unsigned lane) {
    return lanes_[lane].queues[(has_voqs_ ? output * inputs_ : 0) + input];
  }
  void ask(std::uint16_t input, std::uint16_t output, unsigned lane) {
    lanes_[lane].heads[output].set(input);
    lanes_asking_[output] |= lane_bit(lane);
  }

  std::size_t inputs_;
  bool has_voqs_;
  std::vector<LaneMask> lanes_asking_;  // by output
  std::vector<Lane> lanes_;
};

}  // namespace weft
