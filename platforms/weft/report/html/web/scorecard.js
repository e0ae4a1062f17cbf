// The scorecard of `weft accept`.

function scorecardPage(data) {
  const scoresOf = index => data.fabrics.map(fabric => ({...fabric.scores[index], fabric: fabric.fabric}));
  const testCard = (test, index) => {
    const scores = scoresOf(index);
    const best = Math.min(...scores.map(score => score.tail_ns ?? Infinity));
    return card(capital(test.name), remark(`${capital(test.description)}.`),
      table(scores.map(score => ({...score, is_best: score.tail_ns === best})), [
        ["Fabric", score => score.fabric],
        ["Mean", "time", score => score.mean_ns],
        ["Tail", "time", score => score.tail_ns],
        ["Slowdown", "number", score => (score.slowdown == null ? null : `${score.slowdown.toFixed(2)}×`)],
        ["Problem", score => score.error || null],
      ]));
  };
  const failed = data.fabrics.flatMap(fabric => fabric.scores).filter(score => score.status === "failed").length;
  const missing = [...new Set(data.fabrics.flatMap(fabric => fabric.missing))];
  return [
    finding(failed > 0 ? "failed" : "complete",
      `${counted(data.tests.length, "test")} of ${counted(data.hosts, "host")} on ${counted(data.fabrics.length, "fabric")}`,
      remark("The tail is the slowest group or flow, and a slowdown is that over the tail of the undisturbed test.")),
    section("Tests", data.tests.map(testCard)),
    section("Cost and power", wide(card(null,
      table(data.fabrics, [
        ["Fabric", fabric => fabric.fabric],
        ["Chips", fabric => `${fabric.switch}, ${fabric.nic}`],
        ["A host's rate", "rate", fabric => fabric.host_rate_Gbps],
        ["Switches", "number", fabric => fabric.switches],
        ["Cables", "number", fabric => fabric.cables],
        ["Cost", "number", fabric => fabric.cost],
        ["Power", "power", fabric => fabric.watts ?? `over ${show("power", fabric.known_watts)}`],
      ]),
      remark(missing.length > 0 && `A total needs every unit figure. Missing: ${missing.join(", ")}.`)))),
  ];
}
