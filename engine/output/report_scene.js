// The picture of the scene with its paths, on which lines, zones and ground points are drawn.
const MOST_DRAWN_PATHS = 1000;
const view = byId("view"), aspect = summary.pixel_aspect ?? 1;
const picture = add(view, "g", { transform: `scale(${aspect} 1)` });
const textSize = Math.max(summary.width, summary.height) / 45;

function drawShape(layer, { kind, name, points, directions = ["left", "right"], counts, metres }, style) {
  if (kind === "ground") add(layer, "circle", { class: style, cx: points[0], cy: points[1], r: textSize / 5 });
  else add(layer, kind === "line" ? "polyline" : "polygon", { class: style, points: points.join(" ") });
  const label = (x, y, text) => {
    const inset = (value, side, margin) => Math.min(Math.max(value, margin), side - margin);
    const place = { x: inset(aspect * x, aspect * summary.width, 0.3 * textSize * text.length), y: inset(y, summary.height, textSize) };
    add(layer, "text", { ...place, transform: `scale(${1 / aspect} 1)` }, text);
  };
  if (kind === "ground") return label(points[0], points[1] - textSize / 2, metres.map((value) => value === "" ? "?" : value).join(", "));
  label(points[0], points[1], name || kind);
  if (kind !== "line" || points.length < 4) return;
  const [x0, y0, x1, y1] = points, reach = (2 * textSize) / Math.hypot(x1 - x0, y1 - y0);
  [-1, 1].forEach((sign, side) => {
    const text = counts ? `${directions[side]} ${counts[side]}` : directions[side];
    label((x0 + x1) / 2 - sign * (1 + text.length / 8) * reach * (y1 - y0), (y0 + y1) / 2 + sign * reach * (x1 - x0), text);
  });
}

// To the left and to the right. As in the counter, a path must get clear of the line, so that jitter counts once.
function countCrossings([x0, y0, x1, y1]) {
  const dx = x1 - x0, dy = y1 - y0, length = Math.hypot(dx, dy), counts = [0, 0];
  const margin = Math.max(0.006 * Math.max(summary.width, summary.height), 2);
  for (const path of data.paths)
    for (let i = 1, side = 0, net = 0, before = 0; i < path.length; i += 2) {
      const distance = (dx * (path[i + 1] - y0) - dy * (path[i] - x0)) / length, now = distance < 0 ? -1 : 1;
      if (side && now !== (before < 0 ? -1 : 1)) {
        const share = before / (before - distance);
        const x = path[i - 2] + share * (path[i] - path[i - 2]), y = path[i - 1] + share * (path[i + 1] - path[i - 1]);
        const along = (dx * (x - x0) + dy * (y - y0)) / length;
        net += along >= 0 && along <= length ? now : 0;
      }
      before = distance;
      if (Math.abs(distance) <= (side && i + 2 < path.length ? margin : margin / 3)) continue;
      counts[(now + 1) / 2] += now === -side && net * now > 0;
      side = now;
      net = 0;
    }
  return counts;
}

function showScene() {
  const size = { width: summary.width, height: summary.height, preserveAspectRatio: "none" };
  view.setAttribute("viewBox", `0 0 ${aspect * summary.width} ${summary.height}`);
  view.style.fontSize = `${textSize}px`;
  add(picture, "image", { ...size, href: byId("scene").src });
  const layers = { "show-heat": add(picture, "image", { ...size, href: byId("heat").src }), "show-paths": add(picture, "g") };
  const drawn = data.paths.filter((_, i) => i % Math.ceil(data.paths.length / MOST_DRAWN_PATHS) === 0);
  for (const [track, ...points] of drawn) {
    const style = { stroke: `hsl(${(track * 137.5) % 360} 90% 60%)`, "stroke-width": 1.5, opacity: drawn.length > 200 ? 0.3 : 0.9 };
    add(add(layers["show-paths"], "polyline", { points: points.join(" "), ...style }), "title", {}, `Track ${track}`);
  }
  for (const [id, layer] of Object.entries(layers)) {
    byId(id).onchange = () => (layer.style.display = byId(id).checked ? "" : "none");
    byId(id).onchange();
  }
}

