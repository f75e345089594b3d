// The values as a score bug, for an OBS browser source. `?fields=home,clock,away` chooses and orders them.

const RETRY_MS = 1000;
const USUAL = ["home_name", "home", "away", "away_name", "period", "clock", "shot_clock"];
const plain = (name) => name.trim().toLowerCase().replaceAll(" ", "_");
const wanted = new URLSearchParams(location.search).get("fields")?.split(",").map(plain).filter(Boolean);
const bar = document.querySelector("dl");

/** The sides face each other, and a board's other fields follow in the layout's order. */
const rank = (name) => (USUAL.includes(plain(name)) ? USUAL.indexOf(plain(name)) : USUAL.length);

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
  if (role === "home" || role === "away") return !shown.get(`${role}_name`);
  return role === "period" ? /^\d+$/.test(value) : !USUAL.includes(role);
}

function show({ fields, stale }) {
  const all = Object.keys(fields).sort((a, b) => rank(a) - rank(b));
  const names = wanted?.length ? wanted.flatMap((role) => all.filter((name) => plain(name) === role)) : all;
  const shown = new Map(names.map((name) => [plain(name), fields[name]]));
  const cells = names.map((name) => cell(name, fields[name], stale.includes(name), needsLabel(plain(name), fields[name], shown)));
  bar.replaceChildren(...cells);
  // With --auto a usual field may yet turn up. And in OBS this page is on air.
  const unknown = wanted?.filter((role) => !shown.has(role) && !USUAL.includes(role)) ?? [];
  document.querySelector("p").textContent = unknown.length && !window.obsstudio ? `There is no field ${unknown.join(", ")}.` : "";
}

function connect() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/scoreboard/changes`);
  socket.onmessage = ({ data }) => show(JSON.parse(data));
  socket.onclose = () => {
    for (const element of bar.children) element.classList.add("stale");
    setTimeout(connect, RETRY_MS);
  };
}

connect();
