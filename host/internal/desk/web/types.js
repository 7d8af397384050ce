// The JSON that the host sends. The Go structs of the same names say what each field means.

/** @import { Drawn, MapView, Status, TileObjectChange } from "/client/types.js" */

/**
 * @typedef {{ID: number, Time: string, Level: string, Source: string, Category: string, Message: string,
 *   Details: string, Traceback: string}} Entry
 */
/** @typedef {{Name?: string, Pass?: string, PlayersLink?: string, Log?: Entry[]}} News */

/** @typedef {Drawn & {Owner: number, Role: string, RemoteRole: string, Range?: number, Withheld?: boolean}} Actor */
/**
 * @typedef {{Name: string, Kind: string, Type: string, Replicate: string, ReadOnly: string, Choices: string[] | null,
 *   Value: unknown}} Property
 */
/** @typedef {{ID: number, Name: string, Class: string, Properties: Property[]}} Inspected */
/**
 * @typedef {{Name: string, State: string, Map: string, Available: string[] | null, Features: string[] | null,
 *   Timeline: {State: string, Time: number}[] | null}} Experience
 */
/** @typedef {{BytesSent: number, BytesReceived: number}} Bytes */
/** @typedef {Bytes & {Name: string, Address: string, RoundTrip: number, Loss: number, Actors: number, Corrections: number, LastCorrected: string}} Connection */
/** @typedef {Record<string, number> | null} Counts */
/**
 * @typedef {Bytes & {Connections: Connection[] | null, Classes: Counts, Properties: Counts, DroppedCalls: Counts,
 *   RPCs: Record<string, {Calls: number, Bytes: number}> | null}} Traffic
 */
/** @typedef {{Frames: number, Callbacks: {Class: string, Name: string, Calls: number, Seconds: number}[] | null}} Profile */
/**
 * @typedef {{NetMode: string, Frame: number, Time: number, Experience: Experience,
 *   Players: {ID: number, ViewTarget: number, Name: string}[], Actors: Actor[], ActorCount: number,
 *   Selected: Inspected[] | null, Traffic: Traffic, Profile: Profile, TileObjects: TileObjectChange[] | null,
 *   Art?: {Version: string, Map: MapView | null, Assets: Status["Assets"]}}} World
 */
/** @typedef {{Latency: number, Jitter: number, Loss: number}} Network */
/**
 * @typedef {{Rooms: {Name: string, Playlist: string}[], Machines: {ID: number, Name: string}[], Paused: boolean, Held: boolean,
 *   Network: Network, Log: Entry[], World: World | null}} State
 */

export {};
