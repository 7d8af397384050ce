// What the game gives the page. The Go structs in runtime/display and host/internal/viewport say what each field means.

/** @typedef {{X: number, Y: number, Z: number}} Vector */
/**
 * @typedef {{Shape: string, Location: Vector, Yaw: number, Size: Vector, Points?: Vector[], Color?: string,
 *   Opacity: number, Sprite?: string, Label?: string, Layer: number, SortByY?: boolean, Upright?: boolean, InMapArt?: boolean,
 *   Sheet?: SpriteSheet, Animation?: string, AnimationStart?: number, PlayRate?: number, Loop?: boolean, Frame?: number,
 *   FlipX?: boolean, FlipY?: boolean, Tint?: string, Fit?: string, Filter?: string}} Visual
 */
/**
 * @typedef {{Columns: number, Rows: number, Margin: number, Spacing: number, FrameRate: number,
 *   Animations?: {Name: string, Frames: number[], FrameRate: number, Loop: boolean}[]}} SpriteSheet
 */
/** @typedef {{Name: string, Min: Vector, Max: Vector, Art?: MapArt}} MapView */
/**
 * @typedef {{TileWidth: number, TileHeight: number, Background?: string, Filter?: string, RenderOrder: string,
 *   Tilesets: Tileset[] | null, Layers: MapLayer[]}} MapArt
 */
/**
 * @typedef {{FirstID: number, Image?: string, KeyColor?: string, TileWidth: number, TileHeight: number, Margin: number, Spacing: number,
 *   OffsetX: number, OffsetY: number, FitsGrid?: boolean, KeepsAspect?: boolean, Tiles?: Tile[]}} Tileset
 */
/** @typedef {{ID: number, Image?: string, X?: number, Y?: number, Width?: number, Height?: number, Animation?: {ID: number, Duration: number}[]}} Tile */
/**
 * @typedef {{Name: string, Offset: Vector, Opacity: number, Tint?: string, Parallax: Vector, ParallaxOrigin: Vector,
 *   AmongActors?: boolean, SortByY?: boolean, Layer: number, Blocks?: TileBlock[], Objects?: TileObject[],
 *   Image?: string, KeyColor?: string, RepeatX?: boolean, RepeatY?: boolean}} MapLayer
 */
/** @typedef {{X: number, Y: number, Width: number, Height: number, Cells: string}} TileBlock */
/**
 * @typedef {{ID: string, Tileset: number, Tile: number, Location: Vector, Size: Vector, Yaw: number, Opacity: number,
 *   FlipX?: boolean, FlipY?: boolean}} TileObject
 */
/** @typedef {{ID: string, Hidden?: boolean, Location: Vector, Yaw: number}} TileObjectChange */
/** @typedef {{ID: number, Name: string, Class: string, Team: number, Location: Vector, Visuals: Visual[] | null}} Drawn */
/**
 * @typedef {{ID: number, Name: string, Kind: string, Anchor: string, Text: string, Color?: string, Scale: number,
 *   Value: number, Max: number, Items?: string[], RowColors?: string[], MarkedRow?: number, Enabled: boolean, MaxLength?: number,
 *   AutoFocus?: boolean, Parent?: number, Width?: number, Height?: number, Marked?: boolean, Tooltip?: string, StyleClass?: string,
 *   DragTag?: string, DropTag?: string, Location?: Vector, Clickable?: boolean, Sprite?: string, Sheet?: SpriteSheet, Frame?: number,
 *   Layout?: string, Align?: string, Columns?: number, Gap?: number, Modal?: boolean, Closable?: boolean}} Widget
 */
/** @typedef {{ID: number, Tag: string, Location: Vector, Magnitude: number, Age: number, Data?: Record<string, unknown>, HasEffect?: boolean}} Cue */
/** @typedef {{Location: Vector, Rotation: {Pitch: number, Yaw: number, Roll: number}, FieldOfView: number, StayInMap: number, FillWindow: number}} Camera */
/**
 * @typedef {{Time: number, Camera: Camera, Pawn: number, Team: number, Map: MapView | null, TileObjects: TileObjectChange[] | null,
 *   Actors: Drawn[], Widgets: Widget[], Cues: Cue[]} & Sounds} Screen
 */

/** @typedef {{File: string, Volume: number, Pitch: number, PitchSpread: number, Range: number}} Sound */
/**
 * @typedef {{File: string, Sheet?: SpriteSheet, Animation?: string, Tint?: string, Size: number, Grow: number, Duration: number,
 *   Fade: boolean, Turns: boolean, Layer: number}} SpriteEffect
 */
/** @typedef {{Count: number, Color: string, Size: number, Speed: number, Duration: number, Spread: number}} Particles */
/**
 * @typedef {{ID: number, Location?: Vector, Yaw: number, Team: number, Age: number, Sound?: Sound, Sprite?: SpriteEffect, Particles?: Particles[],
 *   Text?: {Text: string, Color: string, Scale: number, Duration: number}, Shake?: {Strength: number, Duration: number, Range: number}}} Effect
 */
/**
 * @typedef {{Effects: Effect[], Listener: Vector, Loops: (Sound & {ID: number, Location: Vector})[],
 *   Music: {File: string, Volume: number} | null}} Sounds
 */

/** @typedef {{Action: string, Kind: "Button" | "Axis" | "Direction" | "Point", Keys: string[], Hidden?: boolean, Label?: string}} Control */
/** @typedef {{Kind: string, Reason: string}} Ending */
/**
 * @typedef {{Player: string, Experience: string, Room: string, Token: string, Controller: number, Controls: Control[] | null,
 *   Assets: Record<string, {Hash: string, Size: number}> | null, RoundTrip: number, Paused: boolean, TimeDilation: number, Silent: boolean, Resuming: boolean,
 *   Transferring: boolean, Host: OtherHost | null, Ended: Ending | null,
 *   Languages?: string[] | null, Language?: string, Preference?: string, Words?: Record<string, string> | null}} Status
 */
/**
 * @typedef {{Key: string, Value: Vector} | {Action: string, Value: Vector} | {Click: number, Row?: number} |
 *   {Submit: number, Text: string} | {Drag: number, DropOn: number} | {Close: number} | {Language: string}} Input
 */

/**
 * What draws the world. docs/renderers.md describes it.
 * @typedef {object} Renderer
 * @property {(screen: Screen, dt: number) => void} draw
 * @property {(clientX: number, clientY: number) => Vector} toWorld
 * @property {(location: Vector) => {x: number, y: number} | undefined} toPage
 * @property {() => void} dispose
 */

/** @typedef {{Name: string, Room: string, Token: string, Credential: string, Options: Record<string, string>, Language?: string, Host?: OtherHost | null}} JoinRequest */
/** @typedef {{websocket?: string}} OtherHost a host that a transfer has led to */
/**
 * What runs the game for the page: the WebAssembly client, or one that the host runs for a designer.
 * @typedef {object} GameClient
 * @property {(request: JoinRequest, view: import("./view.js").View) => Promise<void>} join starts to join, and keeps view up to date
 * @property {(dt: number) => void} advance is called before each picture
 * @property {(input: Input) => void} send
 * @property {() => void} leave
 */

export {};
