// The client's half of Noise_NX_25519_AESGCM_SHA256, and the cipher of data packets.
import { concat, toBytes, toText } from "./bits.js";
import { ConnectionError, violation } from "./errors.js";

const VERSION = [0, 1];
const [CONNECT, COOKIE, WELCOME, REFUSAL] = [1, 2, 3, 4];
const CONNECT_SIZE = 200;
const WELCOME_SIZE = 113;
const MAX_BAD_WELCOMES = 8;

/** @typedef {{ send: CryptoKey, receive: CryptoKey }} Keys */

/** @param {ArrayLike<number>[]} parts */
const hash = async (...parts) => new Uint8Array(await crypto.subtle.digest("SHA-256", concat(parts)));

/** @param {ArrayLike<number>} bytes */
const aesKey = (bytes) => crypto.subtle.importKey("raw", concat([bytes]), "AES-GCM", false, ["encrypt", "decrypt"]);

/**
 * Noise's split is HKDF with the chaining key as its salt.
 * @param {Uint8Array} chain
 * @param {Uint8Array} secret
 */
async function split(chain, secret) {
  const key = await crypto.subtle.importKey("raw", concat([secret]), "HKDF", false, ["deriveBits"]);
  const hkdf = { name: "HKDF", hash: "SHA-256", salt: chain, info: new Uint8Array() };
  const both = new Uint8Array(await crypto.subtle.deriveBits(hkdf, key, 512));
  return [both.slice(0, 32), both.slice(32)];
}

/**
 * @param {number} number
 * @param {Uint8Array} additionalData
 */
function gcm(number, additionalData) {
  const iv = new Uint8Array(12);
  new DataView(iv.buffer).setBigUint64(4, BigInt(number));
  return { name: "AES-GCM", iv, additionalData };
}

/**
 * @param {CryptoKey} key
 * @param {number} number
 * @param {Uint8Array} associated
 * @param {Uint8Array} sealed
 */
export async function open(key, number, associated, sealed) {
  return new Uint8Array(await crypto.subtle.decrypt(gcm(number, associated), key, concat([sealed])));
}

/**
 * @param {CryptoKey} key
 * @param {number} number
 * @param {Uint8Array} frames
 */
export async function sealPacket(key, number, frames) {
  const low = number % 2 ** 23;
  const header = Uint8Array.of(0x80 | (low >> 16), low >> 8, low);
  return concat([header, new Uint8Array(await crypto.subtle.encrypt(gcm(number, header), key, concat([frames])))]);
}

export class Handshake {
  #cookie = new Uint8Array(16);
  #badWelcomes = 0;

  /** @param {string | undefined} pin */
  static async start(pin) {
    try {
      const pair = /** @type {CryptoKeyPair} */ (await crypto.subtle.generateKey("X25519", false, ["deriveBits"]));
      return new Handshake(pair.privateKey, new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey)), pin);
    } catch {
      throw new ConnectionError(
        "unsupported",
        "WebCrypto with X25519 is missing: use a current browser, on a page from https or localhost",
      );
    }
  }

  /**
   * @param {CryptoKey} privateKey
   * @param {Uint8Array} publicKey
   * @param {string | undefined} pin
   */
  constructor(privateKey, publicKey, pin) {
    this.privateKey = privateKey;
    this.publicKey = publicKey;
    this.pin = pin;
  }

  connectPacket() {
    const packet = new Uint8Array(CONNECT_SIZE);
    packet.set(concat([[CONNECT], toBytes("GMHS"), VERSION, this.publicKey, this.#cookie]));
    return packet;
  }

  /**
   * Gives the keys once a good Welcome has come.
   * @param {Uint8Array} packet
   * @returns {Promise<Keys | undefined>}
   */
  async receive(packet) {
    if (packet.length < 17 || packet.subarray(1, 17).some((byte, i) => byte !== this.publicKey[i])) return;
    if (packet[0] === REFUSAL) throw new ConnectionError("refused", toText(packet.subarray(17)));
    if (packet[0] === COOKIE && packet.length === 33) this.#cookie = packet.slice(17);
    if (packet[0] !== WELCOME || packet.length !== WELCOME_SIZE) return;

    const welcome = await this.#openWelcome(packet).catch(() => undefined);
    if (!welcome) {
      if (++this.#badWelcomes >= MAX_BAD_WELCOMES) throw violation("its handshake does not decrypt");
      return;
    }
    if (this.pin !== undefined && this.pin.toLowerCase() !== welcome.serverKey) {
      throw new ConnectionError("key", `the server's key is ${welcome.serverKey}, not the pinned ${this.pin}`);
    }
    return welcome.keys;
  }

  /** @param {Uint8Array} theirs */
  async #agree(theirs) {
    const key = await crypto.subtle.importKey("raw", concat([theirs]), "X25519", false, []);
    return new Uint8Array(await crypto.subtle.deriveBits({ name: "X25519", public: key }, this.privateKey, 256));
  }

  /** @param {Uint8Array} packet */
  async #openWelcome(packet) {
    const [ephemeral, sealed, tag] = [packet.subarray(17, 49), packet.subarray(49, 97), packet.subarray(97)];
    const protocol = toBytes("Noise_NX_25519_AESGCM_SHA256\0\0\0\0");
    let transcript = await hash(protocol, toBytes("gamehost"), VERSION);
    for (const part of [this.publicKey, [], ephemeral]) transcript = await hash(transcript, part);

    const [chain, firstKey] = await split(protocol, await this.#agree(ephemeral));
    const serverKey = await open(await aesKey(firstKey), 0, transcript, sealed);
    const [lastChain, secondKey] = await split(chain, await this.#agree(serverKey));
    await open(await aesKey(secondKey), 0, await hash(transcript, sealed), tag);
    const [send, receive] = await Promise.all((await split(lastChain, new Uint8Array())).map(aesKey));
    return {
      keys: { send, receive },
      serverKey: Array.from(serverKey, (byte) => byte.toString(16).padStart(2, "0")).join(""),
    };
  }
}
