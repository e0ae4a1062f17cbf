#include "weft/congestion/tcp.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr double kMinCwnd = 2;
constexpr double kCubicScale = 0.4;
constexpr double kCubicBeta = 0.7;

}  // namespace

void TcpConfig::declare(Parameters& parameters) {
  parameters.count("tcp.initial_window", initial_window, {1, 1U << 22},
                   "Segments that a new connection may send");
  parameters.number("tcp.dctcp_gain", dctcp_gain, {1e-6, 1},
                    "g, the weight of a window's marks in alpha");
}

TcpWindow::TcpWindow(const CongestionContext& context) {
  window_ = context.config.tcp.initial_window;
}

void TcpWindow::on_delivery(Time now, const Delivery& delivery) {
  if (is_recovering()) {
    recovery_left_ -= std::min(recovery_left_, delivery.packets);
    return;
  }
  // A window that the sender does not fill has not been tested, and must not grow.
  const double used = delivery.in_flight + delivery.packets;
  if (window_ < threshold_) {
    if (2 * used > window_) window_ = std::min(window_ + delivery.packets, threshold_);
  } else if (used + 1 > window_) {
    avoid_congestion(now, delivery.packets);
  }
}

void TcpWindow::cut(double factor, std::uint32_t in_flight) {
  if (is_recovering()) return;
  threshold_ = window_ = std::max(window_ * factor, kMinCwnd);
  recovery_left_ = in_flight;
}

void TcpWindow::on_loss(Time /*now*/, const Loss& loss) {
  if (!is_recovering()) cut(react_to_loss(), loss.in_flight);
}

void TcpWindow::on_timeout(Time now, const Loss& /*loss*/) {
  if (window_ >= kMinCwnd) on_loss(now, {});
  recovery_left_ = 0;
  window_ = 1;
}

void Dctcp::on_delivery(Time now, const Delivery& delivery) {
  delivered_ += delivery.packets;
  marked_ += delivery.marks;
  if (delivered_ >= round_) {
    alpha_ += gain_ * (std::min(marked_ / delivered_, 1.0) - alpha_);
    delivered_ = marked_ = 0;
    round_ = std::max(delivery.in_flight, 1U);
  }
  if (delivery.marks > 0 && !is_recovering()) return cut(1 - alpha_ / 2, delivery.in_flight);
  TcpWindow::on_delivery(now, delivery);
}

double Cubic::react_to_loss() {
  plateau_ = window_ < plateau_ ? window_ * (1 + kCubicBeta) / 2 : window_;
  epoch_ = kNever;
  return kCubicBeta;
}

void Cubic::avoid_congestion(Time now, std::uint32_t packets) {
  if (epoch_ == kNever) {
    epoch_ = now;
    reno_window_ = window_;
    plateau_ = std::max(plateau_, window_);
    seconds_to_plateau_ = std::cbrt((plateau_ - window_) / kCubicScale);
  }
  const double seconds = to_ns(now - epoch_ + round_trip_) / 1e9;
  const double cubic = kCubicScale * std::pow(seconds - seconds_to_plateau_, 3) + plateau_;
  const double reno_step = reno_window_ < plateau_ ? 3 * (1 - kCubicBeta) / (1 + kCubicBeta) : 1;
  reno_window_ += reno_step * packets / window_;
  const double target = std::clamp(cubic, window_, 1.5 * window_);
  window_ = std::max(window_ + (target - window_) * packets / window_, reno_window_);
}

}  // namespace weft
