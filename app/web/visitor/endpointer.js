// Where speech starts and ends, by loudness above the room's. The server decides if it was speech.

const QUIETEST_VOICE = 0.012;
const ABOVE_ROOM = 3;
const ROOM_SECONDS = 3;
const ONSET_SECONDS = 0.15;
const PAUSE_SECONDS = 0.8;
const LEAD_SECONDS = 0.6;
// What the echo canceller lets through of the guide's own voice must not interrupt the guide.
const OVER_THE_GUIDE = 3;

export class Endpointer {
  blocks = [];
  seconds = 0;
  level = 0;
  started = false;
  #levels = [];
  #loud = 0;
  #quiet = 0;

  get ended() {
    return this.started && this.#quiet >= PAUSE_SECONDS;
  }

  add(block, seconds, guideSpeaks) {
    this.level = Math.sqrt(block.reduce((sum, sample) => sum + sample ** 2, 0) / block.length);
    this.#levels = [...this.#levels, this.level].slice(-Math.ceil(ROOM_SECONDS / seconds));
    const room = this.#levels.toSorted((a, b) => a - b)[Math.floor(this.#levels.length / 10)];
    const needed = Math.max(QUIETEST_VOICE, ABOVE_ROOM * room) * (guideSpeaks ? OVER_THE_GUIDE : 1);
    const isLoud = this.level > needed;
    this.#loud = Math.max(0, this.#loud + (isLoud ? seconds : -seconds / 2));
    this.#quiet = isLoud ? 0 : this.#quiet + seconds;
    this.started ||= this.#loud >= ONSET_SECONDS;
    this.blocks.push(block);
    this.seconds += seconds;
  }

  /** While nobody speaks, keep only enough for a first syllable. */
  forgetSilence(blockSeconds) {
    while (!this.started && this.seconds > LEAD_SECONDS) {
      this.blocks.shift();
      this.seconds -= blockSeconds;
    }
  }

  /** The blocks so far. The room's loudness is remembered. */
  take() {
    const { blocks } = this;
    [this.blocks, this.seconds, this.started, this.#loud, this.#quiet] = [[], 0, false, 0, 0];
    return blocks;
  }
}
