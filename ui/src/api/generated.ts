// Generated from the Rust types by `./dev generate`. Do not edit.
export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;
export type EntityId = string;
export type AssetId = string;
export type Revision = string;
export type ComponentSchema = { name: string; help: string; fields: Array<FieldSchema> };
export type FieldSchema = { name: string; help: string; kind: FieldKind };
export type FieldKind =
  | { type: "bool"; default: boolean }
  | { type: "number"; default: number; min: number; max: number; unit: string }
  | { type: "vector"; default: [number, number, number]; min: number; max: number; unit: string }
  | { type: "color"; default: [number, number, number] } // linear RGB, 0 to 1
  | { type: "choice"; options: Array<string> } // the first is the default
  | { type: "asset" }; // an AssetId or null
export type EntityReport = {
  id: EntityId; path: string; name: string; parent: string | null;
  components: Record<string, Record<string, JsonValue>>; // every field, defaults included
  world: { translation: [number, number, number] };
};
/** `entity` and `parent` take an id or a path. */
export type Op =
  | { op: "add"; path: string; components?: Record<string, Record<string, JsonValue>> }
  | { op: "set"; entity: string; component: string; data?: Record<string, JsonValue> } // adds the component if need be
  | { op: "clear"; entity: string; component: string; fields?: Array<string> } // back to the defaults
  | { op: "remove"; entity: string; component: string } // not Transform
  | { op: "reparent"; entity: string; parent: string }
  | { op: "rename"; entity: string; name: string }
  | { op: "delete"; entity: string }
  | { op: "duplicate"; entity: string; name?: string };
export type Transaction = { label?: string; ops: Array<Op> };
export type Applied = { revision: Revision; warnings: Array<string>; added: Array<EntityId> };
export type Role = "owner" | "editor" | "viewer" | "relay" | "player";
/** `color` is "#rrggbb". */
export type Person = { id: string; name: string; color: string; role: Role | null };
export type PeerReport = { device: string; person: Person; synced: boolean };
/** saved: on this disk, and no connected peer has it all. syncing: a peer is connected and not level yet. synced: every connected peer holds the same. */
export type SyncState = "saved" | "syncing" | "synced";
export type StatusReport = {
  project: string; folder: string; workspace: string; scene: string; revision: Revision; state: SyncState;
  me: Person; peers: Array<PeerReport>; players: number; missingFiles: number; problems: Array<string>;
};
export type AssetReport = { id: AssetId; name: string; path: string; /** False while its bytes are on their way. */ here: boolean };
export type Preset = "empty" | "box" | "sphere" | "capsule" | "cylinder" | "plane" | "pointLight" | "spotLight" | "sun" | "camera";
export type EntityKind = "group" | "shape" | "model" | "light" | "camera";
export type Row = { id: EntityId; name: string; depth: number; kind: EntityKind; /** Null for a leaf. */ open: boolean | null; selected: boolean };
/** Only the rows asked for by the `outline` input are sent. `focus` is the index of the active entity's row. */
export type Outline = { total: number; offset: number; rows: Array<Row>; focus: number | null };
/** `active` is the entity selected last. `explicit` lists its fields that someone set, as "Component.field". */
export type Inspected = { count: number; active: EntityReport | null; explicit: Array<string> };
export type ViewInput =
  | { type: "resize"; width: number; height: number; scale: number } // CSS pixels, and devicePixelRatio
  // CSS pixels from the canvas corner. button: 0 picks or drags the gizmo (alt orbits), 1 pans, 2 orbits (shift pans); ctrl snaps
  | { type: "pointer"; phase: "down" | "move" | "up" | "leave"; x: number; y: number; button: number; shift: boolean; ctrl: boolean; alt: boolean }
  | { type: "wheel"; delta: number } // pixels; positive moves away
  | { type: "cancel" } // Escape: ends a drag or a preview, or else selects nothing
  | { type: "frame" } // looks at the selection, or at everything
  | { type: "select"; entity: EntityId; mode: "replace" | "toggle" | "range" }
  | { type: "step"; direction: "up" | "down" | "in" | "out" } // arrow keys in the outliner
  | { type: "expand"; entity: EntityId; open: boolean }
  | { type: "outline"; offset: number; count: number }
  // Shows a value in the viewport without making a change. End the gesture with one `apply` input, or `cancel`.
  | { type: "preview"; entity: EntityId; component: string; data: Record<string, JsonValue> }
  | { type: "apply"; transaction: Transaction } // in order with other inputs; a refusal comes back as a notice
  | { type: "add"; preset: Preset }
  | { type: "place"; asset: AssetId; at: [number, number] | null } // at a viewport pixel, or where the view looks
  | { type: "import"; files: Array<string>; at: [number, number] | null } // paths on this machine; imports and places each model among them
  | { type: "duplicate" }
  | { type: "delete" }
  | { type: "shown" }; // the last frame is on the canvas; the next is sent only after this
export type ViewEvent =
  | { type: "status"; status: StatusReport }
  | { type: "outline"; outline: Outline }
  | { type: "inspected"; inspected: Inspected }
  | { type: "assets"; assets: Array<AssetReport> }
  | { type: "notice"; level: "info" | "warning" | "error"; message: string }
  | { type: "busy"; task: string | null }
  | { type: "noViewport"; reason: string } // no graphics adapter; everything else works
  | { type: "dropped"; files: Array<string>; x: number; y: number }; // desktop only: files dropped on the window, at CSS pixels of the page
export type Profile = { name: string; color: string };
export type RecentProject = { name: string; folder: string };
export type HomeReport = {
  profile: Profile; recent: Array<RecentProject>; /** The open project's folder. */ open: string | null;
  /** Where new projects go unless told otherwise. */ projectsFolder: string; nativeDialogs: boolean;
};
/** If `url` is set, another process has the project open: go there. */
export type Opened = { url: string | null };
export type FolderListing = { folder: string; parent: string | null; folders: Array<{ name: string; path: string; project: boolean }> };
export type Empty = Record<string, never>;
export type Commands = {
  home: { input: Empty; output: HomeReport };
  setProfile: { input: Profile; output: Profile };
  newProject: { input: { folder: string; template: "starter" | "empty" }; output: Opened };
  openProject: { input: { folder: string }; output: Opened };
  joinProject: { input: { ticket: string; folder: string }; output: Opened }; // returns once history and assets are here
  closeProject: { input: Empty; output: null };
  listFolder: { input: { folder: string | null }; output: FolderListing };
  pick: { input: { what: "folder" | "models" }; output: Array<string> }; // a native dialog, if `nativeDialogs`; empty when cancelled
  schema: { input: Empty; output: { components: Array<ComponentSchema> } };
  status: { input: Empty; output: StatusReport };
  apply: { input: Transaction; output: Applied };
  invite: { input: { role: Role }; output: { ticket: string } }; // owners invite editors, viewers and players; editors invite players
  members: { input: Empty; output: { members: Array<Person> } };
  play: { input: Empty; output: null }; // opens a weft-player window that follows the project
};
