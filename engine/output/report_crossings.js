// The pictures of the crossings, by line and direction, for checking a count by eye.
const PICTURES_AT_ONCE = 120;

function addPicture(sheet, crossing, onMark) {
  const figure = add(sheet, "figure"), button = add(figure, "button", { "aria-pressed": false, title: "Mark it as wrong" });
  const src = `crossings/line${crossing.line.index + 1}-frame${crossing.frame}-track${crossing.track}.jpg`;
  add(button, "img", { loading: "lazy", width: 160, height: 160, alt: `track ${crossing.track}`, src });
  const speed = crossing.speed === null ? "" : `${(3.6 * crossing.speed).toFixed(1)} km/h`;
  add(add(figure, "figcaption", {}, moment(crossing.time)), "small", {}, [`track ${crossing.track}`, crossing.class, speed].filter(Boolean).join(", "));
  button.onclick = () => {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    onMark();
  };
}

function addSheet(line, side) {
  const rows = line.crossings.filter((crossing) => crossing.side === side);
  if (!rows.length) return;
  const part = add(byId("crossings"), "details"), title = add(part, "summary"), sheet = add(part, "div", { class: "sheet" });
  const more = add(part, "button", {}, "Show more");
  let shown = 0;
  function describe() {
    const wrong = sheet.querySelectorAll("[aria-pressed=true]").length;
    title.textContent = `Line ${line.name}, ${line.directions[side]}: ${counted(rows.length, "crossing")}${wrong ? `; ${wrong} of the ${shown} shown marked as wrong` : ""}`;
  }
  more.onclick = () => {
    for (const crossing of rows.slice(shown, shown + PICTURES_AT_ONCE)) addPicture(sheet, crossing, describe);
    shown = Math.min(shown + PICTURES_AT_ONCE, rows.length);
    more.hidden = shown === rows.length;
    describe();
  };
  part.ontoggle = () => shown || more.onclick();
  describe();
}

function showCrossings() {
  if (!settings.crossing_pictures || !crossings.length) return;
  add(byId("crossings"), "h2", {}, "Crossings");
  add(byId("crossings"), "p", {}, "Open a direction to check its count. Click a picture to mark it as wrong; marks are not saved.");
  for (const line of lines) for (const side of [0, 1]) addSheet(line, side);
}
