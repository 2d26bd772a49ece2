// The study's charts and tables: counts by interval, the peak hour, turns, speeds and occupancy.
const COLOURS = 6, MOST_BARS = 200;

// The intervals, unless there are too few of them to draw, or too many.
function chooseBins() {
  if (intervals.length < 3 && summary.duration_s < 2 * settings.interval_s) {
    const length = [1, 2, 5, 10, 30, 60, 300, 900].find((s) => summary.duration_s / s <= 48) ?? 3600;
    const bins = Array.from({ length: Math.ceil(summary.duration_s / length) }, (_, i) => summary.start_s + i * length)
      .map((start) => ({ start, end: start + length, watched: Math.min(length, summary.start_s + summary.duration_s - start), label: moment(start) }));
    return [bins, length];
  }
  const least = intervals.length / MOST_BARS;
  const joined = [settings.interval_s, 60, 300, 900, 3600, 21600, 86400].map((s) => s / settings.interval_s).find((n) => n >= least && Number.isInteger(n)) ?? Math.ceil(least);
  const bins = [];
  for (let i = 0; i < intervals.length; i += joined) {
    const parts = intervals.slice(i, i + joined);
    bins.push({ ...parts[0], end: parts.at(-1).end, watched: sum(parts.map((part) => part.watched)) });
  }
  return [bins, joined * settings.interval_s];
}
const [bins, binLength] = chooseBins();
const timeAxis = {
  title: summary.start_time ? "time of day" : "time in the recording",
  labels: bins.map((bin) => bin.label),
  ticks: bins.map((bin) => (summary.start_time && binLength % 60 === 0 ? bin.label.slice(0, -3) : bin.label)),
  watched: bins.map((bin) => bin.watched / binLength),
};

