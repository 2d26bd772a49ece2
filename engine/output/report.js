"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { summary } = data;
const { settings } = summary;
const MOST_CARDS = 2000;

// Text goes in only as text.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? byId("view").namespaceURI : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// An apostrophe keeps spreadsheets from taking a name as a formula.
const fieldsOf = (row) =>
  [...`${row},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map((field) =>
    (field[2] ?? field[1].replaceAll('""', '"')).replace(/^'/, ""),
  );
const events = data.events.map(fieldsOf).map((f) => ({ number: f[0], start: +f[1], end: +f[2], objects: +f[7], clip: f[14] }));
const crossings = data.crossings.map(fieldsOf).map((f) => ({ time: +f[0], line: f[3], direction: f[4], class: f[6] }));
const visits = data.visits.map(fieldsOf).map((f) => ({ zone: f[0], start: +f[2], end: +f[3], class: f[6] }));
const gaps = data.gaps.map(fieldsOf).map((f) => ({ start: +f[0], end: +f[1], cause: f[4] }));
const skipped = data.skipped.map(fieldsOf).map((f) => ({ start: +f[0], end: +f[1] }));

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const two = (number) => String(Math.floor(number)).padStart(2, "0");
const span = (s) => (s < 60 ? `${+s.toFixed(1)} s` : `${Math.floor(s / 3600)}:${two((s / 60) % 60)}:${two(s % 60)}`);

// The wall clock can jump, for summer time, between recordings or because it was set. These are the times at which it is known.
const clockTimes = [
  [summary.start_s, summary.start_time],
  ...data.clock_jumps,
  ...data.events.map(fieldsOf).map((f) => [+f[1], f[12]]),
].filter(([, text]) => text).sort((a, b) => a[0] - b[0]);

// In the camera's time zone, whatever the reader's is.
function moment(seconds) {
  if (!summary.start_time) return `${Math.floor(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
  let known = 0;
  for (let step = 1 << 20; step; step >>= 1) if (clockTimes[known + step]?.[0] <= seconds) known += step;
  const [knownSeconds, knownTime] = clockTimes[known];
  const time = new Date(Date.parse(`${knownTime.slice(0, 23)}Z`) + Math.round(1000 * (seconds - knownSeconds)));
  return time.toISOString().slice(summary.duration_s > 86400 ? 5 : 11, 19).replace("T", " ");
}

function showTotals() {
  const start = summary.start_time ? `From ${summary.start_time.slice(0, 19).replace("T", " ")}, ` : "";
  byId("about").textContent = `${start}${span(summary.duration_s)} long, ${counted(summary.frames, "frame")} of ${summary.width}x${summary.height}`;
  const allCrossings = Object.values(summary.lines).reduce((sum, line) => sum + line.left + line.right, 0);
  const allVisits = Object.values(summary.zones).reduce((sum, zone) => sum + zone.visits, 0);
  byId("warnings").textContent = [
    !summary.complete && "These results are not complete.",
    summary.dropped_frames && `${counted(summary.dropped_frames, "frame")} had to be dropped.`,
    summary.write_errors && "Some results could not be written.",
    summary.gaps && `The recording has ${counted(summary.gaps, "gap")}.`,
    summary.skimmed && (summary.skipped_s
      ? `The recording was skimmed: of ${span(summary.skipped_s)}, gray in the timeline, only the key frames were seen. A visit of under ${span(summary.shortest_sure_visit_s)} may have been missed there.`
      : "The recording was skimmed, but nothing was skipped."),
    (summary.events > MOST_CARDS || allCrossings > crossings.length || allVisits > visits.length) &&
      "This page shows only the first part; the CSV files have all.",
  ].filter(Boolean).join(" ");
  function total(label, value, rows = []) {
    const card = add(byId("totals"), "div", {}, label), classes = new Map();
    add(card, "b", {}, value);
    for (const row of rows) if (row.class) classes.set(row.class, (classes.get(row.class) ?? 0) + 1);
    if (classes.size) add(card, "small", {}, [...classes].map(([name, count]) => `${name} ${count}`).join(", "));
  }
  total("Events", summary.events);
  total(settings.people ? "People tracked" : settings.objects.length ? `Tracks of ${settings.objects.join(", ")}` : "Tracks", summary.tracks);
  for (const [name, line] of Object.entries(summary.lines))
    total(`Line ${name}`, `${line.left} left, ${line.right} right`, crossings.filter((crossing) => crossing.line === name));
  for (const [name, zone] of Object.entries(summary.zones))
    total(`Zone ${name}`, `${counted(zone.visits, "visit")}, ${span(zone.seconds / (zone.visits || 1))} each`, visits.filter((visit) => visit.zone === name));
}

// A chart with time across it. Returns it, with the x of a time.
function timeChart(parent, width, height) {
  const chart = add(parent, "svg", { viewBox: `0 0 ${width} ${height + 18}` });
  add(chart, "rect", { class: "track", width, height, rx: 4 });
  const ticks = width > 600 ? 6 : 2;
  for (let i = 0; i <= ticks; i++) {
    const place = { x: (i * width) / ticks, y: height + 14, "text-anchor": i ? (i < ticks ? "middle" : "end") : "start" };
    add(chart, "text", place, moment(summary.start_s + (i * summary.duration_s) / ticks));
  }
  return [chart, (seconds) => ((seconds - summary.start_s) / summary.duration_s) * width];
}

function showTimeline() {
  const [chart, x] = timeChart(byId("timeline"), 1150, 34);
  const bar = (parent, part, kind, title) => {
    const shape = { class: kind, x: x(part.start), y: 5, width: Math.max(x(part.end) - x(part.start), 2), height: 24 };
    add(add(parent, "rect", shape), "title", {}, title);
  };
  for (const part of skipped.slice(0, 10 * MOST_CARDS)) bar(chart, part, "skipped", `Skipped, from ${moment(part.start)} to ${moment(part.end)}`);
  for (const gap of gaps) bar(chart, gap, "second", `No picture: ${gap.cause}`);
  for (const event of events.slice(0, 10 * MOST_CARDS))
    bar(add(chart, "a", { href: `#event-${event.number}` }), event, "first", `Event ${event.number}, at ${moment(event.start)}`);
}

const binLength = [1, 2, 5, 10, 30, 60, 300, 900, 1800, 3600, 21600, 86400].find((s) => summary.duration_s / s <= 48) ?? summary.duration_s / 48;
const binCount = Math.ceil(summary.duration_s / binLength);
const binOf = (seconds) => Math.min(Math.max(Math.floor((seconds - summary.start_s) / binLength), 0), binCount - 1);

function countsByBin(times) {
  const counts = Array(binCount).fill(0);
  for (const time of times) counts[binOf(time)]++;
  return counts;
}

function mostInsideByBin(stays) {
  const changes = stays.flatMap((stay) => [[stay.start, 1], [stay.end, -1]]).sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  const most = Array(binCount).fill(0);
  let inside = 0, bin = 0;
  for (const [time, step] of changes) {
    while (bin < binOf(time)) most[++bin] = inside;
    inside += step;
    most[bin] = Math.max(most[bin], inside);
  }
  return most;
}

function showBars(title, series) {
  add(byId("charts"), "h2", {}, title);
  const [chart, x] = timeChart(byId("charts"), 450, 110);
  const highest = Math.max(1, ...Object.values(series).flat());
  add(chart, "text", { x: 444, y: 14, "text-anchor": "end" }, `at most ${highest}`);
  Object.entries(series).forEach(([label, values], index, all) => {
    const kind = index ? "second" : "first", width = (0.8 * x(summary.start_s + binLength)) / all.length;
    add(chart, "rect", { class: kind, x: 6 + 60 * index, y: 5, width: 10, height: 10 });
    add(chart, "text", { x: 20 + 60 * index, y: 14 }, label);
    values.forEach((value, bin) => {
      const start = summary.start_s + bin * binLength, height = (88 * value) / highest;
      const shape = { class: kind, x: x(start) + index * width, y: 110 - height, width, height };
      if (value) add(add(chart, "rect", shape), "title", {}, `${moment(start)}: ${value} ${label}`);
    });
  });
}

function showCharts() {
  for (const name of Object.keys(summary.lines)) {
    const going = (direction) => countsByBin(crossings.filter((c) => c.line === name && c.direction === direction).map((c) => c.time));
    showBars(`Line ${name}, in each ${span(binLength)}`, { left: going("left"), right: going("right") });
  }
  for (const name of Object.keys(summary.zones))
    showBars(`Zone ${name}, most at once`, { inside: mostInsideByBin(visits.filter((visit) => visit.zone === name)) });
  showBars(`Events that start in each ${span(binLength)}`, { events: countsByBin(events.map((event) => event.start)) });
}

function showEvents() {
  if (!events.length) add(byId("events"), "p", {}, "Nothing moved.");
  for (const event of events.slice(0, MOST_CARDS)) {
    const card = add(byId("events"), "figure", { id: `event-${event.number}` });
    card.append(byId(`thumbnail-${event.number}`) ?? "");
    const caption = add(card, "figcaption", {}, `${event.number}. ${moment(event.start)} `);
    if (/^(\.\.\/)?clips\/[\w.-]+$/.test(event.clip)) add(caption, "a", { href: event.clip }, "clip");
    add(caption, "small", {}, `${span(event.end - event.start)}, up to ${counted(event.objects, "object")}`);
  }
}

const view = byId("view"), aspect = summary.pixel_aspect ?? 1;
const picture = add(view, "g", { transform: `scale(${aspect} 1)` });
const textSize = Math.max(summary.width, summary.height) / 45;

function drawShape(layer, { kind, name, points }, style) {
  add(layer, kind === "line" ? "polyline" : "polygon", { class: style, points: points.join(" ") });
  const label = (x, y, text) => {
    const inset = (value, side, margin) => Math.min(Math.max(value, margin), side - margin);
    const place = { x: inset(aspect * x, aspect * summary.width, 0.3 * textSize * text.length), y: inset(y, summary.height, textSize) };
    add(layer, "text", { ...place, transform: `scale(${1 / aspect} 1)` }, text);
  };
  label(points[0], points[1], name || kind);
  if (kind !== "line" || points.length < 4) return;
  const [x0, y0, x1, y1] = points, reach = (2 * textSize) / Math.hypot(x1 - x0, y1 - y0);
  for (const [side, sign] of [["left", -1], ["right", 1]])
    label((x0 + x1) / 2 - sign * reach * (y1 - y0), (y0 + y1) / 2 + sign * reach * (x1 - x0), side);
}

function showScene() {
  const size = { width: summary.width, height: summary.height, preserveAspectRatio: "none" };
  view.setAttribute("viewBox", `0 0 ${aspect * summary.width} ${summary.height}`);
  view.style.fontSize = `${textSize}px`;
  add(picture, "image", { ...size, href: byId("scene").src });
  const layers = { "show-heat": add(picture, "image", { ...size, href: byId("heat").src }), "show-paths": add(picture, "g") };
  const paths = new Map();
  for (let i = 0; i < data.points.length; i += 3) {
    if (!paths.has(data.points[i])) paths.set(data.points[i], []);
    paths.get(data.points[i]).push(data.points[i + 1], data.points[i + 2]);
  }
  for (const [track, points] of paths) {
    const style = { stroke: `hsl(${(track * 137.5) % 360} 90% 60%)`, "stroke-width": 1.5, opacity: paths.size > 200 ? 0.3 : 0.9 };
    add(add(layers["show-paths"], "polyline", { points: points.join(" "), ...style }), "title", {}, `Track ${track}`);
  }
  for (const [id, layer] of Object.entries(layers)) {
    byId(id).onchange = () => (layer.style.display = byId(id).checked ? "" : "none");
    byId(id).onchange();
  }
}

function startEditor() {
  const named = (kind, all) => Object.entries(all).map(([name, points]) => ({ kind, name, points }));
  const given = [...named("line", settings.lines), ...named("zone", settings.zones), ...settings.ignore.map((points) => ({ kind: "ignore", points }))];
  const shapes = [...given], layer = add(picture, "g");
  let draft = null;
  const forShell = (word) => (/^[\w=,.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const asOption = ({ kind, name, points }) => `--${kind} ${forShell((name ? `${name}=` : "") + points.join())}`;
  const canFinish = () => draft?.points.length >= (draft?.kind === "line" ? 4 : 6);

  function refresh() {
    layer.replaceChildren();
    for (const shape of shapes) drawShape(layer, shape, given.includes(shape) ? "shape" : "new");
    if (draft?.points.length) drawShape(layer, draft, "new");
    view.classList.toggle("drawing", Boolean(draft));
    byId("finish").disabled = !canFinish();
    byId("options").value = shapes.map(asOption).join(" ");
    byId("hint").textContent = !draft
      ? "Draw on the ground where feet pass, then run tripod watch again with these options."
      : draft.kind === "line" ? "Click the line's two ends." : "Click each corner, then Finish.";
  }
  function finish() {
    if (canFinish()) shapes.push(draft);
    draft = null;
    refresh();
  }
  for (const kind of ["line", "zone", "ignore"])
    byId(`add-${kind}`).onclick = () => {
      finish();
      const typed = byId("name").value.trim(), isTaken = (name) => shapes.some((shape) => shape.kind === kind && shape.name === name);
      let name = typed || `${kind}1`;
      for (let number = 2; isTaken(name); number++) name = `${typed || kind}${number}`;
      draft = { kind, name: kind === "ignore" ? "" : name, points: [] };
      refresh();
    };
  view.onclick = (click) => {
    if (!draft) return;
    const at = new DOMPoint(click.clientX, click.clientY).matrixTransform(picture.getScreenCTM().inverse());
    const point = [[at.x, summary.width], [at.y, summary.height]].map(([value, side]) => Math.round(Math.min(Math.max(value, 0), side)));
    if (point.join() !== draft.points.slice(-2).join()) draft.points.push(...point);
    if (draft.kind === "line" && canFinish()) finish();
    else refresh();
  };
  view.ondblclick = () => canFinish() && finish();
  byId("finish").onclick = finish;
  byId("undo").onclick = () => {
    if (draft?.points.length) draft.points.length -= 2;
    else if (draft) draft = null;
    else shapes.pop();
    refresh();
  };
  byId("copy").onclick = () => {
    byId("options").select();
    document.execCommand("copy");
  };
  refresh();
}

showTotals();
showTimeline();
showCharts();
showEvents();
showScene();
startEditor();
