// The whole API. The classes in src/ are checked against it.

/** In metres. Z is up. */
export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** In degrees. */
export interface Rotator {
  pitch: number;
  yaw: number;
  roll: number;
}

export interface Settings {
  /** The player's name. */
  name?: string;
  /** What the GameMode's PreLogin gets, as text. */
  options?: Record<string, string | number | boolean>;
  /** A playlist's name, a room's code, or "new:" or "new:PLAYLIST" for a private room. */
  room?: string;
  /** The player's language, such as "ko", or several with commas between them. Without one there is no translate. */
  language?: string;
  /** Proves who the player is: a JWT, or an anonymous player's secret. By default a new secret. */
  credential?: string;
  /** The server's public key, as 64 hexadecimal digits. A server with another is told nothing. */
  serverKey?: string;
  /** Seconds after which join and resume give up. 30 by default. */
  joinTimeout?: number;
  /** Used in place of the global WebSocket, which Node 20 lacks. */
  WebSocket?: new (url: string) => object;
}

/** "level" is a travel, or a new connection. */
export type RemovalReason = "destroyed" | "irrelevant" | "tornOff" | "level";

export interface Events {
  /** An actor has come, with its values and components. */
  spawn(actor: Actor): void;
  remove(actor: Actor, reason: RemovalReason): void;
  /** A component has come, with its actor or later. */
  addComponent(component: Component): void;
  removeComponent(component: Component, reason: RemovalReason): void;
  /** A world starts, still empty: at a join, a resume, a travel and a transfer. */
  level(name: string): void;
  /** The server has reloaded its scripts. Classes that changed follow. */
  reload(): void;
  /** The server has sent the player to another room, and there are a controller and a gameState again. */
  transfer(room: string): void;
  /** The words have come or changed, so translate what is on the screen again. */
  translations(): void;
  /** The connection has ended, after a join or resume that succeeded. */
  close(error: ConnectionError): void;
}

/** One player's connection to a gamehost server. */
export class Client {
  /** Opens nothing yet, so that callbacks can be added first. The URL is ws:// or wss://. */
  constructor(url: string | URL, settings?: Settings);

  /** Joins as a new player. Resolves once there are a controller and a gameState, or rejects with a ConnectionError. */
  join(): Promise<void>;
  /** As join, but as the player that dropped. All actors come anew. */
  resume(token?: string): Promise<void>;
  /** Gives up the player's place, after up to a second for earlier calls to arrive. */
  leave(): Promise<void>;
  /** Returns a function that removes the callback. */
  on<E extends keyof Events>(event: E, callback: Events[E]): () => void;
  /** Sets an input action, which holds until it is set again. False if there is no connection or controller. */
  input(action: string, value: boolean | number | Partial<Vector>): boolean;
  /** Returns a string from the game with each of its texts as words of the player's language. */
  translate(text: string): string;
  /** Takes what the setting language does. The event "translations" follows. */
  setLanguage(language: string): void;

  /** The best of the game's languages for the player, or "" until the server has said. */
  readonly language: string;
  /** Those that the game has. */
  readonly languages: string[];

  /** Sent at each join. Store it to be the same player next time; replace it when a JWT is renewed. */
  credential: string;

  readonly connected: boolean;
  /** The secret to resume with, or "". */
  readonly token: string;
  /** The host at which the token is good, and the key that it must have. A transfer to another host changes both. */
  readonly url: string;
  readonly serverKey: string | undefined;
  /** The code with which others can join this room, or "". */
  readonly room: string;
  /** The name of the experience that the world was opened with. */
  readonly level: string;
  /** In the order in which they came. */
  readonly actors: Actor[];
  readonly controller: Actor | null;
  readonly pawn: Actor | null;
  readonly gameState: Actor | null;
  /** An estimate of the GameState's GetServerTime(), in seconds. */
  readonly serverTime: number;
}

/** An actor or a component. A name that its class lacks is a TypeError. */
export interface GameObject {
  readonly id: number;
  /** A component's name, or the one that a map gave an actor; else "". */
  readonly name: string;
  readonly className: string;
  /** False once it is removed. It keeps its last values. */
  readonly valid: boolean;
  readonly propertyNames: string[];
  /** Takes the name of its class or an ancestor, alone or as "module:Name". */
  isA(className: string): boolean;
  /** A copy of a replicated property's value. */
  get(property: string): any;
  /** Calls back at each later change. Returns a function that removes the callback. */
  onChange(property: string, callback: (value: any, old: any) => void): () => void;
  /** Calls a Server RPC. Throws if an argument does not fit. False if the object or the connection is gone. */
  call(rpc: string, ...values: unknown[]): boolean;
  /** Handles a Client or Multicast RPC. Returns a function that removes the callback. */
  onCall(rpc: string, callback: (...values: any[]) => void): () => void;
}

export interface Actor extends GameObject {
  /** Whether this player controls it. */
  readonly autonomous: boolean;
  readonly components: Component[];
  /** The component of that name, or else the first of that class. */
  getComponent(name: string): Component | null;
  /** The latest that the server sent. */
  readonly location: Vector;
  readonly rotation: Rotator;
  /** Where to draw it now: gliding, 0.1 s behind the latest news, or more if it is sent seldom. */
  interpolate(): { location: Vector; rotation: Rotator };
}

export interface Component extends GameObject {
  readonly owner: Actor;
}

/** Why a connection failed or ended. The message is fit to show to the player, as text. */
export class ConnectionError extends Error {
  private constructor();
  readonly code: "unsupported" | "unreachable" | "key" | "refused" | "dropped" | "closed" | "protocol" | "left";
}
