// What a collective library picked, and where the time of its calls went.

const SPLIT_PARTS = [["launch", "launch"], ["GPU", "gpu"], ["proxy", "proxy"], ["NVLink", "nvlink"], ["fabric", "fabric"]];
const MPI_PARTS = [['launch', 'launch'], ['CPU', 'cpu'], ['fabric', 'fabric']];
const partsOf = rows => (rows[0].library === 'mpi' ? MPI_PARTS : SPLIT_PARTS);
const SPLIT_NOTE = "The parts are those of the critical path. A faster network could save at most the fabric's part.";

const algorithmOf = ({algorithm, variant}) => (variant && variant !== algorithm ? `${algorithm} (${variant})` : algorithm);
const pickOf = row => algorithmOf(row) + (row.protocol ? ` with ${row.protocol}` : "");

const PICK_COLUMNS = [["Library", row => row.library], ["Algorithm", algorithmOf], ["Protocol", row => row.protocol],
  ["Channels", "number", row => row.channels]];
const BOUND_COLUMN = ["Fabric's bound", "time", row => row.fabric_bound_ns];

function splitBars(collectives) {
  const rows = collectives.filter(row => row.split_ns).slice(0, 16);
  const labels = rows.map(row => `${collectives.length > 1 ? `${collectives.indexOf(row) + 1}: ` : ""}${row.kind}, ${show("size", row.bytes)}`);
  const bound = rows.length === 1 && rows[0].fabric_bound_ns;
  return rows.length > 0 &&
      wide(stackedTimes(
          'Where a call\'s time went', 'Collective', rows.map(row => row.split_ns), labels,
          partsOf(rows),
          SPLIT_NOTE +
              (bound ? ` With no library the call would take ${show('time', bound)}.` : '')));
}

function splitAgainstSize(collectives) {
  const rows = collectives.filter(row => row.split_ns && row.bytes > 0 && row.time_ns > 0).sort((a, b) => a.bytes - b.bytes);
  const sizes = rows.map(row => row.bytes);
  if (new Set(sizes).size < 2) return splitBars(rows.slice(0, 1));
  return wide(chartCard('Where the time went, against size', {
    x: axis('Size', 'size', sizes, {log: true}),
    y: {...axis('Share of the time', 'share', [1], {min: 0, max: 1}), stacked: true},
    datasets: partsOf(rows).map(
        ([label, field], index) => line(
            label, rows.map(row => ({x: row.bytes, y: row.split_ns[field] / row.time_ns})), index,
            {fill: index === 0 ? 'origin' : '-1', borderWidth: 0})),
    note: SPLIT_NOTE,
  }));
}