const roundStep = (least) => [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
const widthOf = (element) => Math.max(+element.clientWidth || 0, 280);

// `series` are pairs of a name and a value for each bar. They are stacked, unless `overlaid`.
function barChart(parent, { across, unit, series, overlaid = false, describe = (value, name) => `${value} ${name}` }) {
  if (series.length > 1) {
    const legend = add(parent, "p", { class: "legend" });
    series.forEach(([name], i) => add(legend, "span", { class: `colour-${i % COLOURS}` }, name));
  }
  const width = widthOf(parent), left = 66, top = 8, height = 120, count = across.labels.length, barWidth = (width - left - 12) / count;
  const chart = add(parent, "svg", { viewBox: `0 0 ${width} ${top + height + 38}`, role: "img", "aria-label": `${unit} by ${across.title}` });
  const heights = across.labels.map((_, bar) => series.map(([, values]) => values[bar])).map((values) => (overlaid ? Math.max(...values) : sum(values)));
  const step = Math.max(roundStep(Math.max(1, ...heights) / 4), 1), highest = Math.max(step * Math.ceil(Math.max(...heights) / step), step);
  const y = (value) => top + height * (1 - value / highest);
  across.watched?.forEach((share, bar) => {
    if (share < 0.99) add(chart, "rect", { class: "skipped", x: left + bar * barWidth, y: top, width: barWidth, height, opacity: 0.3 * (1 - share) });
  });
  for (let value = 0; value <= highest; value += step) {
    add(chart, "line", { class: "grid", x1: left, x2: width - 12, y1: y(value), y2: y(value) });
    add(chart, "text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value);
  }
  const crowding = (7 * across.ticks.at(-1).length + 16) / barWidth;
  const every = [1, 2, 4, 6, 8, 12, 16, 24, 48].find((n) => n >= crowding) ?? Math.ceil(crowding);
  for (let bar = 0; bar + crowding / 2 - 12 / barWidth <= count && bar < count; bar += every) {
    add(chart, "line", { class: "grid", x1: left + bar * barWidth, x2: left + bar * barWidth, y1: y(0), y2: y(0) + 4 });
    add(chart, "text", { x: left + bar * barWidth, y: y(0) + 17, "text-anchor": "middle" }, across.ticks[bar]);
  }
  add(chart, "text", { x: (left + width) / 2, y: y(0) + 34, "text-anchor": "middle" }, across.title);
  add(chart, "text", { transform: `translate(11 ${top + height / 2}) rotate(-90)`, "text-anchor": "middle" }, unit);
  const bases = Array(count).fill(0);
  series.forEach(([name, values], i) => values.forEach((value, bar) => {
    if (!value) return;
    const shape = { class: `colour-${i % COLOURS}`, x: left + (bar + 0.08) * barWidth, width: 0.84 * barWidth, y: y(bases[bar] + value), height: y(0) - y(value) };
    const share = across.watched?.[bar] ?? 1;
    add(add(chart, "rect", shape), "title", {}, `${across.labels[bar]}: ${describe(value, name)}${share < 0.99 ? `, ${Math.round(100 * share)}% watched` : ""}`);
    bases[bar] += overlaid ? 0 : value;
  }));
}

function addChart(title) {
  const card = add(byId("charts"), "section");
  add(card, "h3", {}, title);
  return card;
}

// The busiest hour that is made of whole intervals, or null.
function peakHour(rows) {
  const length = 3600 / settings.interval_s, counts = countsIn(intervals, rows.map((row) => row.time));
  if (!Number.isInteger(length) || summary.duration_s < 3600 || !rows.length) return null;
  let count = sum(counts.slice(0, length)), best = { first: 0, count };
  for (let first = 1; first + length <= counts.length; first++) {
    count += counts[first + length - 1] - counts[first - 1];
    if (count > best.count) best = { first, count };
  }
  const after = intervals[best.first + length];
  return `${intervals[best.first].label} to ${after ? after.label : moment(intervals.at(-1).end)}, with ${counted(best.count, "crossing")}`;
}

// By class where there are several, and else by direction.
function showCounts(line) {
  const inBins = (rows) => countsIn(bins, rows.map((row) => row.time));
  const going = [0, 1].map((side) => line.crossings.filter((crossing) => crossing.side === side));
  const title = `in each ${lengthName(binLength)}`, chart = { across: timeAxis, unit: "crossings" };
  if (data.classes.length < 2)
    return barChart(addChart(`Line ${line.name}, ${title}`), { ...chart, series: going.map((rows, side) => [line.directions[side], inBins(rows)]) });
  going.forEach((rows, side) => {
    const series = data.classes.map((name) => [name || "unknown", inBins(rows.filter((row) => row.class === name))]);
    barChart(addChart(`Line ${line.name}, ${line.directions[side]}, ${title}`), { ...chart, series });
  });
}

function percentile(sorted, share) {
  const place = share * (sorted.length - 1), below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}

function showSpeeds(line) {
  const known = [0, 1].map((side) => Float64Array.from(line.crossings.filter((c) => c.side === side && c.speed !== null), (c) => 3.6 * c.speed).sort());
  const both = Float64Array.from([...known[0], ...known[1]]).sort();
  if (!both.length) return;
  const card = addChart(`Line ${line.name}, speeds`), fastest = Math.max(percentile(both, 0.995), 0.1);
  const step = roundStep(fastest / 40), count = Math.floor(fastest / step) + 1, ticks = Array.from({ length: count }, (_, i) => String(+(i * step).toPrecision(6)));
  const series = known.map((speeds, side) => [line.directions[side], countsIn(ticks.map((tick) => ({ start: +tick })), speeds)]);
  barChart(card, { across: { title: "km/h", ticks, labels: ticks.map((tick) => `from ${tick} km/h`) }, unit: "crossings", series });
  const speed = (kmh) => `${kmh.toFixed(1)} km/h (${(kmh / 3.6).toFixed(2)} m/s)`;
  const row = (name, speeds) => (speeds.length ? [[name, speed(sum(speeds) / speeds.length), speed(percentile(speeds, 0.85))]] : []);
  addTable(card, [["", "mean", "85th percentile"], ...known.flatMap((speeds, side) => row(line.directions[side], speeds)), ...row("both", both)]);
}

// As movements.csv has them: from a track's first line to its last, if it crossed two.
function showTurns() {
  const tracks = new Map();
  for (const { track, line } of crossings) {
    const known = tracks.get(track) ?? tracks.set(track, { from: line }).get(track);
    known.to = line;
    known.hasTwo ||= line !== known.from;
  }
  const turns = [...tracks.values()].filter((track) => track.hasTwo), counts = new Map();
  if (!turns.length) return;
  for (const { from, to } of turns) counts.set(from.index * lines.length + to.index, (counts.get(from.index * lines.length + to.index) ?? 0) + 1);
  const starts = new Set(turns.map((turn) => turn.from)), ends = new Set(turns.map((turn) => turn.to));
  const used = lines.filter((line) => starts.has(line) || ends.has(line)).slice(0, 40);
  const rows = used.map((from) => [from.name, ...used.map((to) => counts.get(from.index * lines.length + to.index) ?? 0)]);
  addTable(addChart("Turning movements"), [["from \\ to", ...used.map((line) => line.name), "all"], ...rows.map((row) => [...row, sum(row.slice(1))])]).id = "turns";
}

function showOccupancy(zone) {
  const changes = zone.visits.flatMap((visit) => [[visit.start, 1], [visit.end, -1]]).sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  const most = [], mean = [];
  let inside = 0, next = 0;
  for (const bin of bins) {
    let highest = inside, seconds = 0, since = bin.start;
    for (; next < changes.length && changes[next][0] < bin.end; next++) {
      seconds += inside * Math.max(changes[next][0] - since, 0);
      since = Math.max(changes[next][0], since);
      highest = Math.max(highest, (inside += changes[next][1]));
    }
    most.push(highest);
    mean.push(bin.watched ? Math.min(+((seconds + inside * (bin.end - since)) / bin.watched).toFixed(2), highest) : 0);
  }
  const chart = { across: timeAxis, unit: "inside", overlaid: true, series: [["most", most], ["mean", mean]], describe: (value, name) => `${name} ${value}` };
  barChart(addChart(`Zone ${zone.name}, in each ${lengthName(binLength)}`), chart);
}

function showCharts() {
  const MOST_SHAPES = 30;
  byId("charts").replaceChildren();
  lines.slice(0, MOST_SHAPES).forEach(showCounts);
  showTurns();
  lines.slice(0, MOST_SHAPES).forEach(showSpeeds);
  zones.slice(0, MOST_SHAPES).forEach(showOccupancy);
  const series = [["events", countsIn(bins, events.map((event) => event.start))]];
  barChart(addChart(`Events that start in each ${lengthName(binLength)}`), { across: timeAxis, unit: "events", series });
  if (timeAxis.watched.some((share) => share < 0.99)) add(byId("charts").lastChild, "p", {}, "In all charts, an interval that was not watched in full is gray.");
  if (Math.max(lines.length, zones.length) > MOST_SHAPES) add(byId("charts"), "p", {}, `Only the first ${MOST_SHAPES} lines and zones are drawn.`);
}
