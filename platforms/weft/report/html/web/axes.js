// Axes for Chart.js. Each has a title that names its unit, and can put a value into words.

function baseAxis(title) {
  return {
    title: {display: true, text: title, color: themed("muted")},
    grid: {color: themed("rule"), borderColor: themed("faint"), tickLength: 5},
    ticks: {color: themed("muted"), maxRotation: 0, autoSkipPadding: 14},
  };
}

function roundTicks(kind, min, max) {
  const base = kind === "size" ? 2 : 10;
  const [first, last] = [min, max].map(value => Math.log(value) / Math.log(base));
  const stride = kind === "size" ? [1, 2, 5, 10].find(step => (last - first) / step <= 8) ?? 10 : 1;
  const multiples = kind !== "size" && last - first < 2.5 ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = stride * Math.floor(first / stride); power <= last + 1e-9; power += stride) {
    ticks.push(...multiples.map(multiple => multiple * base ** power));
  }
  return ticks.filter(value => value >= min && value <= max);
}

// Options: log, the places of its ticks, and the ends of its range.
function axis(label, kind, values, {log = false, places = null, min, max} = {}) {
  const finite = values.filter(value => value != null && (!log || value > 0));
  const maxValue = largest(finite.map(Math.abs));
  const minValue = finite.reduce((a, b) => Math.min(a, b), maxValue);
  log &&= maxValue > minValue;
  const unit = unitFor(kind, log ? Math.sqrt(minValue * maxValue) : maxValue / 2);
  const ticksHaveUnits = kind === "size" && (log || places !== null);
  const name = ticksHaveUnits ? "bytes" : unit.name || "number";
  const result = baseAxis(`${label} (${name}${log ? ", log scale" : ""})`);
  result.ticks.callback = value => (ticksHaveUnits ? show(kind, value) : digits(value / unit.size, 6));
  Object.assign(result, {type: log ? "logarithmic" : "linear", words: value => show(kind, value)});
  if (log) {
    const margin = (maxValue / minValue) ** 0.04;
    Object.assign(result, {min: minValue / margin, max: maxValue * margin});
    const round = roundTicks(kind, result.min, result.max);
    places ??= round.length > 1 ? round : [minValue, maxValue];
  } else {
    Object.assign(result, {beginAtZero: min === undefined, min, max});
    result.ticks.maxTicksLimit = 9;
    if (kind === "size" && maxValue > 0) result.ticks.stepSize = 2 ** Math.ceil(Math.log2(Math.max(maxValue / 6, 1)));
    if (kind === "number" && finite.every(Number.isInteger)) result.ticks.precision = 0;
    if (max !== undefined) result.ticks.includeBounds = false;
  }
  if (places) {
    result.afterBuildTicks = scale => {
      scale.ticks = places.map(value => ({value}));
    };
  }
  return result;
}

const isWide = values => values.every(value => value > 0) && largest(values) >= 16 * Math.min(...values);

function categoryAxis(title, labels) {
  const result = {...baseAxis(title), type: "category", labels, offset: true};
  result.grid.display = false;
  result.ticks = {color: themed("ink"), autoSkip: false, callback: index => shortened(labels[index], 32)};
  return result;
}
