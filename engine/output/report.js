// The page's totals, its timeline and its events.
const MOST_CARDS = 2000;

function showTotals() {
  const start = summary.start_time ? `From ${summary.start_time.slice(0, 19).replace("T", " ")}, ` : "";
  byId("about").textContent = `${start}${span(summary.duration_s)} long, ${counted(summary.frames, "frame")} of ${summary.width}x${summary.height}`;
  const allCrossings = Object.values(summary.lines).reduce((sum, line) => sum + line.left + line.right, 0);
  const allVisits = Object.values(summary.zones).reduce((sum, zone) => sum + zone.visits, 0);
  byId("warnings").textContent = [
    !summary.complete && "These results are not complete.",
    summary.dropped_frames && `${counted(summary.dropped_frames, "frame")} had to be dropped.`,
    summary.recounted === "approximately" && "They were recounted from the rounded tracks of an earlier release.",
    summary.write_errors && "Some results could not be written.",
    summary.gaps && `The recording has ${counted(summary.gaps, "gap")}.`,
    summary.skimmed && (summary.skipped_s
      ? `The recording was skimmed: of ${span(summary.skipped_s)}, gray in the timeline, only the key frames were seen. A visit of under ${span(summary.shortest_sure_visit_s)} may have been missed there.`
      : "The recording was skimmed, but nothing was skipped."),
    (summary.events > MOST_CARDS || allCrossings > crossings.length || allVisits > data.visits.length / 4) &&
      "This page shows only the first part; the CSV files have all.",
  ].filter(Boolean).join(" ");
  function total(label, value, rows = []) {
    const card = add(byId("totals"), "div", {}, label), classes = new Map();
    add(card, "b", {}, value);
    for (const row of rows) if (row.class) classes.set(row.class, (classes.get(row.class) ?? 0) + 1);
    if (classes.size) add(card, "small", {}, [...classes].map(([name, count]) => `${name} ${count}`).join(", "));
    return card;
  }
  total("Events", summary.events);
  total(settings.people ? "People tracked" : settings.objects?.length ? `Tracks of ${settings.objects.join(", ")}` : "Tracks", summary.tracks);
  for (const { name, totals, directions, crossings: rows } of lines) {
    const card = total(`Line ${name}`, `${totals.left} ${directions[0]}, ${totals.right} ${directions[1]}`, rows), peak = peakHour(rows);
    if (peak && lines.length > 1) add(card, "small", {}, `peak ${peak}`);
  }
  for (const { name, totals, visits } of zones) total(`Zone ${name}`, `${counted(totals.visits, "visit")}, ${span(totals.seconds / (totals.visits || 1))} each`, visits);
  const peak = peakHour(crossings);
  if (peak) total("Peak hour", peak).id = "peak";
  if (settings.ground.length > 4) total("Error of the ground's fit", `${summary.ground_error_m} m`);
}

function showTimeline() {
  byId("timeline").replaceChildren();
  const width = widthOf(byId("timeline")), ticks = width > 700 ? 6 : 2;
  const chart = add(byId("timeline"), "svg", { viewBox: `0 0 ${width} 52` });
  const x = (seconds) => ((seconds - summary.start_s) / summary.duration_s) * width;
  add(chart, "rect", { class: "track", width, height: 34, rx: 4 });
  for (let i = 0; i <= ticks; i++) {
    const place = { x: (i * width) / ticks, y: 48, "text-anchor": i ? (i < ticks ? "middle" : "end") : "start" };
    add(chart, "text", place, moment(summary.start_s + (i * summary.duration_s) / ticks));
  }
  const bar = (parent, part, kind, title) => {
    const shape = { class: kind, x: x(part.start), y: 5, width: Math.max(x(part.end) - x(part.start), 2), height: 24 };
    add(add(parent, "rect", shape), "title", {}, title);
  };
  // One that would lie wholly under the bar before it is left out.
  const visible = (parts) => {
    let drawn = -Infinity;
    return parts.filter((part) => x(part.end) > drawn + 1 && (drawn = x(part.end)) > -Infinity);
  };
  for (const part of visible(skipped)) bar(chart, part, "skipped", `Skipped, from ${moment(part.start)} to ${moment(part.end)}`);
  for (const gap of gaps) bar(chart, gap, "colour-1", `No picture: ${gap.cause}`);
  for (const event of visible(events))
    bar(add(chart, "a", { href: `#event-${event.number}` }), event, "colour-0", `Event ${event.number}, at ${moment(event.start)}`);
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

showTotals();
showEvents();
showScene();
startEditor();
showCrossings();
// Charts are drawn at the page's own size, so that their text stays readable on a phone.
let drawnWidth;
(window.onresize = () => {
  if (drawnWidth === (drawnWidth = widthOf(byId("timeline")))) return;
  showTimeline();
  showCharts();
})();
