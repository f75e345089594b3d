// The texts now in view, each under its stroke mask.
import { byId, fill, fromTemplate } from "./dom.js";
import { on } from "./messages.js";
import { isShown, sourceName } from "./views.js";

const UNREAD = {
  script: "In a script that no reader here knows",
  small: "Too small to read",
  unclear: "Too unclear to read",
};
const list = byId("texts");
const cardsOfViews = new Map();

function update(card, run, view, { id, text, unread, confidence, mask }) {
  card.classList.toggle("unread", text === null);
  fill(card, {
    ".id": id,
    ".words": text ?? UNREAD[unread] ?? "Not read",
    ".confidence": text === null ? "" : `${Math.round(confidence * 100)}%`,
  });
  const image = card.querySelector("img");
  // A browser keeps an image by its address, and every run counts its texts from 1.
  const address = `/views/${view}/masks/${id}.png?${run}-${mask}`;
  if (image.getAttribute("src") !== address) image.src = address;
}

function count() {
  const shown = list.querySelectorAll("li:not([hidden])").length;
  byId("now-count").textContent = shown;
  byId("now-empty").hidden = shown > 0;
  list.hidden = shown === 0;
}

on("texts", ({ run, view, texts }) => {
  const before = cardsOfViews.get(view) ?? new Map();
  const cards = new Map();
  for (const text of texts) {
    const card = before.get(text.id) ?? list.appendChild(fromTemplate("text"));
    update(card, run, view, text);
    cards.set(text.id, card);
  }
  for (const [id, card] of before) if (!cards.has(id)) card.remove();
  cardsOfViews.set(view, cards);
  label(view);
  count();
});

// The names are known only once the views are, and a page that joins late may hear of the texts first.
function label(view) {
  for (const card of cardsOfViews.get(view).values()) {
    fill(card, { ".note": sourceName(view) });
    card.hidden = !isShown(sourceName(view));
  }
}

on("views", () => {
  for (const view of cardsOfViews.keys()) label(view);
  count();
});

on("reset", () => {
  cardsOfViews.clear();
  list.replaceChildren();
  count();
});
