// The cues as corrected so far. A cue is never changed in place, so a step of undo is just an earlier list.

/** An empty row would end a cue early in SubRip. */
const tidied = (text) => text.normalize("NFC").split("\n").map((row) => row.trim()).filter(Boolean).join("\n");

const NEW_CUE_MS = 2000;

class Draft {
  #past = [];
  #future = [];
  #time = 0; // when the cues were last changed, in this tab or another

  constructor(film) {
    this.key = `streamtext-review-${film.key}`;
    this.isKept = true;
    this.cues = film.cues;
    this.catchUp();
  }

  /** Takes over the stored cues if they are newer, as after an edit in another tab. Gives whether they were. */
  catchUp() {
    let copies = [];
    try {
      copies = [history.state];
      copies.push(JSON.parse(localStorage.getItem(this.key)));
    } catch {
      this.isKept = false;
    }
    const [newest] = copies.filter((copy) => copy?.key === this.key).sort((a, b) => b.time - a.time);
    if (!(newest?.time > this.#time)) return false;
    // Unchanged cues stay the same objects, and so keep their elements and whatever is being typed in them.
    const own = Map.groupBy(this.cues, (cue) => JSON.stringify(cue));
    this.cues = newest.cues.map((cue) => own.get(JSON.stringify(cue))?.shift() ?? cue);
    this.#time = newest.time;
    this.#past = []; // an earlier list lacks the other tab's edits
    this.#future = [];
    return true;
  }

  get taken() { return this.cues.filter((cue) => cue.taken); }
  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }

  /** Each of these gives the cue that takes the place of the one given. */
  change(cue, changes) {
    return this.#exchange([cue], [{ ...cue, ...changes }]);
  }

  retype(cue, text) {
    text = tidied(text);
    return this.change(cue, text ? { text, doubtful: false, checked: true } : { taken: false });
  }

  /** A cue for a line that was missed. It ends where the next begins, if that is soon. */
  insert(start) {
    const next = this.taken.find((cue) => cue.start > start);
    const end = Math.min(start + NEW_CUE_MS, next?.start ?? Infinity);
    const cue = { start, end, text: "[new cue]", confidence: 0, doubtful: true, unread: true, taken: true, position: "", pictures: [] };
    this.#commit([...this.cues, cue].sort((a, b) => a.start - b.start));
    return cue;
  }

  merge(cue) {
    const next = this.taken[this.taken.indexOf(cue) + 1];
    if (!cue.taken || !next) return cue;
    const merged = {
      ...cue,
      end: Math.max(cue.end, next.end),
      text: cue.text === next.text ? cue.text : `${cue.text}\n${next.text}`,
      pictures: [...new Set([...cue.pictures, ...next.pictures])],
      confidence: Math.min(cue.confidence, next.confidence),
      doubtful: cue.doubtful || next.doubtful,
    };
    return this.#exchange([cue, next], [merged]);
  }

  /** At the index `at` of `text`, else at the line break or the space nearest its middle. Time goes with length. */
  split(cue, text = cue.text, at = undefined) {
    const breaks = [...text.matchAll(text.includes("\n") ? /\n/g : text.includes(" ") ? / /g : /\P{M}/gu)];
    const offCentre = (match) => Math.abs(match.index - text.length / 2);
    at ??= breaks.sort((a, b) => offCentre(a) - offCentre(b))[0].index;
    const [first, second] = [tidied(text.slice(0, at)), tidied(text.slice(at))];
    if (!first || !second) return cue;
    const middle = Math.round(cue.start + ((cue.end - cue.start) * first.length) / (first.length + second.length));
    return this.#exchange([cue], [{ ...cue, text: first, end: middle }, { ...cue, text: second, start: middle }]);
  }

  /** Gives the number of cues that changed. */
  replace(find, put, wholeWords) {
    const literal = find.normalize("NFC").replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const letter = "[\\p{L}\\p{M}\\p{N}]";
    const pattern = new RegExp(wholeWords ? `(?<!${letter})${literal}(?!${letter})` : literal, "gu");
    const cues = this.cues.map((cue) => {
      const text = tidied(cue.text.replace(pattern, () => put));
      return text === cue.text || !cue.taken ? cue : { ...cue, ...(text ? { text } : { taken: false }) };
    });
    const count = cues.filter((cue, index) => cue !== this.cues[index]).length;
    if (count) this.#commit(cues);
    return count;
  }

  /** These two give a cue that the step changed. */
  undo() { return this.#step(this.#past, this.#future); }
  redo() { return this.#step(this.#future, this.#past); }

  #step(from, to) {
    if (!from.length) return undefined;
    const before = new Set(this.cues);
    to.push(this.cues);
    this.#keep(from.pop());
    return this.cues.find((cue) => !before.has(cue));
  }

  #exchange(old, fresh) {
    const cues = this.cues.flatMap((cue) => (cue === old[0] ? fresh : old.includes(cue) ? [] : [cue]));
    this.#commit(cues.sort((a, b) => a.start - b.start));
    return fresh[0];
  }

  #commit(cues) {
    this.#past.push(this.cues);
    this.#future = [];
    this.#keep(cues);
  }

  /** In the tab's history too, since Chromium now and then reloads a local file with an empty storage. */
  #keep(cues) {
    this.cues = cues;
    this.#time = Math.max(Date.now(), this.#time + 1);
    const copy = { key: this.key, time: this.#time, cues };
    try {
      localStorage.setItem(this.key, JSON.stringify(copy));
      history.replaceState(copy, "");
      this.isKept = true;
    } catch {
      this.isKept = false; // storage is full or forbidden, and the page says so
    }
  }
}
