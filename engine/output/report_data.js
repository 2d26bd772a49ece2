"use strict";
// The page's data, unpacked from the form in which report.c writes it, and what all parts of the page use.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { summary } = data;
const { settings } = summary;

// Text goes in only as text.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? byId("view").namespaceURI : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The first row and the first column are headings.
function addTable(parent, rows) {
  const table = add(add(parent, "div", { class: "wide" }), "table");
  rows.forEach((cells, down) => {
    const row = add(table, "tr");
    cells.forEach((cell, across) => add(row, down && across ? "td" : "th", {}, cell));
  });
  return table;
}

// An apostrophe keeps spreadsheets from taking a name as a formula.
const fieldsOf = (row) =>
  [...`${row},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map((field) =>
    (field[2] ?? field[1].replaceAll('""', '"')).replace(/^'/, ""),
  );
const events = data.events.map(fieldsOf).map((f) => ({ number: f[0], start: +f[1], end: +f[2], objects: +f[7], time: f[12], clip: f[14] }));
const gaps = data.gaps.map(fieldsOf).map((f) => ({ start: +f[0], end: +f[1], cause: f[4] }));
const skipped = data.skipped.map(fieldsOf).map((f) => ({ start: +f[0], end: +f[1] }));

const lines = data.lines.map((name, index) => {
  const directions = Object.hasOwn(settings.directions, name) ? settings.directions[name] : ["left", "right"];
  return { name, index, directions, totals: summary.lines[name], crossings: [] };
});
const zones = data.zones.map((name) => ({ name, totals: summary.zones[name], visits: [] }));
const crossings = [];
for (let i = 0, ms = 0, frame = 0, track = 0, all = data.crossings; i < all.length; i += 6) {
  const line = lines[all[i + 3] >> 1], speed = all[i + 5] < 0 ? null : all[i + 5] / 1000;
  const crossing = { time: (ms += all[i]) / 1000, frame: (frame += all[i + 1]), track: (track += all[i + 2]), line, side: all[i + 3] & 1, class: data.classes[all[i + 4]], speed };
  crossings.push(crossing);
  line.crossings.push(crossing);
}
for (let i = 0, ms = 0, all = data.visits; i < all.length; i += 4)
  zones[all[i + 2]].visits.push({ start: (ms += all[i]) / 1000, end: (ms + all[i + 1]) / 1000, class: data.visitors[all[i + 3]] });
// Each is its track, and then x and y in turn.
for (const path of data.paths) for (let i = 3; i < path.length; i++) path[i] += path[i - 2];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const two = (number) => String(Math.floor(number)).padStart(2, "0");
const elapsed = (s) => `${Math.floor(s / 3600)}:${two((s / 60) % 60)}:${two(s % 60)}`;
const span = (s) => (s < 60 ? `${+s.toFixed(1)} s` : elapsed(s));
const lengthName = (s) => (s % 3600 ? (s % 60 ? `${s} s` : `${s / 60} min`) : `${s / 3600} h`);

// The index of the last item whose key is at most `value`, or 0.
function lastUpTo(items, key, value) {
  let found = 0;
  for (let step = 1 << 24; step; step >>= 1) if (found + step < items.length && key(items[found + step]) <= value) found += step;
  return found;
}

// The wall clock can jump, for summer time, between recordings or because it was set. These are the times at which it is known.
const clockTimes = [[summary.start_s, summary.start_time], ...data.clock_jumps, ...events.map((event) => [event.start, event.time])]
  .filter(([, text]) => text).sort((a, b) => a[0] - b[0]);
const withDay = summary.duration_s > 86400 || data.bins[0][3].slice(0, 10) !== data.bins.at(-1)[3].slice(0, 10);
const shownTime = (iso) => iso.slice(withDay ? 5 : 11, 19).replace("T", " ");

// In the camera's time zone, whatever the reader's is.
function moment(seconds) {
  if (!summary.start_time) return elapsed(seconds);
  const [knownSeconds, knownTime] = clockTimes[lastUpTo(clockTimes, (known) => known[0], seconds)];
  return shownTime(new Date(Date.parse(`${knownTime.slice(0, 23)}Z`) + Math.round(1000 * (seconds - knownSeconds))).toISOString());
}

// Those of intervals.csv.
const intervals = data.bins.map(([start, end, watched, time]) => ({ start, end, watched, label: time ? shownTime(time) : elapsed(start) }));

function countsIn(bins, times) {
  const counts = Array(bins.length).fill(0);
  for (const time of times) counts[lastUpTo(bins, (bin) => bin.start, time)]++;
  return counts;
}
