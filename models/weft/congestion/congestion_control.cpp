#include "weft/congestion/congestion_control.h"

#include "weft/congestion/dcqcn.h"
#include "weft/congestion/fecn.h"
#include "weft/congestion/nscc.h"
#include "weft/congestion/tcp.h"
#include "weft/congestion/telemetry.h"

namespace weft {

CongestionSchemes& congestion_schemes() {
  using Schemes = CongestionSchemes;
  static Schemes schemes{{"none", [](const CongestionContext&, const std::any*) { return nullptr; },
                          feedback::kNothing},
                         Schemes::entry<Dcqcn>("dcqcn"),
                         Schemes::entry<Fecn>("fecn"),
                         Schemes::entry<Telemetry>("telemetry"),
                         Schemes::entry<Dctcp>("dctcp"),
                         Schemes::entry<Cubic>("cubic"),
                         Schemes::entry<Nscc>("nscc"),
                         Schemes::entry<RcccAlone>("rccc"),
                         Schemes::entry<NsccWithRccc>("nscc+rccc")};
  return schemes;
}

void CongestionConfig::declare(Parameters& parameters) {
  parameters.name("nic.congestion", scheme, congestion_schemes().names(),
                  "The congestion control of every connection between hosts");
  parameters
      .time("nic.notification_gap", notification_gap, {0_ps, 1000_ms},
            "The least time between a connection's CNPs")
      .derived("the DCQCN paper's 50us, mlx5's 4us, or 0 for fecn");
  dcqcn.declare(parameters);
  fecn.declare(parameters);
  telemetry.declare(parameters);
  nscc.declare(parameters);
  rccc.declare(parameters);
  tcp.declare(parameters);
}

}  // namespace weft
