#pragma once

#include "weft/congestion/congestion_control.h"

namespace weft {

/// Modelled on Ultra Ethernet's network-signal congestion control: a window in bytes that follows
/// ECN and delay together, and that quick adapt sets to what got through when congestion is severe.
class Nscc : public CongestionControl {
 public:
  static constexpr unsigned kTraits = feedback::kRoundTrips;
  static constexpr std::string_view kKeys[] = {"nscc."};
  static void derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults);

  /// `with_credits` if RCCC runs beside it, and so deals with the last hop.
  explicit Nscc(const CongestionContext& context, bool with_credits = false);

  CongestionSignals signals() const override {
    return {.marks = CongestionSignals::Marks::Echoed, .credits = with_credits_};
  }
  void on_delivery(Time now, const Delivery& delivery) override;
  void on_trim(Time now, const Loss& loss) override;
  void on_loss(Time now, const Loss& loss) override;
  void on_timeout(Time now, const Loss& loss) override { on_loss(now, loss); }

 private:
  void set_window(double bytes);
  void set_base(Time round_trip);
  void average(Time delay);
  bool adapts_quickly(Time now, bool marked, bool is_severe, std::uint64_t in_flight);
  void increase(double bytes, Time delay);
  void decrease(Time now);
  void apply_increase(Time now);

  const NsccConfig& config_;
  bool with_credits_;
  double mtu_;
  double bytes_per_pico_;
  double scale_;  // the bandwidth-delay product, over that for which the gains were chosen
  Time base_{0};
  double largest_window_ = 0;
  double min_largest_window_ = 0;
  double average_delay_ = 0;  // in picoseconds

  double increase_ = 0;  // times the window, and yet to be applied
  double received_ = 0;
  Time adjusted_at_ = kNever;
  double calm_bytes_ = 0;
  bool is_fast_ = false;
  Time next_cut_{0};

  bool is_armed_ = false;
  Time epoch_end_ = kNever;
  double achieved_ = 0;
  double ignored_ = 0;
  double to_ignore_ = 0;
};

struct NsccWithRccc final : Nscc {
  static constexpr unsigned kTraits = feedback::kRoundTrips | feedback::kCredits;

  explicit NsccWithRccc(const CongestionContext& context) : Nscc(context, true) {}
};

/// It has no window of its own, because the transport keeps the accounts of credit.
struct RcccAlone final : CongestionControl {
  static constexpr unsigned kTraits = feedback::kCredits;

  explicit RcccAlone(const CongestionContext& /*context*/) {}
  CongestionSignals signals() const override { return {.credits = true}; }
};

}  // namespace weft
