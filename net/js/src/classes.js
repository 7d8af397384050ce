import { violation } from "./errors.js";
import { holdsRefs, readType, readValue, weigh } from "./values.js";
/** @import { BitReader } from "./bits.js" */
/** @import { Type } from "./values.js" */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} declaration equal for two fields whose value survives a reload
 * @property {boolean} hidden by a subclass's field of the same name
 * @property {Type} type
 * @property {boolean} holdsRefs
 * @property {unknown} initial
 *
 * @typedef {object} Rpc
 * @property {string} name
 * @property {string} title
 * @property {boolean} toServer
 * @property {Type[]} params
 * @property {number} signature
 * @property {boolean} reliable
 */

const MAX_DESCRIPTION = 4 << 20;

/** @param {string} id */
const nameOf = (id) => id.slice(id.lastIndexOf(":") + 1);

/** A class, as the server describes it. */
export class NetClass {
  /** @param {BitReader} reader */
  constructor(reader) {
    if (reader.data.length > MAX_DESCRIPTION) throw violation("a class is too large");
    const ids = reader.repeat(reader.uint(), () => reader.text());
    if (ids.length === 0) throw violation("a class has no name");
    this.name = nameOf(ids[0]);
    this.lineage = new Set([...ids, ...ids.map(nameOf)]);
    this.fields = reader.repeat(reader.uint(), () => readField(reader.stream()));
    this.indexes = new Map(this.fields.flatMap((field, index) => (field.hidden ? [] : [[field.name, index]])));

    const rpcs = reader.repeat(reader.uint(), () => readRpc(reader, this.name));
    this.rpcsByName = new Map(rpcs.map((rpc) => [rpc.name, rpc]));
    this.rpcsBySignature = new Map(rpcs.map((rpc) => [rpc.signature, rpc]));
    this.weight = this.fields.reduce((sum, field) => sum + weigh(field.initial), 1024 + 64 * reader.data.length);
  }
}

/**
 * @param {BitReader} reader
 * @returns {Field}
 */
function readField(reader) {
  const name = reader.text();
  const hidden = reader.small() > 0;
  reader.bits(4); // The condition, which the server applies.
  const type = readType(reader);
  return { name, declaration: reader.data.join(), hidden, type, holdsRefs: holdsRefs(type), initial: readValue(reader, type) };
}

/**
 * @param {BitReader} reader
 * @param {string} className
 * @returns {Rpc}
 */
function readRpc(reader, className) {
  const head = reader.stream();
  const name = head.text();
  const toServer = head.bits(2) === 0;
  const params = head.repeat(head.small(), () => readType(head));
  return { name, title: `${className}.${name}`, toServer, params, signature: reader.bits(32), reliable: !reader.bit() };
}
