// The page of a search.

// The designs tried, as one metric or key against another. A null `yName` is the order of trial.
function trialChart(data, title, xName, yName, {joinsBest = false} = {}) {
  const placeOf = (trial, name) => (name === null ? data.trials.items.indexOf(trial) + 1 : trial.numbers[name]);
  const shown = data.trials.items.filter(trial => [xName, yName].every(name => placeOf(trial, name) != null));
  if (shown.length === 0) return null;
  const pointsOf = test => shown.filter(test)
    .map(trial => ({x: placeOf(trial, xName), y: placeOf(trial, yName)})).sort((a, b) => a.x - b.x);
  const limits = data.limits.filter(limit => limit.name === yName).map(limit => limit.at);
  const axisOf = (name, others = []) => {
    const values = [...shown.map(trial => placeOf(trial, name)), ...others];
    const result = axis(name ?? "Order of trial", data.units[name] ?? "number", values, {log: name !== null && isWide(values)});
    return {...result, beginAtZero: false};
  };
  const across = pointsOf(() => true).map(point => point.x);
  const scatter = (pointStyle, pointRadius) => ({pointStyle, pointRadius, showLine: false});
  const datasets = [
    dotted(data.aims.length > 1 ? "Pareto front" : "best", pointsOf(trial => trial.is_best), 2,
      {...scatter("rectRot", 5), showLine: joinsBest}),
    dotted("feasible", pointsOf(trial => !trial.cause && !trial.is_best), 0, scatter("circle", 3)),
    dotted("infeasible", pointsOf(trial => trial.cause), 3, scatter("crossRot", 4)),
    ...limits.map(y => line("required", [across[0], across.at(-1)].map(x => ({x, y})), 6, {borderDash: [6, 3], borderWidth: 1})),
  ].filter(series => series.data.length > 0);
  const absent = data.trials.items.length - shown.length;
  return chartCard(title, {
    x: axisOf(xName), y: axisOf(yName, limits), datasets, legend: true, height: 280,
    note: absent > 0 && `${counted(absent, "design")} gave no such figure.`,
  });
}

function searchCharts(data) {
  const keys = data.varied.filter(key => data.units[key]);
  const main = keys.find(key => data.aims.includes(key)) ?? keys[0];
  const across = main ?? data.aims[0];
  const isDrawn = name => data.aims.length > 1 && [across, name].every(one => data.aims.includes(one));
  const varies = name => new Set(data.trials.items.flatMap(trial => trial.numbers[name] ?? [])).size > 1;
  return [
    data.aims.length > 1 && trialChart(data, "Pareto front", ...data.aims, {joinsBest: true}),
    Object.keys(data.units).filter(name => name !== across && !isDrawn(name) && varies(name))
      .map(name => trialChart(data, `${name} against ${across}`, across, name)),
    trialChart(data, "How the search closed in", across, null),
  ];
}

function searchTable(data) {
  const verdictOf = trial => (trial.cause ? [el("span.badge.bad", {}, "infeasible"), ` ${trial.cause}`] : "feasible");
  return tableCard(null, data.trials, [
    ...data.varied.map(key => [key, trial => trial.values[key]]),
    ...Object.entries(data.units).filter(([name]) => !data.varied.includes(name))
      .map(([name, unit]) => [name, unit, trial => trial.numbers[name]]),
    ["Verdict", verdictOf],
  ]);
}

function searchPage(data) {
  return [
    finding(data.status, data.finding, el("p.lead", {}, data.lead),
      alerts("warn", "Note", data.notes), alerts("given", "Verified", data.verified),
      alerts("assumed", "Assumed", data.assumed), el("div.cards", {}, searchCharts(data))),
    section("Designs", searchTable(data)),
    scenarioSection(data.keys, `These are the keys of the ${data.status === "complete" ? "best design" : "nearest miss"}.`),
  ];
}
