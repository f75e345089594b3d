// The values as a bar, for an OBS browser source. `?fields=home,clock,away` chooses and orders them.

const RETRY_MS = 1000;
const wanted = new URLSearchParams(location.search).get("fields")?.split(",");
const bar = document.querySelector("dl");

function cell(name, value, stale) {
  const [element, label, text] = ["div", "dt", "dd"].map((tag) => document.createElement(tag));
  element.dataset.name = name;
  element.classList.toggle("stale", stale);
  label.textContent = name.replaceAll("_", " ");
  text.textContent = value ?? "";
  element.append(label, text);
  return element;
}

function connect() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/scoreboard/changes`);
  socket.onmessage = ({ data }) => {
    const { fields, stale } = JSON.parse(data);
    const names = wanted?.filter((name) => Object.hasOwn(fields, name)) ?? Object.keys(fields);
    bar.replaceChildren(...names.map((name) => cell(name, fields[name], stale.includes(name))));
  };
  socket.onclose = () => {
    for (const element of bar.children) element.classList.add("stale");
    setTimeout(connect, RETRY_MS);
  };
}

connect();
