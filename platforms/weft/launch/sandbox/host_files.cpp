#include "weft/launch/sandbox/host_files.h"

#include <fmt/format.h>

#include <fstream>

#include "weft/launch/os/clocks.h"
#include "weft/packet/ip.h"

extern "C" const char weft_verbs_library[];
extern "C" const unsigned long weft_verbs_library_size;

namespace weft::launch {
namespace {

std::string in_groups(std::uint64_t value) {
  return fmt::format("{:04x}:{:04x}:{:04x}:{:04x}", value >> 48, value >> 32 & 0xffff,
                     value >> 16 & 0xffff, value & 0xffff);
}

/// Programs take the time-stamp counter's rate from here.
std::string simulated_cpuinfo() {
  const double megahertz = 1e6 / to_ps(kCounterPeriod);
  std::ifstream real("/proc/cpuinfo");
  std::string text;
  for (std::string line; std::getline(real, line); text += line + "\n") {
    if (line.starts_with("model name"))
      line = fmt::format("model name\t: Weft @ {:.2f}GHz", megahertz / 1000);
    if (line.starts_with("cpu MHz")) line = fmt::format("cpu MHz\t\t: {:.3f}", megahertz);
    if (line.starts_with("bogomips")) line = fmt::format("bogomips\t: {:.2f}", 2 * megahertz);
  }
  return text;
}

void add_port(HostFiles& files, const std::filesystem::path& folder, Nic& nic, std::size_t port,
              std::uint32_t interface) {
  const bool has_macs = is_ethernet(nic.traits().transport.protocol);
  const Address address = nic.address(port);
  const std::uint64_t rate =
      nic.port(port).rate().bits_per_second * (nic.port_count() / nic.nameable_ports());
  files[folder / "state"] = "4: ACTIVE\n";
  files[folder / "phys_state"] = "5: LinkUp\n";
  files[folder / "link_layer"] = has_macs ? "Ethernet\n" : "InfiniBand\n";
  files[folder / "rate"] = fmt::format("{} Gb/sec\n", static_cast<double>(rate) / 1e9);
  files[folder / "lid"] = fmt::format("{:#x}\n", address + 1);
  files[folder / "lid_mask_count"] = files[folder / "sm_sl"] = "0\n";
  files[folder / "sm_lid"] = files[folder / "cap_mask"] = "0x0\n";
  files[folder / "pkeys/0"] = "0xffff\n";
  files[folder / "gids/0"] = fmt::format(
      "{}:{}\n", in_groups(has_macs ? 0 : ip::kGidPrefix),
      in_groups(has_macs ? 0xffff00000000 | ip::address_of(address) : ip::guid_of(address)));
  files[folder / "gid_attrs/types/0"] = has_macs ? "RoCE v2\n" : "IB/RoCE v1\n";
  if (has_macs) files[folder / "gid_attrs/ndevs/0"] = fmt::format("eth{}\n", interface);
}

void add_nics(HostFiles& files, const cycle::Host& host, const scenario::HostSettings& settings) {
  files["/sys/class/infiniband_verbs/abi_version"] = "6\n";
  files["/sys/class/misc/rdma_cm/abi_version"] = "4\n";
  for (std::uint32_t index = 0, interfaces = 0; index < host.cards().size(); ++index) {
    Nic& nic = *host.cards()[index].nic;
    const std::filesystem::path folder = fmt::format("/sys/class/infiniband/weft{}", index);
    files[fmt::format("/dev/infiniband/uverbs{}", index)];
    files[fmt::format("/sys/class/infiniband_verbs/uverbs{}/ibdev", index)] =
        fmt::format("weft{}\n", index);
    files[folder / "node_type"] = "1: CA\n";
    files[folder / "node_guid"] = files[folder / "sys_image_guid"] =
        in_groups(ip::guid_of(nic.address(0))) + "\n";
    files[folder / "fw_ver"] = "1\n";
    files[folder / "board_id"] = files[folder / "hca_type"] = files[folder / "node_desc"] =
        "Weft\n";
    files[folder / "device/vendor"] = files[folder / "device/device"] = "0x0000\n";
    files[folder / "device/numa_node"] = "-1\n";
    if (settings.has_pcie()) {
      files[folder / "device/current_link_width"] = fmt::format("{}\n", settings.pcie.lanes);
      files[folder / "device/current_link_speed"] =
          fmt::format("{}.0 GT/s PCIe\n", 1U << settings.pcie.generation);
    }
    for (std::size_t port = 0; port < nic.nameable_ports(); ++port)
      add_port(files, folder / "ports" / std::to_string(port + 1), nic, port, interfaces++);
  }
}

}  // namespace

std::string guest_name(std::uint32_t host) { return "host" + std::to_string(host); }

HostFiles files_of(cycle::Platform& platform, std::uint32_t host, std::uint32_t hosts) {
  static const std::string cpuinfo = simulated_cpuinfo();
  HostFiles files;
  files[kVerbsLibrary] = {weft_verbs_library, weft_verbs_library_size};
  files["/proc/cpuinfo"] = cpuinfo;
  // These two would tell the machine's own time.
  files["/proc/uptime"];
  files["/proc/stat"] =
      fmt::format("cpu  0 0 0 0 0 0 0 0 0 0\nbtime {}\n", WEFT_EPOCH_SECONDS - WEFT_UPTIME_SECONDS);
  // By this, libraries tell whether they can reach a peer through memory.
  files["/proc/sys/kernel/random/boot_id"] =
      fmt::format("{:08x}-0000-4000-8000-000000000000\n", host + 1);
  std::string& names = files["/etc/hosts"] = "127.0.0.1 localhost\n";
  for (std::uint32_t other = 0; other < hosts; ++other) {
    const std::uint32_t ip =
        ip::address_of(platform.run.address_of({topology::NodeKind::Host, other, 0}));
    names += fmt::format("{}.{}.{}.{} {}\n", ip >> 24, ip >> 16 & 0xff, ip >> 8 & 0xff, ip & 0xff,
                         guest_name(other));
  }
  add_nics(files, *platform.hosts[host], platform.run.scenario.settings.host);
  return files;
}

}  // namespace weft::launch
