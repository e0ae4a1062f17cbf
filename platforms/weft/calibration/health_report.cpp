#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "weft/calibration/health.h"

namespace weft::calibration {
namespace {

/// Of two faults that fit, the second is mentioned unless its misfit is this many times the
/// first's.
constexpr double kAboutAsWell = 1.5;

std::string on_the_times(const Comparison& healthy) {
  return fmt::format(
      "The log takes {:.2f} times the simulated time at the median size, and {:.2f} at the largest "
      "sizes.",
      healthy.at_median, healthy.at_largest);
}

std::string on_the_fault(const Diagnosis& diagnosis, const Comparison& healthy) {
  const Hypothesis& best = diagnosis.hypotheses.front();
  const Comparison& fit = best.comparison.value();
  const bool is_closer_in_detail =
      fit.misfit_in_detail * healthy.misfit < fit.misfit * healthy.misfit_in_detail;
  const auto measure = is_closer_in_detail ? &Comparison::misfit_in_detail : &Comparison::misfit;
  const double misfit = fit.*measure;
  std::string text = fmt::format(
      "Faulty: the curve fits {} ({}), which leaves a misfit of {:.1f}% where no fault leaves "
      "{:.1f}%{}. {}",
      best.fault->title, best.form, 100 * misfit, 100 * (healthy.*measure),
      is_closer_in_detail ? ", over the sizes that were not estimated" : "", on_the_times(healthy));
  std::set<const Fault*> named{best.fault};
  for (const Hypothesis& other : diagnosis.hypotheses) {
    if (other.fits && other.comparison.value().*measure <= kAboutAsWell * misfit &&
        named.insert(other.fault).second)
      text += fmt::format(" It fits {} ({}) about as well.", other.fault->title, other.form);
  }
  return fmt::format("{} {}", text, best.fault->check);
}

/// A healthy verdict says nothing of a fault that would cost less than clusters differ by.
std::string on_hidden_faults(const Diagnosis& diagnosis) {
  if (!diagnosis.crosses_fabric) return {};
  const auto hidden = std::ranges::count_if(
      diagnosis.hypotheses, [](const Hypothesis& each) { return each.slowdown <= kHealthyBand; });
  if (hidden == 0) return {};
  return fmt::format(
      " Of the {} forms of fault that were tried, {} would cost less than that here, and could go "
      "unseen. A calibration narrows the doubt.",
      diagnosis.hypotheses.size(), hidden);
}

std::string on_the_curve(const Diagnosis& diagnosis, const Comparison& healthy) {
  if (diagnosis.verdict == Verdict::Faulty) return on_the_fault(diagnosis, healthy);
  if (diagnosis.verdict == Verdict::Healthy && healthy.at_largest > kHealthyBand) {
    return fmt::format(
        "Healthy as far as this log can tell. {} It ends below {}, where releases of NCCL differ "
        "by "
        "up to {} times, so measure up to 1 GiB to test the links.",
        on_the_times(healthy), readable_size(kLargeSize), kMiddleSizesBand);
  }
  if (diagnosis.verdict == Verdict::Healthy) {
    return fmt::format("Healthy. {} A healthy cluster may take up to {:.2f}.{}",
                       on_the_times(healthy), kHealthyBand, on_hidden_faults(diagnosis));
  }
  if (diagnosis.verdict == Verdict::Faster) {
    return "Faster than the hardware that was described, so check that description. " +
           on_the_times(healthy);
  }
  const char* const advice =
      healthy.at_largest <= kHealthyBand
          ? "The bandwidth is as it should be, so look at the CPUs, the binding of processes and "
            "NCCL's version; 'weft calibrate' fits these costs."
      : diagnosis.crosses_fabric
          ? "Check the description first; then look for congestion, oversubscription, or one slow "
            "server."
          : "Check that NVLink joins all the GPUs, with nvidia-smi topo -m.";
  return fmt::format("Slow, and none of the common faults fits the curve. {} {}",
                     on_the_times(healthy), advice);
}

boost::json::value comparison_json(const std::optional<Comparison>& comparison) {
  if (!comparison) return nullptr;
  return boost::json::object{{"ratio_at_median", comparison->at_median},
                             {"ratio_at_largest", comparison->at_largest},
                             {"misfit", comparison->misfit}};
}

}  // namespace

std::string_view verdict_name(const Diagnosis& diagnosis) {
  constexpr std::string_view kNames[] = {"healthy", "", "unexplained", "faster", "unknown"};
  return diagnosis.fault != nullptr ? diagnosis.fault->name
                                    : kNames[static_cast<std::size_t>(diagnosis.verdict)];
}

std::string verdict_text(const Diagnosis& diagnosis) {
  if (!diagnosis.healthy) {
    if (diagnosis.fault == nullptr) return fmt::format("No verdict: {}.", diagnosis.reason);
    return fmt::format("Faulty: {}. {}. {}", diagnosis.fault->title, diagnosis.reason,
                       diagnosis.fault->check);
  }
  std::string text = on_the_curve(diagnosis, *diagnosis.healthy);
  if (!diagnosis.left_out.empty() && !diagnosis.hypotheses.empty())
    text +=
        fmt::format(" The faults were estimated without {}.", fmt::join(diagnosis.left_out, ", "));
  return text;
}

boost::json::object diagnosis_json(const Diagnosis& diagnosis) {
  boost::json::array hypotheses;
  for (const Hypothesis& each : diagnosis.hypotheses) {
    hypotheses.push_back(boost::json::object{{"fault", each.fault->name},
                                             {"form", each.form},
                                             {"slowdown", each.slowdown},
                                             {"fits", each.fits},
                                             {"comparison", comparison_json(each.comparison)}});
  }
  const bool is_judged =
      diagnosis.verdict != Verdict::Unknown && diagnosis.verdict != Verdict::Faster;
  return {{"verdict", verdict_name(diagnosis)},
          {"healthy", is_judged ? boost::json::value(diagnosis.verdict == Verdict::Healthy)
                                : boost::json::value()},
          {"comparison", comparison_json(diagnosis.healthy)},
          {"hypotheses", hypotheses}};
}

}  // namespace weft::calibration
