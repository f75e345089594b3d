// The values as a score bug, for an OBS browser source. `?fields=home,clock,away` chooses and orders them.

const RETRY_MS = 1000;
const MARGIN = 24; // pixels, as in the style sheet
const SIDES = ["home", "away"];
const TIMED = ["home_name", "home", "away", "away_name", "period", "clock", "shot_clock"];
const CRICKET = ["batting", "runs", "wickets", "overs"];
const USUAL = [...TIMED, ...CRICKET];
const plain = (name) => name.trim().toLowerCase().replaceAll(" ", "_");
const wanted = new URLSearchParams(location.search).get("fields")?.split(",").map(plain).filter(Boolean);
const bar = document.querySelector("dl");
let sports = {};

/** The sides face each other, and a board's other fields follow in the layout's order. */
const rank = (name) => (USUAL.includes(plain(name)) ? USUAL.indexOf(plain(name)) : USUAL.length);

/** That of the sports that have most of these fields. Where several have as many, a plain bar will do. */
function familyOf(roles) {
  const count = ({ fields }) => roles.filter((role) => Object.hasOwn(fields, role)).length;
  const most = Math.max(...Object.values(sports).map(count));
  const families = new Set(Object.values(sports).filter((sport) => count(sport) === most).map(({ family }) => family));
  return families.size === 1 ? [...families][0] : "timed";
}

function cell(name, value, stale, labelled) {
  const [element, label, text] = ["div", "dt", "dd"].map((tag) => document.createElement(tag));
  Object.assign(element.dataset, { name, role: plain(name) });
  element.classList.toggle("stale", stale);
  element.classList.toggle("labelled", labelled);
  label.textContent = name.replaceAll("_", " ");
  text.textContent = value ?? "";
  element.append(label, text);
  return element;
}

/** A name speaks for its score, and a clock or "2nd" for itself. */
function needsLabel(role, value, shown) {
  if (SIDES.includes(role)) return !shown.get(`${role}_name`);
  return role === "period" ? /^\d+$/.test(value) : role === "overs" || !USUAL.includes(role);
}

/** A row for each side: its name, the sets won, each finished set, the games and the points. Other fields follow. */
function arrangeTable(cells, shown) {
  const order = ["_name", "_sets", ...Array.from({ length: 7 }, (_, at) => `_set${at + 1}`), "_games", ""];
  const columns = order.filter((suffix) => SIDES.some((side) => shown.get(side + suffix)));
  for (const element of cells) {
    const [, side, suffix = ""] = element.dataset.role.match(/^(home|away)(_.+)?$/) ?? [];
    const column = columns.indexOf(suffix) + 1;
    const isCell = Boolean(side) && order.includes(suffix);
    element.classList.toggle("cell", isCell);
    if (!isCell) element.style.gridRow = "1 / 3";
    else if (column) element.style.gridArea = `${SIDES.indexOf(side) + 1} / ${column}`;
    else element.hidden = true;
  }
}

/** OBS's browser source is 800 pixels wide unless it is changed. */
function fit() {
  bar.style.scale = Math.min((innerWidth - 2 * MARGIN) / bar.offsetWidth, 1);
}

function show({ fields, stale }) {
  const all = Object.keys(fields).sort((a, b) => rank(a) - rank(b));
  const names = wanted?.length ? wanted.flatMap((role) => all.filter((name) => plain(name) === role)) : all;
  const shown = new Map(names.map((name) => [plain(name), fields[name]]));
  const cells = names.map((name) => cell(name, fields[name], stale.includes(name), needsLabel(plain(name), fields[name], shown)));
  bar.dataset.family = familyOf([...shown.keys()]);
  if (bar.dataset.family === "sets") arrangeTable(cells, shown);
  bar.replaceChildren(...cells);
  fit();
  // With --auto a sport's field may yet turn up. And in OBS this page is on air.
  const isKnown = (role) => shown.has(role) || Object.values(sports).some((sport) => Object.hasOwn(sport.fields, role));
  const unknown = wanted?.filter((role) => !isKnown(role)) ?? [];
  document.querySelector("p").textContent = unknown.length && !window.obsstudio ? `There is no field ${unknown.join(", ")}.` : "";
}

async function connect() {
  sports = await fetch("/scoreboard/sports").then((response) => response.json()).catch(() => sports);
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/scoreboard/changes`);
  socket.onmessage = ({ data }) => show(JSON.parse(data));
  socket.onclose = () => {
    for (const element of bar.children) element.classList.add("stale");
    setTimeout(connect, RETRY_MS);
  };
}

addEventListener("resize", fit);
connect();