function givenShapes() {
  return [
    ...lines.map(({ name, directions, totals }) => ({ kind: "line", name, points: settings.lines[name], directions, counts: [totals.left, totals.right] })),
    ...zones.map(({ name }) => ({ kind: "zone", name, points: settings.zones[name] })),
    ...(settings.ignore ?? []).map((points) => ({ kind: "ignore", points })),
    ...settings.ground.map((values) => ({ kind: "ground", points: values.slice(0, 2), metres: values.slice(2) })),
  ];
}

const forShell = (word) => (/^[\w=,.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function asOption({ kind, name, points, metres, directions }) {
  if (kind === "ground") return metres.includes("") ? "" : `--ground ${points.join()}=${metres.join()}`;
  const naming = directions && directions.join() !== "left,right" ? ` --directions ${forShell(`${name}=${directions.join()}`)}` : "";
  return `--${kind} ${forShell((name ? `${name}=` : "") + points.join())}${naming}`;
}

function askForMetres(shape, onChange) {
  const row = add(byId("places"), "p", {}, `The pixel ${shape.points.join(", ")} is at `);
  ["x", "y"].forEach((axis, i) => {
    const field = add(add(row, "label", {}, `${axis} `), "input", { type: "number", step: "any" });
    field.oninput = () => {
      shape.metres[i] = field.value;
      onChange();
    };
    row.append(" m ");
    if (!i) field.focus();
  });
  return row;
}

const HINTS = {
  none: "Draw on the ground where feet pass. Then give these options to tripod recount, or with --ignore to tripod watch.",
  line: "Click the line's two ends.",
  ground: "Click a spot on the ground whose place you know. Four or more give distances and speeds.",
};

function startEditor() {
  const given = givenShapes();
  const shapes = [...given], layer = add(picture, "g");
  let draft = null;
  const canFinish = () => draft?.points.length >= ({ line: 4, ground: 2 }[draft?.kind] ?? 6);

  function refresh() {
    layer.replaceChildren();
    for (const shape of shapes) drawShape(layer, shape, given.includes(shape) ? "shape" : "new");
    if (draft?.points.length) drawShape(layer, draft, "new");
    view.classList.toggle("drawing", Boolean(draft));
    byId("finish").disabled = !canFinish();
    byId("options").value = shapes.map(asOption).filter(Boolean).join(" ");
    byId("hint").textContent = HINTS[draft?.kind ?? "none"] ?? "Click each corner, then Finish.";
    byId("estimates").textContent = shapes.filter((shape) => shape.counts && !given.includes(shape))
      .map(({ name, counts }) => `Line ${name}: ${data.has_all_paths ? "about" : "at least"} ${counts[0]} left, ${counts[1]} right.`).join(" ");
  }
  function finish() {
    if (canFinish()) {
      shapes.push(draft);
      if (draft.kind === "line") draft.counts = countCrossings(draft.points);
      if (draft.kind === "ground") draft.row = askForMetres(draft, refresh);
    }
    draft = null;
    refresh();
  }
  for (const kind of ["line", "zone", "ignore", "ground"])
    byId(`add-${kind}`).onclick = () => {
      finish();
      const typed = byId("name").value.trim(), isTaken = (name) => shapes.some((shape) => shape.kind === kind && shape.name === name);
      let name = typed || `${kind}1`;
      for (let number = 2; isTaken(name); number++) name = `${typed || kind}${number}`;
      draft = { kind, name: kind === "ignore" ? "" : name, points: [], metres: ["", ""] };
      refresh();
    };
  view.onclick = (click) => {
    if (!draft) return;
    const at = new DOMPoint(click.clientX, click.clientY).matrixTransform(picture.getScreenCTM().inverse());
    const point = [[at.x, summary.width], [at.y, summary.height]].map(([value, side]) => Math.round(Math.min(Math.max(value, 0), side)));
    if (point.join() !== draft.points.slice(-2).join()) draft.points.push(...point);
    if (["line", "ground"].includes(draft.kind) && canFinish()) finish();
    else refresh();
  };
  view.ondblclick = () => canFinish() && finish();
  byId("finish").onclick = finish;
  byId("undo").onclick = () => {
    if (draft?.points.length) draft.points.length -= 2;
    else if (draft) draft = null;
    else shapes.pop()?.row?.remove();
    refresh();
  };
  byId("copy").onclick = () => {
    byId("options").select();
    document.execCommand("copy");
  };
  refresh();
}
