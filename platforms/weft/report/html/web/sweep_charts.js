// One figure of a sweep, against its varied keys.

const MAX_SERIES = 24;
const MAX_BARS = 60;

// The values of the keys that vary, but for the one at `skipped`.
function labelOf(data, values, skipped = -1) {
  const keys = data.axes.map(({key, values: all}, index) =>
    ({key, index, tail: key.split(".").pop(), varies: all.length > 1}));
  const varied = keys.some(key => key.varies) ? keys.filter(key => key.varies) : keys;
  const nameOf = ({key, tail}) => (varied.filter(other => other.tail === tail).length > 1 ? key : tail);
  return varied.filter(key => key.index !== skipped)
    .map(key => (key.key === "fabric" ? "" : `${nameOf(key)} `) + values[key.index]).join(", ");
}

// Whether a figure says anything: a count that all the points share does not.
function isTelling(data, index) {
  const means = new Set(data.groups.flatMap(group => group.figures[index]?.[0] ?? []));
  return means.size > (data.figures[index].unit === "number" ? 1 : 0);
}

// The key along the axis: the load, or the quantity with the most values, or else the first that varies.
function mainAxisOf({axes}) {
  const score = key => (key.values.length < 2 ? 0 : key.key === "workload.load" ? Infinity : key.unit ? 1 + key.values.length : 1);
  return axes.reduce((best, key, index) => (score(key) > score(axes[best]) ? index : best), 0);
}

// A saturated point's latency depends on the length of its run, so it is drawn off the top of the chart.
function latencyCeiling(data, index) {
  const saturated = data.figures.findIndex(figure => figure.name === "saturated");
  if (saturated < 0 || !/^(latency|wait)_/.test(data.figures[index].name)) return undefined;
  const highest = groups => largest(groups.flatMap(group => group.figures[index] ?? []));
  const ceiling = 2 * highest(data.groups.filter(group => group.figures[saturated]?.[0] === 0));
  return ceiling > 0 && ceiling < highest(data.groups) ? ceiling : undefined;
}

function figureChart(data, index, height) {
  const figure = data.figures[index];
  const main = mainAxisOf(data);
  const key = data.axes[main] ?? {key: "Scenario", values: [data.name]};
  const valueOf = group => group.values[main] ?? data.name;
  const isLines = key.unit && key.values.length > 1;
  const all = [...groupBy(data.groups, group => labelOf(data, group.values, main))]
    .filter(([, groups]) => groups.some(group => group.figures[index]));
  const series = all.slice(0, isLines ? MAX_SERIES : 8);
  const places = isLines ? key.values : key.values.slice(0, Math.floor(MAX_BARS / series.length));
  const shown = groups => groups.filter(group => places.includes(valueOf(group)));
  const values = series.flatMap(([, groups]) => shown(groups).flatMap(group => group.figures[index] ?? []));
  if (values.length === 0) return null;

  const title = capital(figure.label) +
    (figure.more_is_better ? ": more is better" : figure.unit === "time" ? ": less is better" : "");
  const ceiling = isLines ? latencyCeiling(data, index) : undefined;
  const note = [ceiling && "Where a line leaves the chart, the fabric is saturated.", data.seeds > 1 && `Means of ${data.seeds} seeds, with the least and the most.`,
    (series.length < all.length || places.length < key.values.length) && "Some points are only in the table.",
  ].filter(Boolean).join(" ");
  const pointOf = group => ({value: group.figures[index]?.[0] ?? null, spread: group.figures[index]?.slice(1)});
  if (!isLines) {
    const datasets = series.map(([label, groups], at) => bars(label || figure.label,
      shown(groups).map(group => ({...pointOf(group), x: pointOf(group).value, y: valueOf(group)})), at));
    if (series.length === 1) {
      datasets[0].backgroundColor = datasets[0].data.map(bar => seriesColour(places.indexOf(bar.y)));
    }
    return chartCard(title, {
      x: axis(capital(figure.label), figure.unit, values), y: categoryAxis(key.key, places), datasets, note,
      height: Math.max(70 + places.length * (16 + 18 * series.length), height),
    });
  }
  const numbers = [...key.numbers].sort((a, b) => a - b);
  const log = key.key !== "workload.load" && numbers[0] > 0 && numbers.at(-1) >= 8 * numbers[0];
  return chartCard(title, {
    x: axis(key.key, key.unit, numbers, {log, places: numbers, min: numbers[0], max: numbers.at(-1)}),
    y: ceiling ? axis(capital(figure.label), figure.unit, [ceiling], {max: ceiling}) :
      axis(capital(figure.label), figure.unit, values, {log: figure.unit === "time" && isWide(values)}),
    datasets: series.map(([label, groups], at) => dotted(label || figure.label, groups
      .map(group => ({...pointOf(group), x: key.numbers[key.values.indexOf(valueOf(group))], y: pointOf(group).value}))
      .sort((a, b) => a.x - b.x), at)),
    note, height,
  });
}

// The headline figure, and beside it any other that the reader picks.
function figureCards(data) {
  const others = data.figures.map((figure, index) => index)
    .filter(index => index !== data.headline && isTelling(data, index));
  const headline = figureChart(data, data.headline, 280);
  if (others.length === 0) return headline;
  const slot = el("div.slot");
  const first = ["achieved", "accepted", "packets_per_s"]
    .map(name => others.find(index => data.figures[index].name === name)).find(index => index !== undefined) ?? others[0];
  const picker = el("select", {"aria-label": "Figure"}, others.map(index =>
    el("option", {value: String(index), selected: index === first ? "" : null}, capital(data.figures[index].label))));
  const update = () => slot.replaceChildren(figureChart(data, Number(picker.value), 280) ?? card("No point to show"), picker);
  picker.addEventListener("change", () => {
    update();
    drawCharts();
    picker.focus();
  });
  update();
  return [headline, slot];
}
