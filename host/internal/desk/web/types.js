// The JSON that the host sends. The Go structs of the same names say what each field means.

/** @typedef {{X: number, Y: number, Z: number}} Vector */
/**
 * @typedef {{Shape: string, Location: Vector, Yaw: number, Size: Vector, Points?: Vector[], Color?: string,
 *   Opacity: number, Sprite?: string, Label?: string, Layer: number}} Visual
 */
/** @typedef {{ID: number, Name: string, Class: string, Team: number, Location: Vector, Visuals: Visual[] | null}} Drawn */
/**
 * @typedef {{ID: number, Name: string, Kind: string, Anchor: string, Text: string, Color?: string, Scale: number,
 *   Value: number, Max: number, Items?: string[], Enabled: boolean, MaxLength?: number}} Widget
 */
/** @typedef {{ID: number, Tag: string, Location: Vector, Magnitude: number, Age: number}} Cue */
/** @typedef {{Location: Vector, Rotation: {Pitch: number}, FieldOfView: number}} Camera */
/** @typedef {{Time: number, Camera: Camera, Pawn: number, Actors: Drawn[], Widgets: Widget[], Cues: Cue[]}} Screen */
/**
 * @typedef {{ID: number, Time: string, Level: string, Source: string, Category: string, Message: string,
 *   Details: string, Traceback: string}} Entry
 */
/** @typedef {{Action: string, Keys: string[]}} Control */
/**
 * @typedef {{Player: string, Experience: string, Paused: boolean, RoundTrip: number, Screen: Screen | null,
 *   Controls: Control[] | null, Notices: Entry[] | null, Ended: string}} Frame
 */
/** @typedef {{Seen: true} | {Key: string, Value: Vector} | {Click: number} | {Submit: number, Text: string}} Input */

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
/** @typedef {Bytes & {Name: string, Address: string, RoundTrip: number, Loss: number, Actors: number}} Connection */
/** @typedef {Record<string, number> | null} Counts */
/**
 * @typedef {Bytes & {Connections: Connection[] | null, Classes: Counts, Properties: Counts, DroppedCalls: Counts,
 *   RPCs: Record<string, {Calls: number, Bytes: number}> | null}} Traffic
 */
/** @typedef {{Frames: number, Callbacks: {Class: string, Name: string, Calls: number, Seconds: number}[] | null}} Profile */
/**
 * @typedef {{NetMode: string, Frame: number, Time: number, Experience: Experience,
 *   Players: {ID: number, ViewTarget: number, Name: string}[], Actors: Actor[], ActorCount: number,
 *   Selected: Inspected[] | null, Traffic: Traffic, Profile: Profile}} World
 */
/** @typedef {{Latency: number, Jitter: number, Loss: number}} Network */
/**
 * @typedef {{Rooms: {Name: string, Playlist: string}[], Machines: {ID: number, Name: string}[], Paused: boolean,
 *   Network: Network, Log: Entry[], World: World | null}} State
 */

export {};
