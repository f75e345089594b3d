// The film beside the cues. Times are milliseconds.
// Where the browser cannot play the file, a server's single frames stand in for it, or the user chooses another copy.

class Player {
  #until = Infinity;
  #still = null;

  /** `links` has the addresses of the `video` and of its `frames`, and its `duration` in seconds, where known. */
  constructor(element, links, onTime) {
    [this.video, this.notice, this.slider] = ["video", "#unplayable", "#position"].map((part) => element.querySelector(part));
    this.links = links;
    this.onTime = onTime;
    this.time = 0;
    this.video.onloadedmetadata = () => (this.video.videoWidth ? this.#showVideo() : this.#doWithoutVideo());
    this.video.onerror = () => this.#doWithoutVideo();
    this.video.onplay = () => this.#follow();
    this.video.onclick = () => this.toggle();
    const slide = () => this.seek(Math.round(1000 * this.slider.value));
    this.slider.oninput = () => this.#still || slide(); // a server is asked only for the frame at which it stops
    this.slider.onchange = slide;
    this.notice.querySelector("input").onchange = ({ target }) => (this.video.src = URL.createObjectURL(target.files[0]));
    if (links.video) this.video.src = links.video;
    else this.#doWithoutVideo();
  }

  get hasPicture() { return !this.video.hidden || this.#still !== null; }

  seek(time) {
    this.time = Math.max(time, 0);
    this.#until = Infinity;
    // Times are rounded to the millisecond, so the exact one may still belong to the frame before.
    const seconds = (this.time + 0.9) / 1000;
    if (!this.video.hidden) this.video.currentTime = seconds;
    if (this.#still) this.#still.src = `${this.links.frames}?time=${seconds}`;
    this.slider.value = seconds;
    this.onTime();
  }

  play(from, until) {
    this.seek(from);
    this.#until = until;
    if (!this.video.hidden) this.video.play().catch(() => {}); // a pause may overtake it
  }

  toggle() {
    if (this.video.paused) this.play(this.time, Infinity);
    else this.video.pause();
  }

  /** On every frame while it plays, since "timeupdate" comes only four times a second. */
  #follow() {
    this.time = Math.floor(1000 * this.video.currentTime);
    this.slider.value = this.video.currentTime;
    if (this.time >= this.#until) {
      this.video.pause();
      this.seek(this.#until);
    }
    this.onTime();
    if (!this.video.paused) requestAnimationFrame(() => this.#follow());
  }

  #offerSlider(seconds) {
    Object.assign(this.slider, { max: seconds, hidden: !(0 < seconds && seconds < Infinity) });
  }

  #showVideo() {
    this.#still?.remove();
    this.#still = null;
    this.video.hidden = false;
    this.notice.hidden = true;
    this.#offerSlider(this.video.duration);
    this.seek(this.time);
  }

  #doWithoutVideo() {
    const { frames, duration } = this.links;
    this.video.hidden = true;
    this.notice.hidden = false;
    this.notice.firstElementChild.textContent = frames
      ? "This browser cannot play the video, so single frames are shown."
      : "The video was not found, or this browser cannot play it.";
    if (!frames || this.#still) return;
    this.#still = Object.assign(new Image(), { alt: "The film at the chosen time" });
    this.video.after(this.#still);
    this.#offerSlider(Number(duration));
    this.seek(this.time);
  }
}
