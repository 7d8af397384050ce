// The JSON that the host sends. The Go structs of the same names say what each field means.

/** @import { Drawn, MapView, Status, TileObjectChange, Vector } from "/client/types.js" */

/**
 * @typedef {{ID: number, Time: string, Level: string, Source: string, Category: string, Message: string,
 *   Details: string, Traceback: string, Room: string, Frame?: number, Place?: string, GameTime?: number, Repeats?: number}} Entry
 */
/** @typedef {{Name?: string, Pass?: string, PlayersLink?: string, Log?: Entry[], Shapes?: Shape[]}} News */
/** @typedef {{Kind: string, Location: Vector, End?: Vector, Radius?: number, Size?: Vector, Yaw?: number, Text?: string, Color: string}} Shape */
/** @typedef {{Colliders: boolean, Paths: boolean}} Overlays */

/** @typedef {Drawn & {Owner: number, Role: string, RemoteRole: string, Label?: string, Range?: number, Withheld?: string}} Actor */
/**
 * @typedef {{Name: string, Kind: string, Type: string, Replicate: string, ReadOnly: string, Choices: string[] | null,
 *   Value: unknown, BuiltIn: boolean}} Property
 */
/** @typedef {{ID: number, Name: string, Class: string, Properties: Property[], Fields: [string, string][] | null}} Inspected */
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
/** @typedef {{Since: number, Frames: number, Callbacks: {Class: string, Name: string, Calls: number, Seconds: number}[] | null}} Profile */
/**
 * @typedef {{NetMode: string, Frame: number, Time: number, TimeDilation: number, Experience: Experience,
 *   Shapes: Shape[] | null, Repeats: Record<string, number>,
 *   Players: {ID: number, ViewTarget: number, Name: string}[], Actors: Actor[], ActorCount: number,
 *   Selected: Inspected[] | null, Traffic: Traffic, Profile: Profile, TileObjects: TileObjectChange[] | null,
 *   Art?: {Version: string, Map: MapView | null, Assets: Status["Assets"], Missing: boolean}}} World
 */
/** @typedef {{Latency: number, Jitter: number, Loss: number}} Network */
/**
 * @typedef {{Rooms: {Name: string, Playlist: string}[], Machines: {ID: number, Name: string}[], Paused: boolean,
 *   Network: Network, Log: Entry[], Problems: Entry[], FrameTimes: number[] | null, FrameBudget: number,
 *   Replay: Replay | null, World: World | null, NoWorld: string}} State
 */
/**
 * @typedef {{Pass: number, Frame: number, Goal: number, Length: number, FrameSeconds: number, Speed: number,
 *   Errors: {Frame: number, Message: string}[], Problem: string}} Replay
 */
/** @typedef {{Name: string, Size: number, Written: string}} Recording */

export {};
