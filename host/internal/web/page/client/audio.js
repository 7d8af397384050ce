// Plays a screen's sounds: those of effects once, and loops and music for as long as the screen has them.

/** @import { Assets } from "./assets.js" */
/** @import { Renderer, Screen, Sound, Vector } from "./types.js" */
import { find } from "./dom.js";
import { NewEffects, reach } from "./effects.js";
import { recall, remember } from "./memory.js";

const MUTED_KEY = "gamehost muted";
const SOUND_FILE = /\.(wav|ogg|mp3)$/i;
/** More one-off sounds than this at a time are noise, and the rest are left out. */
const MOST_VOICES = 24;
/** A one-off sound that takes longer than this to load would come at the wrong moment. */
const LATE_MILLISECONDS = 400;
/** In seconds: how fast a loop follows a change, and how fast music fades. */
const LOOP_EASE = 0.03;
const MUSIC_EASE = 0.25;
/** A sound at the edge of the window is this far to one side, where 1 is in one ear only. */
const WIDEST_PAN = 0.7;

/** @typedef {{gain: number, pan: number, pitch: number}} Mix */
/** @typedef {{source: AudioBufferSourceNode, gain: GainNode, panner: StereoPannerNode}} Voice */

export class AudioPlayer {
  /** It is made at the player's first key or click, since a browser allows no sound before that. @type {AudioContext | undefined} */
  #context;
  /** Every voice goes through this, which keeps many at once from clipping. @type {AudioNode | undefined} */
  #output;
  #isMuted = recall(MUTED_KEY) === "true";
  #button = find("button", "sound");
  #newEffects = new NewEffects();
  #voices = 0;
  /** By path. One that could not be decoded has no buffer. @type {Map<string, {version: string, buffer: Promise<AudioBuffer | undefined>}>} */
  #buffers = new Map();
  /** The loops and the music, by what they play. @type {Map<string, {voice?: Voice, ease: number}>} */
  #loops = new Map();

