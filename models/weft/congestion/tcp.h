#pragma once

#include "weft/congestion/congestion_control.h"

namespace weft {

/// What TCP's schemes share: slow start, one cut for each window of data, and the restart after a
/// timeout.
class TcpWindow : public CongestionControl {
 public:
  void on_delivery(Time now, const Delivery& delivery) override;
  void on_loss(Time now, const Loss& loss) override;
  void on_timeout(Time now, const Loss& loss) override;

 protected:
  explicit TcpWindow(const CongestionContext& context);

  /// Has no effect until what was in flight at the last cut has been delivered.
  void cut(double factor, std::uint32_t in_flight);
  bool is_recovering() const { return recovery_left_ > 0; }

  virtual void avoid_congestion(Time now, std::uint32_t packets) = 0;

  /// The factor by which a loss shrinks the window, which has yet to shrink.
  virtual double react_to_loss() = 0;

 private:
  double threshold_ = std::numeric_limits<double>::infinity();
  std::uint32_t recovery_left_ = 0;
};

/// RFC 8257: a cut in proportion to the share of packets marked.
class Dctcp final : public TcpWindow {
 public:
  static constexpr unsigned kTraits = feedback::kEchoes;
  static constexpr std::string_view kKeys[] = {"tcp.dctcp_gain"};

  explicit Dctcp(const CongestionContext& context)
      : TcpWindow(context), gain_(context.config.tcp.dctcp_gain), round_(window_) {}

  CongestionSignals signals() const override { return {CongestionSignals::Marks::Echoed}; }
  void on_delivery(Time now, const Delivery& delivery) override;

 private:
  void avoid_congestion(Time /*now*/, std::uint32_t packets) override {
    window_ += packets / window_;
  }
  double react_to_loss() override { return 0.5; }

  double gain_;
  double alpha_ = 1;
  double round_;  // packets that this round of observation lasts
  double delivered_ = 0;
  double marked_ = 0;
};

/// RFC 9438, with fast convergence and the Reno-friendly region.
class Cubic final : public TcpWindow {
 public:
  static constexpr unsigned kTraits = feedback::kEchoes;

  explicit Cubic(const CongestionContext& context)
      : TcpWindow(context), round_trip_(context.round_trip) {}

  CongestionSignals signals() const override { return {}; }

 private:
  void avoid_congestion(Time now, std::uint32_t packets) override;
  double react_to_loss() override;

  Time round_trip_;
  Time epoch_ = kNever;
  double plateau_ = 0;
  double seconds_to_plateau_ = 0;
  double reno_window_ = 0;
};

}  // namespace weft
