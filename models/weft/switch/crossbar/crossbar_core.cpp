#include "weft/switch/crossbar/crossbar_core.h"

#include <cmath>

namespace weft {

CrossbarCore::CrossbarCore(const sc_core::sc_module_name& name, SwitchParts& chip,
                           const SwitchSite& site, Mmu& mmu)
    : sc_module(name),
      chip_(chip),
      mmu_(mmu),
      rate_{static_cast<std::uint64_t>(
          std::ceil(static_cast<double>(site.fastest_port().bits_per_second) *
                    chip.config.crossbar.speedup))},
      late_(chip.calendar, Phase::Software,
            [this](Transit transit) { enqueue(std::move(transit)); }),
      holding_(site.ports.size()) {
  if (site.is_scheduled) throw ConfigError("a scheduled fabric's switches have a shared buffer");
  chip.config.architecture == SwitchArchitecture::Tiled ? build_tiles(site) : build_crossbar(site);
}

void CrossbarCore::build_crossbar(const SwitchSite& site) {
  const CrossbarConfig& config = chip_.config.crossbar;
  const auto ports = static_cast<std::uint16_t>(site.ports.size());
  crossbars_.emplace_back(
      chip_, site,
      Crossbar::Setup{ports, ports, config.queues == CrossbarConfig::Queues::Voq,
                      config.output_buffer, Phase::Software, site.seed / "crossbar",
                      [this](Transit transit) {
                        const Departure held = leave_input(transit);
                        reach_port(std::move(transit));
                        return held;
                      },
                      [this](std::uint16_t, const Departure& held) { mmu_.free_ingress(held); }});
}

void CrossbarCore::build_tiles(const SwitchSite& site) {
  const CrossbarConfig& config = chip_.config.crossbar;
  const std::size_t ports = site.ports.size();
  radix_ = static_cast<std::uint16_t>(std::min<std::size_t>(config.tile_radix, ports));
  groups_ = static_cast<std::uint16_t>(ceil_div(ports, radix_));
  const auto add = [&](Crossbar::Setup setup) {
    setup.seed = site.seed / "tiles" / crossbars_.size();
    crossbars_.emplace_back(chip_, site, std::move(setup));
  };
  const auto to_subswitch = [this](Transit transit) {
    const Departure held = leave_input(transit);
    const std::uint16_t ingress = transit.ingress;
    const std::uint16_t column = std::exchange(transit.output, transit.egress % radix_);
    subswitch(ingress / radix_, column).push(ingress % radix_, std::move(transit));
    return held;
  };
  const auto to_multiplexer = [this](Transit transit) {
    const Departure held = departure_of(*transit.packet);
    const auto [ingress, egress] = std::pair(transit.ingress, transit.egress);
    transit.output = 0;
    multiplexer(egress).push(ingress / radix_, std::move(transit));
    return held;
  };
  const auto to_port = [this](Transit transit) {
    const Departure held = departure_of(*transit.packet);
    reach_port(std::move(transit));
    return held;
  };

  for (std::size_t ingress = 0; ingress < ports; ++ingress) {
    add({1,
         groups_,
         config.queues == CrossbarConfig::Queues::Voq,
         config.row_buffer,
         Phase::Software,
         {},
         to_subswitch,
         [this](std::uint16_t, const Departure& held) { mmu_.free_ingress(held); }});
  }
  for (std::size_t row = 0; row < groups_; ++row) {
    for (std::uint16_t column = 0; column < groups_; ++column) {
      add({radix_,
           radix_,
           false,
           config.column_buffer,
           Phase::Timeout,
           {},
           to_multiplexer,
           [this, row, column](std::uint16_t input, const Departure& held) {
             bus(row * radix_ + input).credit(column, held);
           }});
    }
  }
  for (std::uint16_t egress = 0; egress < ports; ++egress) {
    add({groups_,
         1,
         false,
         config.output_buffer,
         Phase::Transmit,
         {},
         to_port,
         [this, egress](std::uint16_t row, const Departure& held) {
           subswitch(row, egress / radix_).credit(egress % radix_, held);
         }});
  }
}

void CrossbarCore::receive(std::uint16_t ingress, std::uint16_t egress, PacketPtr packet) {
  holding_[egress].begin(chip_.calendar.now());
  Transit transit{std::move(packet), ingress, egress, egress};
  if (!is_tiled()) return crossbars_.front().push(ingress, std::move(transit));
  transit.output /= radix_;
  bus(ingress).push(0, std::move(transit));
}

Departure CrossbarCore::leave_input(Transit& transit) {
  return mmu_.move_to_crossbar(transit.egress, *transit.packet);
}

// A port that is faster than the crossbar must start late enough not to run out of bytes.
void CrossbarCore::reach_port(Transit transit) {
  const Rate wire = chip_.ports[transit.egress]->rate();
  if (wire <= rate_) return enqueue(std::move(transit));
  const std::uint32_t bytes = transit.packet->wire_bytes;
  late_.add(late_.now() + rate_.time_for(bytes) - wire.time_for(bytes), std::move(transit));
}

void CrossbarCore::enqueue(Transit transit) {
  chip_.tracer.on_crossed(*transit.packet, chip_.calendar.now());
  chip_.ports[transit.egress]->send(std::move(transit.packet));
}

// What starts in the switch, such as a result of SHARP, goes straight to its port.
void CrossbarCore::on_dequeue(std::uint16_t port, const Packet& packet) {
  const Departure held = departure_of(packet);
  if (!Mmu::has_crossed(held)) return;
  is_tiled() ? multiplexer(port).credit(0, held) : crossbars_.front().credit(port, held);
}

PacketQueue CrossbarCore::flush(std::uint16_t port, unsigned lane) {
  PacketQueue packets;
  for (Crossbar& crossbar : crossbars_) {
    crossbar.flush(port, lane, [&](Transit& transit) {
      const Departure held = departure_of(*transit.packet);
      const Departure freed = Mmu::has_crossed(held) ? held : leave_input(transit);
      packets.push(std::move(transit.packet));
      return freed;
    });
  }
  return packets;
}

std::vector<std::uint16_t> CrossbarCore::waiting_for(std::uint16_t port, unsigned lane) const {
  std::vector<std::uint16_t> ports;
  for (const Crossbar& crossbar : crossbars_) {
    crossbar.queues().for_each([&](const Transit& transit) {
      if (transit.egress == port && transit.packet->lane == lane) ports.push_back(transit.ingress);
    });
  }
  return ports;
}

std::uint64_t CrossbarCore::packets_held() const {
  std::uint64_t packets = 0;
  for (const Crossbar& crossbar : crossbars_)
    crossbar.queues().for_each([&packets](const Transit& /*transit*/) { ++packets; });
  return packets;
}

Time CrossbarCore::waited() const {
  Time sum{0};
  for (const Crossbar& crossbar : crossbars_) sum += crossbar.waited();
  return sum;
}

void CrossbarCore::add_policy_counters(OwnCounters& sums) const {
  for (const Crossbar& crossbar : crossbars_)
    allocator_policies().add_counters(chip_.config.crossbar.allocator, &crossbar.allocator(), sums);
}

void CrossbarCore::add_to(SwitchTimes& times, Time finish) const {
  for (const Crossbar& crossbar : crossbars_)
    times.crossbar = std::max(times.crossbar, crossbar.busiest_port());
  for (std::size_t port = 0; port < holding_.size(); ++port) {
    const PortTimes wire = chip_.ports[port]->times(finish);
    SwitchTimes::Starved& starved = times.ports[port];
    starved.crossing = std::max(
        holding_[port].total(finish) - wire.busy - wire.stalled - starved.in_egress_pipe, 0_ps);
  }
}

}  // namespace weft