  /**
   * @param {Assets} assets
   * @param {Renderer} renderer
   */
  constructor(assets, renderer) {
    this.assets = assets;
    this.renderer = renderer;
    assets.onChange((path) => SOUND_FILE.test(path) && (this.#button.hidden = false));
    this.#button.ariaPressed = String(!this.#isMuted);
    this.#button.onclick = () => {
      this.#isMuted = !this.#isMuted;
      this.#button.ariaPressed = String(!this.#isMuted);
      remember(MUTED_KEY, String(this.#isMuted));
      this.#wake();
    };
    for (const gesture of ["keydown", "mousedown", "pointerup"]) addEventListener(gesture, () => this.#wake(), { capture: true });
    document.addEventListener("visibilitychange", () => this.#context && this.#wake());
  }

  #wake() {
    if (this.#isMuted || document.hidden) return void this.#context?.suspend();
    if (!this.#context) {
      this.#context = new AudioContext();
      this.#output = new DynamicsCompressorNode(this.#context, { threshold: -6, knee: 6 });
      this.#output.connect(this.#context.destination);
    }
    if (this.#context.state !== "running") this.#context.resume().catch(() => {}); // the next gesture tries again
  }

  /** @param {Screen} screen */
  play(screen) {
    const effects = this.#newEffects.take(screen);
    if (this.#context?.state !== "running") return;
    for (const { Sound, Location } of effects) if (Sound) this.#playOnce(Sound.File, this.#mixOf(screen, Sound, Location));
    const wanted = screen.Loops.map((loop) => this.#keepLooping(`loop ${loop.ID}`, loop.File, this.#mixOf(screen, loop, loop.Location), LOOP_EASE));
    if (screen.Music) wanted.push(this.#keepLooping("music", screen.Music.File, { gain: screen.Music.Volume, pan: 0, pitch: 1 }, MUSIC_EASE));
    this.stop(wanted);
  }

  /**
   * Fades out the loops and the music.
   * @param {string[]} [except] the keys of those that go on
   */
  stop(except = []) {
    for (const [key, { voice, ease }] of this.#loops) {
      if (except.includes(key)) continue;
      this.#loops.delete(key);
      voice?.gain.gain.setTargetAtTime(0, voice.gain.context.currentTime, ease);
      voice?.source.stop(voice.gain.context.currentTime + 5 * ease);
    }
  }

  /**
   * @param {Screen} screen
   * @param {Sound} sound
   * @param {Vector | undefined} location
   * @returns {Mix}
   */
  #mixOf(screen, { Volume, Pitch, PitchSpread, Range }, location) {
    const point = location && Range > 0 ? this.renderer.toPage(location) : undefined;
    const side = point ? (2 * point.x) / innerWidth - 1 : 0;
    return {
      gain: Volume * reach(screen, location, Range),
      pan: WIDEST_PAN * Math.max(-1, Math.min(1, side || 0)),
      pitch: Pitch * (1 + PitchSpread * (2 * Math.random() - 1)),
    };
  }

  /**
   * @param {string} file
   * @param {Mix} mix
   */
  async #playOnce(file, mix) {
    if (!(mix.gain > 0)) return;
    const askedAt = performance.now();
    const buffer = await this.#bufferOf(file);
    if (!buffer || this.#voices >= MOST_VOICES || performance.now() - askedAt > LATE_MILLISECONDS) return;
    this.#voices++;
    this.#startVoice(buffer, mix, false).source.addEventListener("ended", () => this.#voices--);
  }

  /**
   * Starts a loop, or brings it up to date. A file that is saved anew has another key, so it starts again.
   * @param {string} name
   * @param {string} file
   * @param {Mix} mix
   * @param {number} ease
   * @returns {string} its key
   */
  #keepLooping(name, file, mix, ease) {
    const key = `${name} ${file} ${this.assets.version(`assets/${file}`)}`;
    const loop = this.#loops.get(key) ?? { ease };
    if (!this.#loops.has(key)) {
      this.#loops.set(key, loop);
      this.#bufferOf(file).then((buffer) => {
        if (buffer && this.#loops.get(key) === loop) loop.voice = this.#startVoice(buffer, { ...mix, gain: 0 }, true);
      });
    }
    if (loop.voice) {
      const { source, gain, panner } = loop.voice;
      const now = gain.context.currentTime;
      gain.gain.setTargetAtTime(mix.gain, now, ease);
      panner.pan.setTargetAtTime(mix.pan, now, ease);
      source.playbackRate.setTargetAtTime(mix.pitch, now, ease);
    }
    return key;
  }

  /**
   * @param {AudioBuffer} buffer
   * @param {Mix} mix
   * @param {boolean} loop
   * @returns {Voice}
   */
  #startVoice(buffer, mix, loop) {
    const output = /** @type {AudioNode} */ (this.#output);
    const source = new AudioBufferSourceNode(output.context, { buffer, loop, playbackRate: mix.pitch });
    const gain = new GainNode(output.context, { gain: mix.gain });
    const panner = new StereoPannerNode(output.context, { pan: mix.pan });
    source.connect(gain).connect(panner).connect(output);
    source.addEventListener("ended", () => panner.disconnect());
    source.start();
    return { source, gain, panner };
  }

  /** @param {string} file */
  #bufferOf(file) {
    const path = `assets/${file}`;
    const version = this.assets.version(path);
    let known = this.#buffers.get(path);
    if (known?.version !== version) {
      known = { version, buffer: this.#decode(path) };
      if (this.assets.has(path)) this.#buffers.set(path, known);
    }
    return known.buffer;
  }

  /** @param {string} path */
  async #decode(path) {
    const bytes = await this.assets.bytes(path).catch(() => undefined); // it has warned
    return bytes && this.#context?.decodeAudioData(bytes).catch(() => void this.assets.warn(path, "the sound is damaged, or this browser cannot play its format"));
  }
}
