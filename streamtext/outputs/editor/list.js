// Shows a draft's cues. Each has an element for as long as it is unchanged, so a film's worth stays quick.

class CueList {
  #items = new Map();
  #cues = new WeakMap();

  constructor(element, pictures) {
    this.element = element;
    this.pictures = pictures;
  }

  show(cues, current) {
    const wanted = new Set(cues);
    for (const [cue, item] of this.#items) {
      if (!wanted.has(cue)) {
        this.#items.delete(cue);
        item.remove();
      }
    }
    let following = null;
    for (const cue of cues.toReversed()) {
      if (!this.#items.has(cue)) this.#items.set(cue, this.#create(cue));
      const item = this.#items.get(cue);
      if (!item.isConnected || item.nextElementSibling !== following) this.element.insertBefore(item, following);
      following = item;
    }
    this.mark(current);
  }

  /** Hands the element of a cue on to its edited form, so that the focus and the pointer stay where they are. */
  transfer(cue, edited) {
    const item = this.#items.get(cue);
    this.#items.delete(cue);
    this.#items.set(edited, item);
    this.fill(item, edited);
  }

  mark(cue) {
    this.element.querySelector(".current")?.classList.remove("current");
    this.itemOf(cue)?.classList.add("current");
  }

  itemOf(cue) { return this.#items.get(cue); }
  cueAt(element) { return this.#cues.get(element.closest("li")); }

  #create(cue) {
    const item = document.getElementById("cue").content.firstElementChild.cloneNode(true);
    for (const index of cue.pictures) {
      const { jpeg, ratio, column } = this.pictures[index];
      const image = Object.assign(new Image(), { loading: "lazy", alt: "The line in the video" });
      image.src = `data:image/jpeg;base64,${jpeg}`;
      image.style.setProperty("--ratio", ratio);
      image.classList.toggle("column", column);
      item.firstElementChild.append(image);
    }
    this.fill(item, cue);
    return item;
  }

  fill(item, cue) {
    this.#cues.set(item, cue);
    item.classList.toggle("left", !cue.taken);
    item.classList.toggle("doubtful", cue.taken && cue.doubtful);
    item.firstElementChild.dir = LEFTWARD.test(cue.text) ? "rtl" : "ltr";
    Object.assign(item.querySelector("textarea"), { value: cue.text, rows: cue.text.split("\n").length });
    for (const input of item.querySelectorAll("input")) {
      input.value = clock(cue[input.name], { hours: 1 });
      input.style.setProperty("--characters", input.value.length);
    }
    const sureness = cue.unread ? "not read" : `${Math.round(100 * cue.confidence)}% sure`;
    item.querySelector(".verdict").textContent = !cue.taken ? "left out" : cue.checked ? "checked" : sureness;
  }
}
