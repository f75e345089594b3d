// The search page: asks for hits as the words are typed. The address keeps the words, for a reload or a bookmark.
import { byId, fill, fromTemplate } from "../dom.js";
import { moveByKeys, showEntry } from "../entries.js";
import { emit, showConnection } from "../messages.js";
import { askIfRefused, stopAsking } from "../token.js";
import { play } from "./player.js";

const PAGE_SIZE = 100;
const MATCHES = { "look-alike": "similar characters", partial: "start of a word", near: "one letter differs", scattered: "words apart" };
const [search, list, more] = ["search", "hits", "more"].map(byId);
const about = await (await fetch("/search")).json();
let limit = PAGE_SIZE;
let latest = 0;

function rowFor(hit) {
  const row = fromTemplate("hit");
  showEntry(row, hit, [hit.source, !hit.box && "subtitle track", MATCHES[hit.match]]);
  row.firstElementChild.onclick = ({ currentTarget }) => {
    for (const button of list.querySelectorAll("button")) button.ariaCurrent = button === currentTarget;
    play(hit);
  };
  return row;
}

async function refresh() {
  const [attempt, q] = [++latest, search.value.trim()];
  const response = await fetch(`/search/hits?${new URLSearchParams({ q, limit })}`).catch(() => null);
  const answer = await (response?.ok ? response.json() : response?.text());
  if (attempt !== latest) return;
  if (!response || response.status === 401) return showConnection((await askIfRefused()) ? "Waiting for the token" : "Disconnected", "lost");
  stopAsking();
  showConnection("Connected", "open");
  const hits = response.ok ? answer : [];
  list.replaceChildren(...hits.map(rowFor));
  more.hidden = hits.length < limit;
  const counted = hits.length ? `${hits.length}${more.hidden ? "" : " or more"} ${hits.length > 1 ? "hits" : "hit"}` : "Nothing matches.";
  fill(document, { "#summary": !response.ok ? answer : q ? counted : `Texts in the index: ${about.total}` });
}

search.oninput = () => {
  limit = PAGE_SIZE;
  history.replaceState(null, "", `#${encodeURIComponent(search.value)}`);
  refresh();
};
more.onclick = async () => {
  const shown = list.children.length;
  limit += PAGE_SIZE;
  await refresh();
  list.querySelectorAll("button")[shown]?.focus();
};

moveByKeys(search, list);
if (about.has_start_page) emit({ type: "start-page", label: "Start page" });
search.value ||= new URLSearchParams(`q=${location.hash.slice(1)}`).get("q") || about.words;
refresh();
