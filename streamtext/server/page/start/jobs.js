// The jobs and their results. The server keeps them, so a reload or another tab shows the same.
import { byId, clock, copy, fill, fromTemplate } from "../dom.js";
import { showConnection } from "../messages.js";
import { askIfRefused, stopAsking } from "../token.js";
import { ask, sentence } from "./api.js";

const BUSY_POLL_MS = 400;
const IDLE_POLL_MS = 2000;
const MAX_SHOWN_CHARACTERS = 20000;
const STATES = { waiting: "Waiting", running: "Running", done: "Done", stopped: "Stopped", failed: "Failed" };
const cards = new Map();
let awaitedPage = null;
let timer;
let latest = 0;

const isBusy = ({ state }) => state === "waiting" || state === "running";
const link = (href, name) => Object.assign(document.createElement("a"), { href, download: name, textContent: `Download ${name}` });

async function act(method, path) {
  byId("jobs-problem").textContent = await ask(method, `jobs/${path}`).then(() => "", ({ message }) => message);
  await refresh();
}

function create({ id, title, source, command, started }) {
  const card = fromTemplate("job");
  const time = new Date(1000 * started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  fill(card, { h3: `${title}: ${source}`, code: command, time });
  card.querySelector(".editor").href = `/start/jobs/${id}/editor`;
  card.querySelector(".copy").onclick = () => copy(command, "Copied");
  card.querySelector(".stop").onclick = () => act("POST", `${id}/stop`).then(() => card.focus());
  card.querySelector(".delete").onclick = () => confirm(`Delete the results of ${source}?`) && act("DELETE", id);
  return card;
}

async function showResults(card, job) {
  const base = `/start/jobs/${job.id}`;
  const links = job.files.map((name) => link(`${base}/files/${encodeURIComponent(name)}`, name));
  const hasText = job.has_text && !isBusy(job);
  if (hasText && !job.files.includes(`${job.stem}.txt`)) links.unshift(link(`${base}/text`, `${job.stem}.txt`));
  card.querySelector(".files").replaceChildren(...(job.files.length ? links : []));
  if (!hasText) return;
  const text = await (await fetch(`${base}/text`)).text();
  const shown = text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}\n… The download has the rest.` : text;
  Object.assign(card.querySelector(".text"), { textContent: shown || "No text was read.", hidden: !text && job.state === "failed" });
}

function update(card, job) {
  const [reached, length] = job.progress ?? [];
  const progress = card.querySelector("progress");
  if (length) progress.value = reached / length;
  card.dataset.state = job.state;
  fill(card, {
    ".state": STATES[job.state],
    ".reached": job.progress ? clock(reached) + (length ? ` of ${clock(length)}` : "") : "",
    ".messages": job.messages.map(sentence).join("\n"),
    ".stop": !job.serves ? "Cancel" : isBusy(job) ? "Stop" : "Close its page",
  });
  const shown = {
    ".advance": job.state === "running" && (job.progress || !job.has_page),
    ".watch": job.has_page,
    ".editor": job.has_editor,
    ".stop": isBusy(job) || job.serves,
    ".delete": !isBusy(job),
  };
  for (const [part, isShown] of Object.entries(shown)) card.querySelector(part).hidden = !isShown;
  const results = JSON.stringify([isBusy(job), job.files]);
  if (card.dataset.results === results) return;
  card.dataset.results = results;
  showResults(card, job).catch(() => delete card.dataset.results);
}

function show(jobs) {
  for (const [id, card] of cards) {
    if (jobs.some((job) => job.id === id)) continue;
    card.remove();
    cards.delete(id);
  }
  for (const job of jobs.toReversed()) {
    if (!cards.has(job.id)) byId("jobs").prepend(cards.set(job.id, create(job)).get(job.id));
    update(cards.get(job.id), job);
    if (job.id === awaitedPage && job.has_page) {
      awaitedPage = null;
      if (byId("uploading").hidden) location.assign("/");
    }
  }
}

export async function refresh() {
  clearTimeout(timer);
  const attempt = ++latest;
  const jobs = await ask("GET", "jobs").catch(() => null);
  if (attempt !== latest) return;
  timer = setTimeout(refresh, jobs?.some(isBusy) ? BUSY_POLL_MS : IDLE_POLL_MS);
  if (!jobs) return showConnection((await askIfRefused()) ? "Waiting for the token" : "Disconnected, trying again", "lost");
  stopAsking();
  showConnection("Connected", "open");
  show(jobs);
}

/** For a job that this tab has started: goes to its card, and on to its page once that is up. */
export async function follow(job) {
  awaitedPage = job.id;
  await refresh();
  cards.get(job.id)?.focus();
}
