// Generated from the Rust types by `./dev generate`. Do not edit.
/**
 * Shows an entity that was hidden, or hides one with its descendants.
 */
export type Activate = { entity: string, active: boolean, };
/**
 * Makes an entity. The last part of the path is its name.
 */
export type Add = { path: string, components?: { [key in string]: { [key in string]: JsonValue } },
/**
 * Makes it an instance of this prefab.
 */
prefab?: string,
/**
 * The instance's variant in each of these sets.
 */
variants?: { [key in string]: string }, loading?: Loading, };
export type AddComment = { text: string,
/**
 * A path or an id.
 */
entity?: string | null,
/**
 * In the entity's space if there is one, and else in the world's. The origin if left out.
 */
point?: [number, number, number] | null, };
/**
 * Places a ready screen of game UI under the scene's root. It becomes a prefab of the project the first time.
 */
export type AddKit = { kit: Kit, };
/**
 * All but `add` and `paste` leave out the entities that lack the component.
 */
export type Adjustment = { "kind": "set", component: string, field: string, value: JsonValue,
/**
 * Of a vector, the one number to take. Each entity keeps its other two.
 */
axis?: number | null, } | { "kind": "reset", component: string, field?: string | null, } | { "kind": "add", component: string, } | { "kind": "remove", component: string, } | { "kind": "paste" };
export type AgentAtWork = { person: Person, workspace: string,
/**
 * What it last did.
 */
doing: string, };
/**
 * Applies a transaction in the target's workspace if that is the agent's own, and else in a new fork of it.
 */
export type AgentChange = { agent: string,
/**
 * A request with an id that has been applied is not applied again.
 */
request: string | null, transaction: JsonValue,
/**
 * Those that it may import from, besides the project.
 */
folders: Array<string>, };
export type AgentChanged = { place: Whereabouts, repeated: boolean,
/**
 * The paths of the first few entities that it made, and how many it made in all.
 */
added: [Array<string>, number], warnings: Array<string>, };
export type AgentCreate = { agent: string, name: string,
/**
 * Else a workspace, which is forked from the target's.
 */
scene: boolean, };
/**
 * Shows an agent in presence for a few seconds.
 */
export type AgentHere = { agent: string,
/**
 * Tells it from the person's other agents.
 */
session: number,
/**
 * Null once it is leaving.
 */
doing: string | null, };
export type AgentLaunch = { command: string, args: Array<string>,
/**
 * The value of `WEFT_HOME`, if this editor was given one.
 */
home: string | null, };
/**
 * Says where the target is.
 */
export type AgentPlace = { agent: string, };
/**
 * How an MCP client starts `weft mcp` for this project, as this person.
 */
export type AgentSetup = Record<symbol, never>;
/**
 * Gives a link to the review.
 */
export type AgentSubmit = { agent: string, text: string, };
/**
 * Something that an editor can complete, and explain on hover.
 */
export type ApiEntry = {
/**
 * `weft`, `World`, or a class such as `Entity`. Empty for a global such as `print`.
 */
owner: string, name: string, kind: ApiEntryKind,
/**
 * Such as `world:destroy(entity: Entity, recursive?: boolean)` or `entity.name: string`.
 */
signature: string,
/**
 * Without their types, and with `?` after those that may be left out.
 */
parameters: Array<string>, help: string, };
export type ApiEntryKind = "method" | "function" | "field";
/**
 * How one person wants the scene shown. It is no part of the project.
 */
export type Appearance = { shading: Shading,
/**
 * Whether the path tracer's picture takes over while the view rests.
 */
traced: boolean, grid: boolean,
/**
 * Of lights and cameras.
 */
icons: boolean,
/**
 * The colliders and joints nearest the camera. Those of the selection always show.
 */
colliders: boolean,
/**
 * Every canvas that a game would show. That of a selected element always shows.
 */
ui: boolean,
/**
 * It always shows while something of navigation is selected.
 */
navmesh: boolean,
/**
 * Keeps the selection's clip and particles from playing.
 */
still: boolean,
/**
 * Whether a game in the viewport is silent.
 */
muted: boolean,
/**
 * Null is the scene's.
 */
quality: Quality | null, aspect: Aspect, };
export type Applied = { revision: Revision, warnings: Array<string>,
/**
 * The entity that each `add`, `duplicate`, `group` and making of a prefab gave.
 */
added: Array<EntityId>, };
export type ArchiveWorkspace = { archived: boolean, };
/**
 * Device pixels from the page's corner.
 */
export type Area = { x: number, y: number, width: number, height: number, };
/**
 * Each is one undo step. The axes are the world's.
 */
export type Arrangement = { "kind": "drop" } | { "kind": "align", axis: Axis, edge: Edge, } | { "kind": "distribute", axis: Axis, } | { "kind": "repeat", offset: [number, number, number], count: number, } | { "kind": "group" } | { "kind": "ungroup" } | { "kind": "toView" };
/**
 * The shape of the game's window, as a scene's camera is framed in it.
 */
export type Aspect = "16:9" | "21:9" | "4:3" | "1:1" | "9:16";
export type AssetAction = "addMaterial" | "set" | "clear" | "rename" | "move" | "delete";
export type AssetDetails = { asset: AssetReport,
/**
 * The first 200.
 */
usedBy: Array<AssetUse>, uses: number,
/**
 * The size of its originals.
 */
bytes: number,
/**
 * Why it cannot be drawn.
 */
problem: string | null, model: ModelReport | null, image: ImageReport | null, sound: SoundReport | null, font: FontReport | null, };
/**
 * An asset's identity.
 */
export type AssetId = string;
export type AssetKind = "model" | "image" | "material" | "sound" | "font";
export type AssetList = {
/**
 * By name.
 */
assets: Array<AssetReport>, };
/**
 * Changes the project's assets, whatever scene and layer the transaction is for.
 */
export type AssetOp = { action: AssetAction,
/**
 * Its id, path or name. Every action but `addMaterial` needs it.
 */
asset?: string,
/**
 * For `addMaterial` and `rename`.
 */
name?: string,
/**
 * For `addMaterial` and `move`: such as `Props/Wood`, or empty for the top.
 */
folder?: string,
/**
 * For `set` and `clear`.
 */
component?: string,
/**
 * For `set`, and for `addMaterial` the fields of its `Material`.
 */
data?: { [key in string]: JsonValue },
/**
 * For `clear`. Else all of the component's.
 */
fields?: Array<string>,
/**
 * For `delete`: even if something uses it.
 */
force?: boolean, };
export type AssetReport = { id: AssetId, name: string, path: string,
/**
 * Such as `Props/Wood`, or empty at the top.
 */
folder: string, kind: AssetKind,
/**
 * False while its bytes are on their way.
 */
here: boolean,
/**
 * Changes whenever its thumbnail would.
 */
look: string,
/**
 * Every field of each of its components, defaults included.
 */
components: Record<string, Record<string, JsonValue>>,
/**
 * The fields that someone has set, as `Component.field`.
 */
explicit: Array<string>, };
/**
 * An entity, a material or a tunable that would lose something if an asset or a script were deleted.
 */
export type AssetUse = {
/**
 * The entity's path, or the material's.
 */
label: string, file: string, scene: LayerId | null, entity: EntityId | null, asset: AssetId | null, };
export type Axis = "x" | "y" | "z";
export type BackUp = { output: string, };
export type BackedUp = { file: string, bytes: number, changes: number, files: number, warnings: Array<string>, };
/**
 * An open thread whose pin is in the picture.
 */
export type Badge = { thread: string,
/**
 * CSS pixels from the viewport's corner.
 */
x: number, y: number,
/**
 * Who started it.
 */
author: Person, messages: number, unread: boolean, };
/**
 * Says which keys and buttons make an action.
 */
export type Bind = { action: string,
/**
 * Null gives one of Weft's actions its usual controls back, and removes any other.
 */
controls: Array<string> | null, };
export type BindingReport = { action: string, controls: Array<string>,
/**
 * Whether every game has it.
 */
builtIn: boolean,
/**
 * Whether the project binds it.
 */
changed: boolean, };
export type BodyReport = { linearVelocity: [number, number, number],
/**
 * In degrees a second.
 */
angularVelocity: [number, number, number], asleep: boolean,
/**
 * Paths.
 */
touching: Array<string>, };
export type BoundsReport = { min: [number, number, number], max: [number, number, number], };
export type Breakpoints = { scripts: Array<ScriptBreakpoints>,
/**
 * Steps of sequences. One also stops the copies of its sequence.
 */
steps: Array<EntityId>, };
/**
 * Lists the project's files, reads the lines of one, or searches them.
 */
export type BrowseFiles = {
/**
 * A file to read, such as `Scripts/Spin.lua`.
 */
read: string | null,
/**
 * A text to find, in any letter case.
 */
search: string | null,
/**
 * Lists or searches only the files whose paths start with this.
 */
under: string,
/**
 * How many files, lines or matches to pass over.
 */
skip: number, };
/**
 * Entities of the scene, parents first, with the values that someone has set.
 */
export type BrowseStage = {
/**
 * The path or id of a subtree.
 */
path: string | null,
/**
 * How many levels below it to list. It is 2, or any number with `component` or `search`.
 */
depth: number | null,
/**
 * Only the entities that have this component.
 */
component: string | null,
/**
 * Words that a path must all have.
 */
search: string | null,
/**
 * Gives the default values too.
 */
defaults: boolean,
/**
 * How many to pass over, to continue a list.
 */
skip: number, };
export type Brush = {
/**
 * Shift erases and Ctrl picks, whichever this is.
 */
mode: BrushMode, shape: BrushShape, prefab: LayerId | null, level: number, };
export type BrushMode = "paint" | "erase" | "pick";
export type BrushShape = "freehand" | "line" | "rectangle";
export type CameraReport = {
/**
 * The world's X, Y and Z as they are seen: right, up, and towards the viewer.
 */
axes: [[number, number, number], [number, number, number], [number, number, number]], side: ViewSide | null, orthographic: boolean,
/**
 * The name of the scene's camera that the view is through.
 */
through: string | null, };
export type Capability = "spawn" | "players" | "scenes" | "saves" | "jobs" | "editor";
export type CaptureRuntime = { runtime?: string | null,
/**
 * An absolute path for the capsule. With none, the project keeps it as a shared moment.
 */
output?: string | null, };
export type Captured = { revision: Revision, tick: number, stateHash: string, output: string | null, link: string | null, };
/**
 * A cursor or a selection. Each end is a `Y.encodeRelativePosition`, so it keeps its place while others type.
 */
export type Caret = { anchor: Array<number>, head: Array<number>, };
export type ChangeDetails = { total: number, changes: Array<Difference>, };
export type ChangeKind = "start" | "undo" | "redo" | "merge" | "revert" | "edit";
/**
 * The answer of a command that changes a workspace and has nothing more to say.
 */
export type Changed = { revision: Revision, };
export type Checkup = {
/**
 * How many were checked.
 */
changes: number, files: number, mended: Array<string>,
/**
 * What is still wrong.
 */
problems: Array<string>, };
export type Choice = { label: string, value: JsonValue,
/**
 * Whose work this choice keeps.
 */
author: Person | null,
/**
 * When they did it, in seconds since 1970.
 */
time: number | null,
/**
 * Whether the scene shows this now.
 */
current: boolean, };
export type ClaimLinks = Record<symbol, never>;
/**
 * Takes the layer's values off fields: those named, or else all of the component's.
 */
export type Clear = { entity: string, component: string, fields?: Array<string>, };
export type ClipReport = { name: string, seconds: number, };
export type CloseProject = Record<symbol, never>;
/**
 * Deletes the originals that no change names, and the cooked assets that no workspace shows.
 */
export type Collect = {
/**
 * Only counts them.
 */
dryRun?: boolean | null, };
export type Collected = { files: number, bytes: number, };
/**
 * What a merge would do.
 */
export type Comparison = { workspace: string, parent: string,
/**
 * The revision of the side that the work comes from.
 */
revision: Revision,
/**
 * How many changes there are, including any that were left out to keep within a limit.
 */
total: number, changes: Array<Difference>,
/**
 * Each has two choices: ours, and then theirs.
 */
conflicts: Array<Conflict>, scripts: Array<ScriptReview>, };
export type ComponentSchema = { name: string, help: string, fields: Array<FieldSchema>, };
export type Conflict = {
/**
 * Changes when the choices do, so a choice made on a stale list is refused.
 */
id: string, kind: ConflictKind,
/**
 * For a value: `Component.field`, or as in a diff.
 */
field: string | null, summary: string,
/**
 * For a conflict in a script's text. Each choice's value is what one side made of these lines.
 */
passage?: Passage, choices: Array<Choice>,
/**
 * An entity's path, or its name if it shows nowhere; anything else's file.
 */
path: string, scene: LayerId | null, entity: EntityId | null,
/**
 * The sublayer or variant, unless it is the root layer.
 */
layer?: string, script?: ScriptId, };
export type ConflictKind = "value" | "orphan" | "cycle" | "name" | "text";
export type ConflictList = { conflicts: Array<Conflict>, };
export type ConsoleLine = { message: ScriptMessage,
/**
 * The script of `message.file`, to open at `message.line`.
 */
script: ScriptId | null,
/**
 * How many times in a row it was said. The next `console` may go on with the same line.
 */
count: number, };
export type Copied = {
/**
 * Not counting descendants.
 */
entities: number, };
/**
 * Puts entities on this person's clipboard, for any scene of any project on this machine.
 */
export type CopyEntities = { entities: Array<string>, };
export type Darken = { on: boolean, };
/**
 * Deletes an entity with its descendants. A part of an instance is hidden instead, as is an entity in a sublayer or
 * variant that does not define it.
 */
export type Delete = { entity: string, };
export type DeleteScene = Record<symbol, never>;
/**
 * By the names that things have now.
 */
export type Destination = { workspace: string,
/**
 * Null if the link names no scene.
 */
scene: LayerId | null, file: string | null, entity: EntityId | null, path: string | null, comment: string | null, review: string | null, moment: Moment | null, };
/**
 * What a merge or an update would do. It changes nothing.
 */
export type DiffWorkspace = { way: Way,
/**
 * The sides chosen so far, which the changes and the merged scripts then follow.
 */
settlement?: Settlement,
/**
 * The most changes to list.
 */
limit?: number | null, };
/**
 * One thing that differs.
 */
export type Difference = { kind: DifferenceKind, fields: Array<FieldChange>,
/**
 * An entity's path, or its name if it shows nowhere; anything else's file.
 */
path: string, scene: LayerId | null, entity: EntityId | null,
/**
 * The sublayer or variant, unless it is the root layer.
 */
layer?: string, script?: ScriptId, };
export type DifferenceKind = "added" | "removed" | "moved" | "changed";
export type Direction = "up" | "down" | "in" | "out";
export type Doctor = { mend: boolean, };
/**
 * Where rows are dropped, from the one that they are dropped on.
 */
export type DropPlace = "before" | "inside" | "after";
/**
 * Copies an entity with its descendants, beside the original.
 */
export type Duplicate = { entity: string,
/**
 * Else the original's, with the next free number.
 */
name?: string, };
export type DuplicateScene = { name: string, };
export type Easing = "linear" | "smooth" | "ease_in" | "ease_out" | "step";
export type Edge = "min" | "center" | "max";
export type EntityDetails = { enabled: boolean, body: BodyReport | null,
/**
 * What scripts have set with `entity_state_set`.
 */
state: Record<string, JsonValue>, groups: Array<string>, };
/**
 * An entity's identity. It survives renames and moves.
 */
export type EntityId = string;
export type EntityKind = "group" | "shape" | "model" | "node" | "light" | "camera" | "tiles" | "canvas" | "button" | "text" | "element" | "particles" | "sound" | "timeline" | "track" | "navMesh" | "step";
export type EntityReport = { id: EntityId, path: string, name: string,
/**
 * The parent's path.
 */
parent: string | null,
/**
 * Every field of every component, defaults included.
 */
components: Record<string, Record<string, JsonValue>>, world: WorldReport,
/**
 * What the entity and its descendants draw.
 */
triangles?: number,
/**
 * The exact world box of what the entity and its descendants draw.
 */
bounds?: BoundsReport, };
export type EventReport = { name: string,
/**
 * A path, or the id of an entity that is gone.
 */
source: string | null, target: string | null, value: JsonValue, };
export type ExampleScript = {
/**
 * The `example` of a `script` op.
 */
name: string, help: string, };
/**
 * Where an entity and each of its values come from.
 */
export type Explain = { entity: string, };
export type ExportGame = { target: GameTarget,
/**
 * Of a native game. Else this machine's.
 */
platform?: Platform | null,
/**
 * An absolute path: a folder, or a `.zip`.
 */
output: string, };
export type ExportSettings = {
/**
 * The file of the scene that has the `Export` component, or is to have it.
 */
scene: string, entity: EntityId,
/**
 * Every field of it.
 */
values: Record<string, JsonValue>,
/**
 * The paths of the first scene's cameras.
 */
cameras: Array<string>, };
export type ExportUsdz = {
/**
 * An absolute path: the file, or a folder to put it in.
 */
output: string, };
export type Exported = {
/**
 * The file that was written.
 */
entry: string, revision: Revision, warnings: Array<string>, };
export type ExportedGame = {
/**
 * The file to run or open, or the archive.
 */
entry: string, revision: Revision,
/**
 * What takes the space, from the largest down.
 */
sizes: Array<Share>,
/**
 * The files of the project that the game does not use.
 */
leftOut: Array<string>, warnings: Array<string>, };
export type FieldChange = {
/**
 * `Component.field`, a component's name for its presence, `name`, `parent`, `deleted`, or a script's whole `text`.
 */
field: string, before: JsonValue, after: JsonValue, };
/**
 * A field's type, default and range.
 */
export type FieldKind = { "type": "bool", default: boolean, } | { "type": "number", default: number, min: number, max: number, unit: string, } | { "type": "vector", default: [number, number, number], min: number, max: number, unit: string, } | { "type": "color", default: [number, number, number], } | { "type": "choice", options: Array<string>, } | { "type": "asset", kind: AssetKind, } | { "type": "text" } | { "type": "entity" } | { "type": "script" } | { "type": "properties" } | { "type": "lines" } | { "type": "keys" };
export type FieldSchema = { name: string, help: string, kind: FieldKind, };
export type FieldSources = {
/**
 * `Component.field`, or a component's name for whether the entity has it.
 */
field: string,
/**
 * Strongest first, so the first is the one that shows.
 */
sources: Array<SourceReport>, };
export type FindEntities = {
/**
 * Words that a path must all have, in any letter case.
 */
query: string,
/**
 * If there are any, the answer is those of them that the scene has, whatever the query.
 */
ids: Array<EntityId>, };
export type Finding = { file: string, line: number | null,
/**
 * The entity's path.
 */
path: string | null, message: string,
/**
 * The scene or prefab that the file is a layer of.
 */
scene: LayerId | null, entity: EntityId | null, };
export type FolderEntry = { name: string, path: string, project: boolean, };
export type FolderListing = { folder: string, parent: string | null, folders: Array<FolderEntry>, };
export type FollowLink = { link: string, };
export type FontReport = { family: string, glyphs: number, };
export type FoundEntities = {
/**
 * For a query, the first 40 in the outliner's order.
 */
entities: Array<FoundEntity>, total: number, };
export type FoundEntity = { id: EntityId, name: string, path: string, };
export type FullScreen = { on: boolean, };
export type GameInput = { "kind": "control",
/**
 * A `KeyboardEvent.code`, or a name from `cooked/format/src/input.rs`, such as `mouse_left`, `pad_south` or
 * `pad_left_stick_up`.
 */
name: string,
/**
 * From 0 for released to 1 for fully held.
 */
value: number, } | { "kind": "pointer",
/**
 * CSS pixels from the viewport's corner.
 */
at: [number, number],
/**
 * `movementX` and `movementY`.
 */
by: [number, number], } | { "kind": "text", text: string, } | { "kind": "scroll", notches: number, } | { "kind": "touch", finger: number, at: [number, number] | null, } | { "kind": "release" };
export type GameSettingsReport = { tunables: Array<TunableReport>,
/**
 * The actions that every game has, and then the project's own.
 */
bindings: Array<BindingReport>,
/**
 * The name of every key and button.
 */
controls: Array<string>, };
export type GameTarget = "native" | "web";
export type Grant = { name: Capability,
/**
 * Follows "It may".
 */
meaning: string, };
/**
 * Puts entities under a new one, which takes the place of the first among its siblings.
 */
export type Group = { entities: Array<string>, name?: string,
/**
 * Its position in the world. Else the first entity's.
 */
at?: [number, number, number], };
export type HiddenEntity = { id: EntityId, name: string, };
export type Home = Record<symbol, never>;
export type HomeReport = { profile: Profile, recent: Array<RecentProject>,
/**
 * The open project's folder.
 */
open: string | null,
/**
 * Where new projects go unless told otherwise.
 */
projectsFolder: string, nativeDialogs: boolean, preferences: { [key in string]: string }, };
/**
 * A module, or a part of the engine.
 */
export type HotSpot = { name: string,
/**
 * In a frame.
 */
mean: number, max: number,
/**
 * Of all frames' time, from 0 to 1.
 */
share: number, };
export type ImageReport = {
/**
 * As cooked, so within `ImportSettings.largestTexture`.
 */
width: number, height: number, hdr: boolean, };
export type Import = {
/**
 * An absolute path.
 */
file: string,
/**
 * The path of a new entity that shows the model, or of an entity to put one under.
 */
at?: string | null,
/**
 * Under `Assets/`, for a new asset.
 */
folder?: string | null,
/**
 * An asset that the file is the next version of.
 */
replace?: string | null,
/**
 * Fields of `ImportSettings`.
 */
settings?: { [key in string]: JsonValue },
/**
 * Fields of `Credit`.
 */
credit?: { [key in string]: JsonValue }, };
/**
 * Imports each model and image among these files, and under these folders.
 */
export type ImportFiles = { files: Array<string>,
/**
 * The pixel of the viewport to place them at, or else its middle.
 */
at: [number, number] | null,
/**
 * Under `Assets/`.
 */
folder?: string | null,
/**
 * False only adds them to the project.
 */
place?: boolean | null,
/**
 * An asset that the one file is the next version of. Nothing is placed.
 */
replace?: AssetId | null, };
/**
 * Adds a model, an image, a sound or a font. Later ops can name it by its file's name.
 */
export type ImportOp = {
/**
 * A relative path starts at the project.
 */
file: string,
/**
 * The path of a new entity that shows the model, or of an entity to put one under.
 */
at?: string | null,
/**
 * Under `Assets/`.
 */
folder?: string | null,
/**
 * The asset that the file is the next version of.
 */
replace?: string | null, };
export type Imported = { asset: AssetId,
/**
 * Where the asset shows in the project folder.
 */
path: string, entity: EntityId | null, revision: Revision, warnings: Array<string>,
/**
 * How many clips a model has.
 */
animations: number, };
export type Inbox = { items: Array<InboxItem>, };
export type InboxItem = { kind: InboxKind,
/**
 * A thread's id, or a workspace's name.
 */
id: string, author: Person,
/**
 * Seconds since 1970.
 */
time: number, text: string, };
export type InboxKind = "reply" | "reviewRequest" | "changesRequested";
/**
 * The composed scene, or one subtree, parents first.
 */
export type Inspect = { path?: string | null, };
export type Inspected = {
/**
 * How many entities are selected.
 */
count: number,
/**
 * The one that was selected last.
 */
active: EntityReport | null,
/**
 * Its fields that someone has set, as `Component.field` or `Script.properties.name`.
 */
explicit: Array<string>,
/**
 * Where its values come from. Null while looking at the past or at another workspace, and if a game made it.
 */
provenance: Provenance | null, conflicts: Array<Conflict>,
/**
 * What was edited during play and is not kept yet: `Component.field`, or `Component` if added or removed.
 */
unkept: Array<string>,
/**
 * Whether the running game made it, so that it cannot be edited.
 */
spawned: boolean,
/**
 * Null unless it has a `Script`.
 */
script: InspectedScript | null,
/**
 * The data components that it has, and then each that could be added.
 */
data: Array<InspectedData>, variety: Variety,
/**
 * The component that there is to paste.
 */
copied: string | null,
/**
 * For a tile layer, how many of its cells are painted.
 */
tiles: number | null, };
/**
 * A package's data component. An entity has it as a child that runs its module.
 */
export type InspectedData = { package: string, name: string, module: string, holder: EntityReport | null,
/**
 * Empty without a holder.
 */
properties: Array<InspectedProperty>, };
export type InspectedProperty = { name: string, kind: PropertyKind, default: JsonValue, };
export type InspectedScript = {
/**
 * Null if there is no such module.
 */
id: ScriptId | null,
/**
 * While the script does not load, these are the last that it was seen to declare.
 */
properties: Array<InspectedProperty>,
/**
 * Why it does not load.
 */
problem: ScriptMessage | null, };
export type Inspection = { revision: Revision, entities: Array<EntityReport>,
/**
 * Assets that cannot be had, and why. Such a model is left out of `triangles` and `bounds`.
 */
warnings: Array<string>, };
/**
 * Or upgrades it, as one step.
 */
export type InstallPackage = { source: string,
/**
 * That of the review which the person has accepted.
 */
hash: string, };
export type InstanceReport = {
/**
 * Null if it is missing.
 */
prefab: LayerId | null, name: string, loading: Loading,
/**
 * Why it shows nothing of its prefab.
 */
problem: string | null, variants: Array<VariantSetReport>, };
export type Invite = { role: Role,
/**
 * Seconds until it expires. Zero is never, and none is a week.
 */
lifetime?: number | null, singleUse?: boolean, };
export type InviteReport = { id: string, role: Role, inviter: Person,
/**
 * Seconds since 1970.
 */
expires: number | null, singleUse: boolean, usedBy: Array<Person>, };
export type Invited = { ticket: string,
/**
 * The ticket as a `weft://` link.
 */
link: string, id: string, role: Role, inviter: Person,
/**
 * Seconds since 1970.
 */
expires: number | null, singleUse: boolean, usedBy: Array<Person>, };
export type JoinProgress = { changes: number,
/**
 * How many bytes of the files that those changes name are here.
 */
received: number, size: number, };
export type JoinProject = { ticket: string, folder: string, };
export type JsonValue = number | string | boolean | Array<JsonValue> | { [key: string]: JsonValue } | null;
/**
 * The ticks that a recording can go back to.
 */
export type KeptTicks = { first: number, last: number, bytes: number, budget: number, };
/**
 * Sets, moves or removes one key of a timeline. The `Timeline` and the `Track` are made if need be.
 */
export type KeyOp = { timeline: string,
/**
 * The entity that the key changes.
 */
entity: string,
/**
 * Such as `Transform.translation`, or `cut` to look through a camera.
 */
field: string,
/**
 * In seconds. It is rounded to a tick.
 */
time: number,
/**
 * Else that of the key that is there, or what the field has.
 */
value?: JsonValue,
/**
 * Of the way to the next key.
 */
easing?: Easing,
/**
 * Moves the key to this time.
 */
to?: number, remove?: boolean, };
export type KeyReport = { time: number, value: JsonValue, easing: Easing, };
export type Kit = "menu" | "settings" | "touchControls";
export type LayerAction = "add" | "remove" | "rename" | "move" | "mute" | "unmute" | "clear" | "merge";
/**
 * A layer's identity. A scene or a prefab goes by that of its root layer.
 */
export type LayerId = string;
export type LayerList = {
/**
 * The root layer, and then a scene's sublayers from the strongest down, or a prefab's variants by set.
 */
layers: Array<LayerReport>, };
/**
 * Changes a scene's sublayers.
 */
export type LayerOp = { action: LayerAction, name: string,
/**
 * For `rename`, the new name. For `merge`, the layer to merge into; else the next one down.
 */
to?: string,
/**
 * For `move`: its new position among the sublayers, where 0 is the strongest.
 */
index?: number, };
export type LayerReport = {
/**
 * An op's `layer` takes this too.
 */
id: LayerId, name: string,
/**
 * A variant's set.
 */
set: string | null, file: string, root: boolean, muted: boolean,
/**
 * Whether it is the variant that the prefab shows unless an instance chooses another.
 */
default: boolean,
/**
 * Whether this person's edits in the editor go to it.
 */
target: boolean, };
export type LayerSource = { file: string, text: string, };
export type Lens = { "kind": "history", at: string, } | { "kind": "workspace", workspace: string, } | { "kind": "merged", workspace: string, way: Way, settlement: Settlement, };
export type Level = "info" | "warning" | "error";
export type LineBreakpoint = {
/**
 * From 1. One that has no code stands for the next that has.
 */
line: number,
/**
 * A Lua expression that must be true.
 */
condition: string | null, };
export type LineProblem = {
/**
 * From 1.
 */
line: number, message: string, };
export type ListAssets = Record<symbol, never>;
export type ListComments = Record<symbol, never>;
export type ListConflicts = Record<symbol, never>;
export type ListFolder = { folder: string | null, };
export type ListLayers = Record<symbol, never>;
export type ListMoments = Record<symbol, never>;
export type ListPackages = Record<symbol, never>;
export type ListRooms = Record<symbol, never>;
/**
 * Those in the target's workspace and scene, if it names any.
 */
export type ListRuntimes = Record<symbol, never>;
/**
 * Those in `Tests/`.
 */
export type ListScenarios = Record<symbol, never>;
export type ListScenes = Record<symbol, never>;
export type ListScripts = Record<symbol, never>;
export type ListTiles = { entity: string, };
export type ListWorkspaces = Record<symbol, never>;
export type Listing = {
/**
 * Those after the ones that were skipped. There may be more.
 */
items: Array<JsonValue>, total: number, };
/**
 * Says how an instance brings in its prefab.
 */
export type Load = { entity: string, loading: Loading, };
/**
 * How an instance brings in its prefab.
 */
export type Loading = "reference" | "payload" | "unloaded";
export type Log = {
/**
 * Newest first.
 */
entries: Array<LogEntry>,
/**
 * How many there are in all.
 */
total: number, };
export type LogEntry = {
/**
 * Names the change, and the point in history just after it.
 */
id: string, label: string, kind: ChangeKind, author: Person,
/**
 * Seconds since 1970, by the author's clock.
 */
time: number,
/**
 * Where it was made.
 */
workspace: string,
/**
 * The names that people have given this point.
 */
versions: Array<string>,
/**
 * For a merge: whether it has been taken out again.
 */
reverted: boolean, };
export type LongEdit = { label: string,
/**
 * Of its ops, or of the steps of opening a project. Once all are done, it is being stored.
 */
done: number, total: number, };
export type MadeLink = { link: string, };
/**
 * Links to what is given, else to the target's scene or workspace if it names one, and else to the project.
 */
export type MakeLink = {
/**
 * A path or an id.
 */
entity?: string | null, comment?: string | null,
/**
 * The workspace that is under review.
 */
review?: string | null, };
export type MemberList = { members: Array<Person>, removed: Array<Person>,
/**
 * Those that still let someone in, the newest first.
 */
invites: Array<InviteReport>, };
export type Members = Record<symbol, never>;
/**
 * Merging into the parent also approves the review, if there is one.
 */
export type MergeWorkspace = { way: Way, settlement: Settlement,
/**
 * The `revision` of the diff that was reviewed. The merge is refused if more work has come since.
 */
revision?: Revision | null, };
export type Merged = {
/**
 * The workspace that took the work in, and its revision now.
 */
workspace: string, revision: Revision,
/**
 * The id of the merge, for reverting it. Null if there was nothing to bring.
 */
change: string | null, };
export type Message = { author: Person,
/**
 * Seconds since 1970.
 */
time: number, text: string, };
export type ModelReport = {
/**
 * As drawn: a mesh counts once for each node that has it.
 */
triangles: number, nodes: number, materials: number, textures: number, joints: number, collisionTriangles: number,
/**
 * In metres. Null if it draws nothing.
 */
size: [number, number, number] | null, clips: Array<ClipReport>,
/**
 * The names of its morphs.
 */
morphs: Array<string>, };
export type Moment = { id: string, link: string, author: Person,
/**
 * Seconds since 1970.
 */
time: number,
/**
 * Its id.
 */
workspace: string, scene: LayerId, revision: Revision, tick: number, };
export type MomentList = {
/**
 * Newest first.
 */
moments: Array<Moment>, };
/**
 * Moves the layer's values for an entity to another layer: those named, or else all.
 */
export type MoveOverride = { entity: string, component?: string, fields?: Array<string>, to: string, };
export type NameVersion = { name: string,
/**
 * A change's id. Else the workspace as it is now.
 */
at?: string | null, };
export type NamedVersion = { name: string, change: string, };
export type NativeEntry = { "item": NativeItem } | { "menu": NativeMenu };
export type NativeItem = { id: string, label: string,
/**
 * Such as `Ctrl+Shift+D`. It is only shown: the page handles the keys.
 */
shortcut: string | null, enabled: boolean,
/**
 * Null if it has no mark.
 */
checked: boolean | null, };
export type NativeMenu = { label: string,
/**
 * There is a line between two groups.
 */
groups: Array<Array<NativeEntry>>, };
export type Navigation = { "kind": "all" } | { "kind": "side", side: ViewSide, } | { "kind": "projection" } | { "kind": "camera" } | { "kind": "orbit", by: [number, number], } | { "kind": "fly", thrust: [number, number, number], fast: boolean, } | { "kind": "follow", teammate: number | null, };
export type NewProject = { folder: string, template: Template, };
export type NewScene = { name: string, };
/**
 * Forks the target's workspace, which becomes the new one's parent.
 */
export type NewWorkspace = { name: string,
/**
 * A change's id or a version's name. Else the parent as it is now.
 */
at?: string | null, };
export type Observe = {
/**
 * A scenario, or the name of one in `Tests/`.
 */
scenario: JsonValue, path: string | null,
/**
 * These three are as for `render`.
 */
size: [number, number], camera: string | null, frame: string | null, };
export type Observed = { sighting: Sighting,
/**
 * In Base64. Null on a machine that cannot draw.
 */
png: string | null, };
/**
 * Opens this person's copy of the project that a link names.
 */
export type OpenLinked = { link: string, };
export type OpenProject = { folder: string, };
export type Opened = {
/**
 * If set, another process has the project open, and the UI should go there.
 */
url: string | null, };
export type Outline = { total: number, offset: number, rows: Array<Row>,
/**
 * The index of the active entity's row.
 */
focus: number | null,
/**
 * The active entity's parent, unless that is a root.
 */
parent: EntityId | null, };
export type PackageList = { packages: Array<PackageReport>,
/**
 * Those that come with Weft.
 */
available: Array<PackageReport>, };
export type PackageReport = { name: string, version: string, description: string, hash: string, capabilities: Array<Grant>, scripts: Array<string>, prefabs: Array<string>,
/**
 * Each with its module.
 */
components: Array<[string, string]>, commands: Array<string>, };
/**
 * Paints cells of a tile layer, or erases them. The entity gets a `TileLayer` if need be.
 */
export type PaintTiles = { entity: string,
/**
 * Null erases.
 */
prefab: string | null,
/**
 * Degrees about Y, in steps of 90.
 */
turn?: number, cells?: Array<[number, number, number]>,
/**
 * Two opposite corners of a box of cells, which includes both.
 */
area?: [[number, number, number], [number, number, number]], };
/**
 * Lines of a script, as they were before either side rewrote them.
 */
export type Passage = {
/**
 * The first, from 1.
 */
line: number, base: string, };
/**
 * Adds what was copied under the scene's root, with the prefabs, assets and scripts that the project lacks.
 */
export type Paste = Record<symbol, never>;
export type PeerReport = { device: string, person: Person, synced: boolean, };
export type Person = { id: string, name: string,
/**
 * As `#rrggbb`.
 */
color: string,
/**
 * Null for someone who is not a member.
 */
role: Role | null,
/**
 * The name of the agent that acted for them. `name` then says both.
 */
agent?: string, };
export type PersonsSelection = { workspace: string, scene: string, entities: Array<JsonValue>, };
export type Phase = "down" | "move" | "up" | "leave";
export type Pick = "folder" | "models" | "backup";
export type PickFiles = { what: Pick, };
/**
 * What the selection turns and grows about.
 */
export type Pivot = "active" | "center" | "each";
/**
 * Makes many copies of an entity with its descendants, beside the original.
 */
export type PlaceCopies = { entity: string, copies: Array<Placing>, };
export type Placeable = { "asset": AssetId } | { "prefab": LayerId } | { "preset": Preset };
/**
 * One copy. What is left out is as the original has it, and the name gets a number.
 */
export type Placing = { name?: string | null, translation?: [number, number, number] | null, rotation?: [number, number, number] | null, scale?: [number, number, number] | null, };
export type Platform = "linux-x86_64" | "linux-aarch64" | "macos-x86_64" | "macos-aarch64" | "windows-x86_64";
/**
 * Opens a player's window.
 */
export type Play = {
/**
 * A version's name or a change's id, for a player that is to stay there.
 */
at?: string | null, };
export type PlayCamera = "game" | "editor";
/**
 * While the game runs, this is sent about ten times a second.
 */
export type PlayReport = {
/**
 * Its id for `probeRuntime`.
 */
runtime: string,
/**
 * The id of the stop that a script is at.
 */
stop: number | null, paused: boolean,
/**
 * There are 60 to a second.
 */
ticks: number,
/**
 * Whether the game wants the pointer locked. The page asks the browser for that, at the next click if need be.
 */
pointerLocked: boolean,
/**
 * Whether the picture is through a camera of the game. Without one it is the editor's, whatever was chosen.
 */
throughGame: boolean,
/**
 * Whether there are edits for `keep` to store.
 */
unkept: boolean,
/**
 * The labels of what `undo` and `redo` would do. They stand in for those of `status`.
 */
undo: string | null, redo: string | null,
/**
 * How many changes by teammates are being held.
 */
held: number, };
/**
 * Opens a player's window in a room.
 */
export type PlayTogether = {
/**
 * With none it hosts a new room, which follows the workspace and closes with the window.
 */
ticket?: string | null, };
export type PlayerArguments = { arguments: Array<string>, };
/**
 * What to give `weft-player` so that it follows this copy, as this person.
 */
export type PlayerTicket = {
/**
 * A version's name or a change's id, for a player that is to stay there.
 */
at?: string | null, };
/**
 * Button 0 selects and uses the tool. Button 1, or 0 with alt, orbits; with shift it pans, and with ctrl dollies.
 * Button 2 looks round and flies.
 */
export type Pointer = { phase: Phase,
/**
 * CSS pixels from the viewport's corner.
 */
x: number, y: number, button: number, shift: boolean,
/**
 * Turns snapping to the grid the other way.
 */
ctrl: boolean, alt: boolean, };
export type PrefabAction = "make" | "apply" | "revert" | "unpack";
export type PrefabOp = { action: PrefabAction, entity?: string,
/**
 * For `make`, in place of `entity`.
 */
entities?: Array<string>,
/**
 * For `make`: the prefab's name. Else the entity's.
 */
name?: string,
/**
 * For `apply` and `revert`: only this component of this entity.
 */
component?: string, fields?: Array<string>, };
export type Prefer = { name: string, value: string | null, };
export type Preset = "empty" | "box" | "sphere" | "capsule" | "cylinder" | "plane" | "block" | "floor" | "wall" | "ramp" | "stairs" | "tileLayer" | "pointLight" | "spotLight" | "sun" | "camera" | "crate" | "ball" | "trigger" | "character" | "agent" | "navMesh" | "particles" | "sound" | "timeline" | "canvas" | "panel" | "text" | "image" | "button" | "slider" | "toggle" | "textInput" | "scrollList";
export type PreviewExport = {
/**
 * As the export gave it.
 */
entry: string,
/**
 * Whether to show a web game in the system's browser.
 */
open: boolean, };
export type Previewing = {
/**
 * Of a web game.
 */
url: string | null, };
export type Probe = { "kind": "status" } | { "kind": "query" } & RuntimeQuery | { "kind": "pause" } | { "kind": "step", ticks: number, } | { "kind": "resume" } | { "kind": "mode", mode: RuntimeMode,
/**
 * For recording, in MiB. It is 128 at first.
 */
budget?: number | null, } | { "kind": "seek", tick: number, } | { "kind": "capture" } | { "kind": "picture" } | { "kind": "restore" } | { "kind": "startProfile", frames: number, } | { "kind": "readProfile", trace: boolean, } | { "kind": "breakpoints" } & Breakpoints | { "kind": "continue", stop: number, how: Resume, } | { "kind": "evaluate", stop: number, frame: number, expression: string, } | { "kind": "restart", module: string, };
export type ProbeRuntime = {
/**
 * Needed when there are several.
 */
runtime?: string | null, probe: Probe, };
export type Profile = { name: string,
/**
 * As `#rrggbb`.
 */
color: string, };
export type PropertyKind = "number" | "bool" | "string" | "vector" | "color" | "entity" | "asset";
export type PropertyReport = { name: string, kind: PropertyKind, default: JsonValue, };
export type Proposal = {
/**
 * It has been tried, and would apply.
 */
transaction: Transaction,
/**
 * Each op, in words.
 */
steps: Array<string>, warnings: Array<string>, };
/**
 * Runs a package's command. It changes nothing.
 */
export type ProposeCommand = { package: string, command: string,
/**
 * Paths or ids.
 */
selection: Array<string>, };
export type Provenance = { definedIn: SourceReport,
/**
 * Each component and field that any layer sets.
 */
fields: Array<FieldSources>,
/**
 * If the entity is itself an instance.
 */
instance: InstanceReport | null,
/**
 * If it is a part of an instance, the outermost one: the one that this scene defines.
 */
partOf: EntityId | null,
/**
 * Whether there is anything to apply to the prefab or to revert.
 */
overridden: boolean,
/**
 * Its children that are hidden, which the `activate` op shows again.
 */
hidden: Array<HiddenEntity>, };
export type Quality = "auto" | "low" | "medium" | "high";
/**
 * Gives a thread, and marks it as read.
 */
export type ReadComment = { thread: string, };
export type ReadExportSettings = Record<symbol, never>;
export type ReadGameSettings = Record<symbol, never>;
export type ReadInbox = Record<symbol, never>;
export type ReadJoinProgress = Record<symbol, never>;
export type ReadLog = {
/**
 * Only the changes to this entity, by path or id. An id may be that of a deleted one. A script's file
 * and `game.json` will do too.
 */
entity?: string | null, skip: number, limit: number, };
export type ReadScript = {
/**
 * Or its name, file or id.
 */
module: string,
/**
 * A change's id or a version's name. Else the script as it is now.
 */
at?: string | null, };
/**
 * What the person has selected in their editor.
 */
export type ReadSelection = Record<symbol, never>;
export type ReadSource = {
/**
 * Else the root layer. A variant gives its prefab's file.
 */
layer?: string | null,
/**
 * Refuses a text of more bytes than this.
 */
limit?: number | null, };
export type RecentProject = { name: string, folder: string, };
export type Redo = Record<symbol, never>;
/**
 * Takes a component off an entity.
 */
export type Remove = { entity: string, component: string, };
export type RemovePackage = { name: string, };
export type Rename = { entity: string, name: string, };
export type RenameScene = { name: string, };
export type Render = {
/**
 * An absolute path for the PNG.
 */
output: string, size: [number, number],
/**
 * The entity whose camera to look through. Else the game's camera, or a view of everything.
 */
camera?: string | null,
/**
 * The entity to fill the picture with.
 */
frame?: string | null,
/**
 * Path traces it, with this many samples to a pixel: at most 16,384, and at most 4,096 pixels a side.
 */
trace?: number | null, shading?: Shading | null,
/**
 * Low, medium or high. Else the scene's, where auto is high on any machine.
 */
quality?: string | null,
/**
 * Runs the game for this many seconds first.
 */
play?: number | null,
/**
 * Plays this scenario first, and shows how it ends.
 */
scenario?: string | null,
/**
 * Shows this capsule: an absolute path, or a link to a moment.
 */
from?: string | null,
/**
 * Shows the running game with this id. An empty one is the only game.
 */
runtime?: string | null, };
export type Rendered = { output: string, width: number, height: number, revision: Revision, warnings: Array<string>, };
/**
 * Makes an entity the last child of another, keeping its world pose. With `before` it also reorders.
 */
export type Reparent = { entity: string, parent: string,
/**
 * The child of `parent` to go ahead of. Null is the end, even under the parent that it has.
 */
before?: string | null, };
export type Reply = { thread: string, text: string, };
export type RequestChanges = { text: string, };
export type ResolveComment = { thread: string, resolved: boolean, };
export type ResolveConflict = { id: string,
/**
 * The position of a choice, from 0.
 */
choice: number, };
/**
 * Puts the scene, one entity with its descendants, an asset, a script or `game.json` back as it was, as a new change.
 */
export type Restore = {
/**
 * A change's id or a version's name.
 */
at: string,
/**
 * An entity's id, or its path now or then; or such a path of an asset or a script, from `Assets/` or `Scripts/` on.
 */
entity?: string | null, };
export type RestoreProject = { backup: string, folder: string, };
export type RestoreRuntime = { runtime?: string | null,
/**
 * An absolute path, or a link to a moment.
 */
capsule: string, };
/**
 * How a stopped script goes on.
 */
export type Resume = "continue" | "into" | "over" | "out";
export type RevertMerge = {
/**
 * The merge's id. Else the latest merge of the target's workspace into its parent.
 */
change?: string | null, };
export type Review = { state: ReviewState, submission: ReviewNote,
/**
 * Null while it is open.
 */
verdict: ReviewNote | null, };
export type ReviewNote = { author: Person,
/**
 * Seconds since 1970.
 */
time: number, text: string, };
/**
 * Says what a package holds and asks for. It changes nothing, and runs none of its code.
 */
export type ReviewPackage = {
/**
 * The name of one that comes with Weft, or the absolute path of a folder or a `.zip`.
 */
source: string, };
export type ReviewState = "open" | "changesRequested" | "merged";
/**
 * Equal on two peers exactly when they hold the same history of a workspace.
 */
export type Revision = string;
export type Role = "owner" | "editor" | "viewer" | "relay" | "player";
export type RoomEntry = { ticket: string, host: Person, workspace: string,
/**
 * Why it does not run the workspace's last revision.
 */
refusal: string | null,
/**
 * Whether another copy hosts it.
 */
remote: boolean, };
export type RoomList = {
/**
 * This copy's, and then those of the copies that it is linked to.
 */
rooms: Array<RoomEntry>, };
export type Row = { id: EntityId, name: string, depth: number, kind: EntityKind,
/**
 * Null for a leaf.
 */
open: boolean | null, selected: boolean,
/**
 * Whether it is an instance of a prefab.
 */
instance: boolean,
/**
 * Whether a prefab defines it, so that it cannot be moved or renamed here.
 */
part: boolean,
/**
 * Whether it is a payload that is not loaded.
 */
unloaded: boolean,
/**
 * The name of the node that it stands for, if its model has none such.
 */
missing: string | null,
/**
 * Whether it was added or edited during play, and that is not kept yet.
 */
unkept: boolean,
/**
 * Whether the running game has disabled it.
 */
disabled: boolean,
/**
 * Whether this person has hidden or locked this very entity.
 */
hidden: boolean, locked: boolean,
/**
 * Whether it is out of sight for any reason, or during a search only an ancestor of what was found.
 */
faint: boolean,
/**
 * The colours of the teammates who have it selected.
 */
watchers: Array<string>, };
/**
 * Plays each on a game of its own. If one is malformed, none is run.
 */
export type RunScenarios = {
/**
 * Files, folders, or names in `Tests/`. With none, it is all of `Tests/`.
 */
scenarios: Array<string>,
/**
 * Each starts at this capsule: an absolute path, or a link to a moment.
 */
from?: string | null,
/**
 * An absolute path for the capsule of the first scenario that fails. The others' go in `.weft/failures`.
 */
failureCapsule?: string | null, };
export type RuntimeDetails = {
/**
 * Seconds of game time.
 */
time: number,
/**
 * What scripts have set with `state_set`.
 */
state: Record<string, JsonValue>,
/**
 * For each module, the variables of its top level that its update uses. None are known during a stop.
 */
variables: { [key in string]: Array<Variable> },
/**
 * Of the last tick.
 */
input: Record<string, JsonValue>,
/**
 * The first 200 that scripts could read in the last tick.
 */
events: Array<EventReport>,
/**
 * By path, for the entities of the query that have a body, a state or a group, or are disabled.
 */
entities: { [key in string]: EntityDetails }, };
export type RuntimeEntry = { id: string, person: Person, workspace: string, scene: string, headless: boolean, kind: RuntimeKind,
/**
 * Whether it is reached through another copy.
 */
remote: boolean, };
export type RuntimeKind = "player" | "headless" | "editor";
export type RuntimeList = { runtimes: Array<RuntimeEntry>, };
export type RuntimeMode = "off" | "observe" | "record";
export type RuntimeProfile = { frames: number,
/**
 * Whether it has all the frames that it is going to keep.
 */
done: boolean, timings: Timings<Spread>, slowest: Array<SlowFrame>, hotSpots: Array<HotSpot>,
/**
 * In the Chrome trace format, which Perfetto opens.
 */
trace?: string, };
export type RuntimeQuery = {
/**
 * Of a subtree, or its root's id.
 */
path?: string | null,
/**
 * Only the entities that have it.
 */
component?: string | null,
/**
 * How many entities to list at most, and how many to pass over first.
 */
limit?: number | null, skip?: number | null, };
/**
 * A running game, as `weft runtime` shows it.
 */
export type RuntimeReport = { revision: Revision, tick: number, paused: boolean,
/**
 * How many models and images have not arrived yet.
 */
loading: number,
/**
 * The most recent, oldest first.
 */
scriptErrors: Array<ScriptMessage>,
/**
 * Empty but for a query.
 */
entities: Array<EntityReport>,
/**
 * How many entities fit the query, whatever its limit.
 */
matches: number,
/**
 * For a query.
 */
details: RuntimeDetails | null,
/**
 * For a query with no limit, a step, a seek or a restore, unless a script is stopped.
 */
stateHash: string | null, mode: RuntimeMode, kept: KeptTicks | null,
/**
 * The mean of the last second, unless the mode is off.
 */
timings: Timings<number> | null, profile: RuntimeProfile | null, stop: ScriptStop | null,
/**
 * For each module, the lines whose breakpoints are on the version that runs.
 */
breakpoints: { [key in string]: Array<number> },
/**
 * Of an expression.
 */
value: Variable | null, };
/**
 * Writes the profile that a game has kept, in the Chrome trace format.
 */
export type SaveTrace = { runtime?: string | null,
/**
 * An absolute path.
 */
output: string, };
export type ScenarioEntry = {
/**
 * Such as `Tests/Win.json`.
 */
file: string, name: string, ticks: number,
/**
 * Why it cannot be run.
 */
problem: string | null, };
export type ScenarioFailure = {
/**
 * The index of the action that it happened in.
 */
action: number, label: string | null, tick: number, message: string, };
export type ScenarioList = { scenarios: Array<ScenarioEntry>, };
/**
 * What an `inspect` action saw.
 */
export type ScenarioObservation = { label: string | null, tick: number, stateHash: string, path: string | null,
/**
 * The entity at the path and its descendants, parents first. Empty if there is none.
 */
entities: Array<EntityReport>,
/**
 * The value of the action's `stateKey`.
 */
state: JsonValue, };
export type ScenarioReport = { name: string,
/**
 * Where the scenario is kept, such as `Tests/Win.json`. Whoever read it fills this in.
 */
file: string, passed: boolean, tick: number,
/**
 * Of the whole simulation, at the end.
 */
stateHash: string,
/**
 * Whether a script ended the game. No tick runs after that.
 */
quit: boolean, failures: Array<ScenarioFailure>, observations: Array<ScenarioObservation>,
/**
 * An error that repeats is listed once.
 */
scriptErrors: Array<ScriptMessage>,
/**
 * What scripts printed, and warnings.
 */
messages: Array<ScriptMessage>,
/**
 * The file of the game as it was at the first failure. Whoever wrote it fills this in.
 */
capsule?: string, };
export type ScenarioResults = { passed: boolean, reports: Array<ScenarioReport>, };
export type SceneList = {
/**
 * The scene that the command made or changed.
 */
scene: LayerId, scenes: Array<SceneReport>, prefabs: Array<SceneReport>, };
export type SceneReport = { id: LayerId, name: string, file: string,
/**
 * Whether games start in it.
 */
main: boolean, };
export type Schema = Record<symbol, never>;
export type SchemaReport = {
/**
 * Those that an entity can have.
 */
components: Array<ComponentSchema>, assetComponents: Array<ComponentSchema>, };
export type ScriptAction = "write" | "add" | "rename" | "delete";
export type ScriptBreakpoints = { module: string,
/**
 * The source that the lines are of. They stop nothing while the game runs another version.
 */
text: string, lines: Array<LineBreakpoint>, };
export type ScriptContents = { id: ScriptId, module: string, file: string, contents: string, };
export type ScriptEntry = { id: ScriptId,
/**
 * Such as `scripts.Spin`.
 */
module: string,
/**
 * Such as `Scripts/Spin.lua`.
 */
file: string, };
export type ScriptHelp = Record<symbol, never>;
export type ScriptHelpReport = { entries: Array<ApiEntry>,
/**
 * The first is the default.
 */
examples: Array<ExampleScript>, };
/**
 * A script's identity. It survives renames.
 */
export type ScriptId = string;
export type ScriptKind = "behavior" | "system" | "library" | "broken";
export type ScriptList = { revision: Revision,
/**
 * In order of module.
 */
scripts: Array<ScriptReport>, };
/**
 * A line of the console.
 */
export type ScriptMessage = { kind: ScriptMessageKind,
/**
 * Such as `Scripts/Spin.lua`. Empty if no script is to blame.
 */
file: string,
/**
 * From 1.
 */
line: number | null, message: string, tick: number, };
export type ScriptMessageKind = "print" | "warning" | "error";
/**
 * Changes one of the project's scripts.
 */
export type ScriptOp = { action?: ScriptAction,
/**
 * Such as `scripts.Spin`. `Spin` and `Scripts/Spin.lua` mean the same.
 */
module: string,
/**
 * For `write` and `add`: the whole text. Only what differs is written.
 */
contents?: string,
/**
 * The text that `contents` was made from. What others have written since then stays.
 */
base?: string,
/**
 * In place of `contents`: the name of an example to start from.
 */
example?: string,
/**
 * For `write` and `add`: entities that are to run it.
 */
attach?: Array<string>,
/**
 * For `rename`: the new module.
 */
to?: string,
/**
 * For `delete`: even if an entity runs it.
 */
force?: boolean, };
export type ScriptReport = { id: ScriptId, module: string, file: string, kind: ScriptKind, properties: Array<PropertyReport>,
/**
 * Why it does not load.
 */
problems: Array<ScriptMessage>,
/**
 * Of the variables that it keeps state in, which no capsule holds.
 */
warnings: Array<ScriptMessage>,
/**
 * The entities that run it, in every scene and prefab.
 */
users: Array<AssetUse>, };
/**
 * A script whose text a merge touches.
 */
export type ScriptReview = { script: ScriptId, file: string,
/**
 * The text that both sides last shared.
 */
base: string, ours: string, theirs: string,
/**
 * With the choices made so far, and the incoming side of each open conflict.
 */
merged: string,
/**
 * Whether the merged text loads, which it does if it has no problems.
 */
compiles: boolean, problems: Array<ScriptMessage>, };
export type ScriptStop = {
/**
 * Commands name it, so that one meant for an earlier stop is refused.
 */
id: number,
/**
 * The innermost first.
 */
frames: Array<StackFrame>,
/**
 * The running text of each module in the frames.
 */
sources: { [key in string]: string }, };
/**
 * How one person is looking at a timeline. It is no part of the project.
 */
export type Scrubbing = {
/**
 * Null shows the scene as it is authored.
 */
timeline: EntityId | null, seconds: number, playing: boolean,
/**
 * Whether an edit to any field becomes a key. One to a field that has a track always does.
 */
recording: boolean,
/**
 * Whether the viewport follows its camera cuts.
 */
cuts: boolean, };
export type SelectMode = "replace" | "toggle" | "range";
export type SequenceOwner = { id: EntityId, name: string,
/**
 * Where another sequence can be added.
 */
freePath: string, sequences: Array<StepReport>, };
export type ServeWebPlayer = {
/**
 * An invite for a player, or a room's ticket.
 */
ticket: string,
/**
 * Whether to show it in the system's browser.
 */
open: boolean, };
/**
 * Adds the component if need be, and writes only the fields given.
 */
export type Set = { entity: string, component: string, data?: { [key in string]: JsonValue }, };
/**
 * Says where this person's edits in the editor go. A transaction from elsewhere still goes to the root layer.
 */
export type SetEditTarget = { layer: string, };
export type SetMainScene = Record<symbol, never>;
/**
 * Also lets a removed member back in.
 */
export type SetRole = {
/**
 * An id, the start of one, or a name.
 */
member: string,
/**
 * Null removes them.
 */
role: Role | null, };
/**
 * Sets a value that every script can read with `world:tunable(name)`.
 */
export type SetTunable = { name: string,
/**
 * True or false, a number, a text, three numbers or `{"asset": …}`. Null removes the tunable.
 */
value: JsonValue, };
export type Settable = { entity: EntityReport,
/**
 * As in [`Inspected`].
 */
explicit: Array<string>, };
/**
 * How to settle a merge's conflicts.
 */
export type Settlement = {
/**
 * The side for each conflict, by its id.
 */
choices?: { [key in string]: Side },
/**
 * The side for all the rest.
 */
take?: Side | null, };
/**
 * What a picture shows of each surface.
 */
export type Shading = "lit" | "unlit" | "wireframe" | "normals";
export type Share = {
/**
 * A file of the project, or some words.
 */
name: string, bytes: number, };
export type ShowAsset = {
/**
 * Its id, path or name.
 */
asset: string, };
/**
 * What one change did.
 */
export type ShowChange = { change: string, limit?: number | null, };
export type ShowMenus = { menus: Array<NativeMenu>, };
/**
 * Ours is always the parent's side, and theirs the workspace's, whichever way the merge goes.
 */
export type Side = "ours" | "theirs";
/**
 * A scene and a run of it, both of one revision.
 */
export type Sighting = { tried: Tried,
/**
 * Each entity, as JSON.
 */
authored: Array<[EntityId, string]>,
/**
 * The same for those that the run has made, destroyed or changed.
 */
running: Array<[EntityId, string]>,
/**
 * Why it does not show the revision whole.
 */
lacks: Array<string>, };
export type SlowFrame = { tick: number, timings: Timings<number>, };
export type Snapping = {
/**
 * Whether to go in the steps below. Ctrl turns this the other way.
 */
grid: boolean,
/**
 * In metres.
 */
distance: number,
/**
 * In degrees.
 */
angle: number, scale: number,
/**
 * Whether what is moved rests on what is under it. What is placed always does.
 */
surface: boolean,
/**
 * Whether what rests on a surface also tilts to it.
 */
normal: boolean,
/**
 * Whether to go to the vertex that is nearest the pointer.
 */
vertex: boolean, };
export type SoundReport = { seconds: number, frames: number,
/**
 * Frames a second.
 */
rate: number, channels: number, };
export type SourceOutcome = {
/**
 * If there is one, nothing was applied.
 */
error: LineProblem | null, warnings: Array<string>, revision: Revision, };
export type SourceReport = {
/**
 * An op's `layer` takes this, unless the layer is a prefab's.
 */
layer: LayerId,
/**
 * A variant goes by `Set=Name`.
 */
name: string,
/**
 * The prefab that the layer belongs to, unless it is one of the open scene's own.
 */
prefab: LayerId | null, value: JsonValue, };
export type Space = "world" | "local";
export type Spread = { mean: number, p95: number, p99: number, max: number, };
export type StackFrame = {
/**
 * The function's, as its caller knew it.
 */
name: string | null, module: string, line: number,
/**
 * For a frame of a sequence, the step that it is at.
 */
step: EntityId | null, locals: Array<Variable>,
/**
 * The variables of the functions around it that it uses.
 */
upvalues: Array<Variable>, };
export type Status = Record<symbol, never>;
export type StatusReport = { project: string, folder: string, workspace: string, scene: string, revision: Revision,
/**
 * In every state, each edit is on this disk.
 */
state: "offline" | "connecting" | "syncing" | "synced" | "accessDenied" | "inviteExpired" | "versionTooOld",
/**
 * The state in words, and what to do next.
 */
headline: string, advice: string, me: Person,
/**
 * The copies that are connected now.
 */
peers: Array<PeerReport>, players: number,
/**
 * Originals that have not arrived from a peer yet.
 */
missingFiles: number,
/**
 * The few of them that are furthest along.
 */
transfers: Array<TransferReport>, problems: Array<string>,
/**
 * The labels of what undo and redo would do.
 */
undo: string | null, redo: string | null, conflicts: number, inbox: number,
/**
 * Whether the workspace is archived, and so takes no edits.
 */
archived: boolean,
/**
 * How many changes this copy holds. When it rises, lists of history, workspaces and comments may be stale.
 */
changes: number,
/**
 * Changes whenever the members or the invites may have.
 */
roster: number, };
export type Step = {
/**
 * A sublayer's name, a variant as `Set=Name`, or `root`.
 */
layer?: string, } & ({ "op": "add" } & Add | { "op": "set" } & Set | { "op": "clear" } & Clear | { "op": "remove" } & Remove | { "op": "reparent" } & Reparent | { "op": "rename" } & Rename | { "op": "delete" } & Delete | { "op": "duplicate" } & Duplicate | { "op": "place" } & PlaceCopies | { "op": "group" } & Group | { "op": "tiles" } & PaintTiles | { "op": "key" } & KeyOp | { "op": "kit" } & AddKit | { "op": "activate" } & Activate | { "op": "moveOverride" } & MoveOverride | { "op": "layer" } & LayerOp | { "op": "prefab" } & PrefabOp | { "op": "variant" } & VariantOp | { "op": "load" } & Load | { "op": "asset" } & AssetOp | { "op": "import" } & ImportOp | { "op": "script" } & ScriptOp | { "op": "tunable" } & SetTunable | { "op": "binding" } & Bind);
export type StepReport = { id: EntityId, path: string,
/**
 * Of its `Step`.
 */
fields: Record<string, JsonValue>,
/**
 * Why it does nothing.
 */
problem: string | null, steps: Array<StepReport>, };
export type SubmitWorkspace = { text: string, };
/**
 * Moves a running player to another workspace, or to a version. Its game goes on, and takes what differs.
 */
export type SwitchRuntime = { runtime?: string | null, workspace: string, at?: string | null, };
/**
 * If the target names a scene, the next view opens on it.
 */
export type SwitchWorkspace = Record<symbol, never>;
/**
 * Exchanges changes and files both ways with every peer that can be reached.
 */
export type SyncNow = {
/**
 * How many seconds to wait for peers. A transfer that is moving is not cut short.
 */
timeout: number, };
export type Synced = { revision: Revision,
/**
 * Whose copies were reached.
 */
peers: Array<Person>, };
/**
 * One window of someone's.
 */
export type Teammate = { window: number, person: Person,
/**
 * The name of their workspace, or else of their scene, if it is not this one.
 */
elsewhere: string | null, playing: boolean,
/**
 * CSS pixels from the viewport's corner to their camera, if that is in the picture.
 */
at: [number, number] | null, };
export type Template = "starter" | "empty";
/**
 * Keeps a room's content up with the workspace, and the room listed. Its host calls it every second or so.
 */
export type TendRoom = {
/**
 * An absolute path.
 */
folder: string,
/**
 * What the last call gave.
 */
last?: Tended | null,
/**
 * Once the room is open.
 */
ticket?: string | null, };
export type Tended = { revision: Revision,
/**
 * Why the folder does not have that revision.
 */
refusal: string | null, };
export type Thread = { id: string,
/**
 * Where it was started. It shows in every workspace.
 */
workspace: string, scene: LayerId, entity: EntityId | null,
/**
 * The entity's path, or its name if it has been deleted.
 */
path: string | null,
/**
 * In the entity's space if there is one, so that it follows it, and else in the world's.
 */
point: [number, number, number], resolved: boolean,
/**
 * How many of other people's messages this copy has not shown.
 */
unread: number,
/**
 * Oldest first.
 */
messages: Array<Message>, };
export type ThreadList = { threads: Array<Thread>, };
export type TileList = { revision: Revision, tiles: Array<TileReport>, };
export type TileReport = { cell: [number, number, number],
/**
 * Its file.
 */
prefab: string,
/**
 * In degrees.
 */
turn: number, };
export type TimelineEntry = { id: EntityId, name: string, duration: number, loop: boolean, };
/**
 * What one frame took, in milliseconds.
 */
export type Timings<T = number> = {
/**
 * The tick, the rendering and the GPU together.
 */
frame: T, scripts: T, physics: T,
/**
 * The processor's share of drawing.
 */
render: T,
/**
 * From handing the device its commands until it has finished them.
 */
gpu: T, };
export type Together = { ticket: string, };
export type Tool = "select" | "move" | "rotate" | "scale" | "resize" | "paint";
/**
 * How one person has set their tools. It is no part of the project.
 */
export type Toolbox = { tool: Tool, space: Space, pivot: Pivot, snapping: Snapping, brush: Brush,
/**
 * Degrees about Y that what is placed or painted is turned by. A tile takes the nearest quarter turn.
 */
turn: number, };
export type TrackReport = { id: EntityId, target: EntityId | null,
/**
 * The target's.
 */
name: string, field: string, keys: Array<KeyReport>,
/**
 * Why it has no effect.
 */
problem: string | null, };
export type Transaction = {
/**
 * Shown in history and beside Undo.
 */
label?: string,
/**
 * Where the ops that name no layer go. Else the scene's root layer.
 */
layer?: string,
/**
 * Each sees the ones before it.
 */
ops: Array<Step>, };
export type TransferReport = { file: string,
/**
 * In bytes.
 */
received: number, size: number, };
export type Tried = { revision: Revision, report: ScenarioReport, state: Record<string, JsonValue>, profile: RuntimeProfile | null, };
export type TryScenario = {
/**
 * A scenario, or the name of one in `Tests/`.
 */
scenario: JsonValue, profile: boolean, };
export type TunableReport = { name: string, kind: PropertyKind, value: JsonValue, };
/**
 * What an entry of Yjs's awareness needs. The name and colour come from the team's roster, not from a page.
 */
export type Typist = {
/**
 * Tells one person's windows apart.
 */
window: number, person: Person, caret: Caret, };
export type Undo = Record<symbol, never>;
export type Undone = {
/**
 * The label of the step.
 */
label: string, revision: Revision,
/**
 * How many fields were left alone, because someone has written them since.
 */
kept: number, };
export type Validate = {
/**
 * The most errors to list, and the most warnings. Else all.
 */
limit?: number | null, };
export type Validation = {
/**
 * Whether there is no error. There may be warnings.
 */
valid: boolean, revision: Revision, errors: Array<Finding>, warnings: Array<Finding>,
/**
 * How many more the limit left out.
 */
omitted: number, };
export type Variable = { name: string,
/**
 * Lua's word for it, or `entity`.
 */
type: string, value: string, entity: EntityId | null,
/**
 * Of a table: the first 50, three tables deep.
 */
fields: Array<Variable>, };
export type VariantAction = "add" | "remove" | "select";
export type VariantOp = { action: VariantAction, set: string,
/**
 * Without it, `select` goes back to the prefab's choice and `remove` takes the whole set.
 */
name?: string,
/**
 * An instance. Without it, the op is about the prefab that the transaction is applied to.
 */
entity?: string, };
export type VariantSetReport = { set: string, options: Array<string>, chosen: string,
/**
 * Whether one of this scene's layers makes the choice.
 */
overridden: boolean, };
/**
 * How the rest of the selection differs from the entity that was selected last.
 */
export type Variety = {
/**
 * `Component.field`, and for a vector also `Component.field.0` and so on, or `Script.properties.name`.
 */
mixed: Array<string>,
/**
 * Its components that not all have.
 */
partial: Array<string>, };
/**
 * How many entities there are of each.
 */
export type VeilReport = { hidden: number, locked: number, isolated: number, };
/**
 * With no entity, each is about the selection.
 */
export type Veiling = { "kind": "hide", entity: EntityId | null, } | { "kind": "lock", entity: EntityId | null, } | { "kind": "isolate" } | { "kind": "showAll" } | { "kind": "unlockAll" };
/**
 * Those that carry state are sent at first, and then whenever it changes.
 */
export type ViewEvent = { "type": "status", status: StatusReport, } | { "type": "outline", outline: Outline, } | { "type": "inspected", inspected: Inspected, } | { "type": "assets", assets: Array<AssetReport>, } | { "type": "notice", level: Level, message: string, } | { "type": "busy", task: string | null,
/**
 * From 0 to 1, where that is known.
 */
fraction: number | null, cancellable: boolean, } | { "type": "display", display: Appearance, } | { "type": "tools", toolbox: Toolbox, } | { "type": "readout", text: string | null, } | { "type": "camera", camera: CameraReport, } | { "type": "veils", veils: VeilReport, } | { "type": "world", settings: WorldSettings, } | { "type": "teammates", teammates: Array<Teammate>, agents: Array<AgentAtWork>,
/**
 * The window that this one follows.
 */
following: number | null, } | { "type": "timelines",
/**
 * The scene's, by name.
 */
timelines: Array<TimelineEntry>,
/**
 * Of the open one.
 */
tracks: Array<TrackReport>, } | { "type": "capsuleOpened", camera: PlayCamera, } | { "type": "sequences", owner: SequenceOwner | null, } | { "type": "playhead", scrubbing: Scrubbing, } | { "type": "auditioning", playing: boolean, } | { "type": "contextMenu", x: number, y: number, } | { "type": "menuChosen", id: string, } | { "type": "tracing", samples: number, of: number, } | { "type": "underlaid" } | { "type": "longEdit", edit: LongEdit | null, } | { "type": "scenes", scenes: Array<SceneReport>, prefabs: Array<SceneReport>, open: LayerId, } | { "type": "layers", layers: Array<LayerReport>, } | { "type": "looking", lens: Lens | null, } | { "type": "badges", badges: Array<Badge>, } | { "type": "commented", thread: string, } | { "type": "play",
/**
 * Null while no game runs.
 */
game: PlayReport | null, camera: PlayCamera,
/**
 * As `hold` left it.
 */
holding: boolean, } | { "type": "console",
/**
 * Whether a game has just started, so that the lines before these are of another.
 */
fresh: boolean,
/**
 * How many lines came before these and were left out.
 */
skipped: number, lines: Array<ConsoleLine>, } | { "type": "gameSettings", settings: GameSettingsReport, } | { "type": "scripts", scripts: Array<ScriptEntry>, } | { "type": "scriptOpened", script: ScriptId,
/**
 * Goes back with each update.
 */
epoch: number,
/**
 * A Yjs v1 update.
 */
state: Array<number>,
/**
 * False for a viewer, in an archived workspace and during a `look`. Updates are then refused.
 */
writable: boolean, } | { "type": "scriptUpdate", script: ScriptId, update: Array<number>, } | { "type": "scriptTypists", script: ScriptId, typists: Array<Typist>, } | { "type": "scriptProblems", script: ScriptId, problems: Array<ScriptMessage>, } | { "type": "scriptAbsent", script: ScriptId, } | { "type": "noViewport", reason: string, } | { "type": "dropped", files: Array<string>, x: number, y: number, };
export type ViewInput = { "type": "resize", width: number, height: number, scale: number, } | { "type": "underlay" } & Area | { "type": "display" } & Appearance | { "type": "tools", toolbox: Toolbox, } | { "type": "pointer" } & Pointer | { "type": "wheel", delta: number, } | { "type": "cancel" } | { "type": "frame" } | { "type": "navigate", to: Navigation, } | { "type": "veil", veiling: Veiling, } | { "type": "selectAll" } | { "type": "select", entity: EntityId, mode: SelectMode, } | { "type": "step", direction: Direction, } | { "type": "expand", entity: EntityId, open: boolean, } | { "type": "search", text: string, } | { "type": "rehang", target: EntityId, place: DropPlace, } | { "type": "outline", offset: number, count: number, } | { "type": "preview" } & Set | { "type": "previewAsset" } & AssetOp | { "type": "apply", transaction: Transaction, } | { "type": "adjust", adjustment: Adjustment, preview?: boolean, } | { "type": "copyComponent", component: string, } | { "type": "carry", what: Placeable, at: [number, number] | null, } | { "type": "place", what: Placeable, at: [number, number] | null, } | { "type": "stamp" } | { "type": "paintWith", model: AssetId, } | { "type": "arrange", arrangement: Arrangement, } | { "type": "copy" } | { "type": "cut" } | { "type": "paste" } | { "type": "makePrefab", name: string, } | { "type": "editTarget", layer: LayerId, } | { "type": "import" } & ImportFiles | { "type": "cancelTask" } | { "type": "duplicate" } | { "type": "delete" } | { "type": "undo" } | { "type": "redo" } | { "type": "switchWorkspace", name: string, } | { "type": "openScene", scene: LayerId, } | { "type": "look", lens: Lens | null, } | { "type": "comment", text: string, at: [number, number] | null, } | { "type": "showComment", thread: string, } | { "type": "play" } | { "type": "pause" } | { "type": "breakpoints", breakpoints: Breakpoints, } | { "type": "debugMode", mode: RuntimeMode, } | { "type": "openCapsule", source: string, } | { "type": "tick" } | { "type": "stop" } | { "type": "keep" } | { "type": "hold", on: boolean, } | { "type": "playThrough", camera: PlayCamera, } | { "type": "game", input: GameInput, } | { "type": "scrub" } & Scrubbing | { "type": "audition", asset: AssetId | null, } | { "type": "saveScenario", name: string, } | { "type": "openScript", script: ScriptId, } | { "type": "closeScript", script: ScriptId, } | { "type": "scriptUpdate", script: ScriptId,
/**
 * That of the `scriptOpened` which the document came from.
 */
epoch: number,
/**
 * In Yjs's v1 encoding: `Array.from(update)`.
 */
update: Array<number>, } | { "type": "scriptCaret", script: ScriptId, caret: Caret | null, } | { "type": "shown" };
export type ViewSide = "front" | "back" | "right" | "left" | "top" | "bottom";
export type Way = "merge" | "update";
export type WebPlayer = { url: string, };
export type Whereabouts = { project: string, workspace: string,
/**
 * Whether the workspace is the agent's own.
 */
own: boolean, scene: string, link: string,
/**
 * These last through a rename.
 */
workspaceId: string, sceneId: LayerId, };
export type WithdrawInvite = {
/**
 * An id, the start of one, or the ticket itself.
 */
invite: string, };
export type WorkspaceList = { workspaces: Array<WorkspaceReport>, };
export type WorkspaceReport = { id: string, name: string, parent: string | null,
/**
 * Whether this copy is in it.
 */
current: boolean, archived: boolean, revision: Revision,
/**
 * How many of its changes its parent lacks, not counting the one that started it.
 */
ahead: number,
/**
 * How many of its parent's changes it lacks.
 */
behind: number, review: Review | null,
/**
 * Whose it is, if an agent made it.
 */
agent: Person | null, };
export type WorldReport = { translation: [number, number, number],
/**
 * Row vectors, as USD has them: the three axes, and then the translation.
 */
matrix: [[number, number, number], [number, number, number], [number, number, number], [number, number, number]], };
/**
 * What a scene has one of.
 */
export type WorldSettings = {
/**
 * It has the sky, the fog, the finish and the gravity.
 */
root: Settable | null,
/**
 * The directional light that shows in the sky.
 */
sun: Settable | null, };
/**
 * Applies the difference between two texts of a layer, so that what others did meanwhile stays.
 */
export type WriteSource = { layer?: string | null,
/**
 * The text as it was read.
 */
base: string, text: string,
/**
 * Only says what is wrong with it.
 */
check?: boolean, };
export type Commands = {
  apply: { input: Transaction; output: Applied };
  inspect: { input: Inspect; output: Inspection };
  findEntities: { input: FindEntities; output: FoundEntities };
  schema: { input: Schema; output: SchemaReport };
  scriptHelp: { input: ScriptHelp; output: ScriptHelpReport };
  copy: { input: CopyEntities; output: Copied };
  paste: { input: Paste; output: Applied };
  tiles: { input: ListTiles; output: TileList };
  import: { input: Import; output: Imported };
  assets: { input: ListAssets; output: AssetList };
  asset: { input: ShowAsset; output: AssetDetails };
  collect: { input: Collect; output: Collected };
  undo: { input: Undo; output: Undone };
  redo: { input: Redo; output: Undone };
  conflicts: { input: ListConflicts; output: ConflictList };
  resolveConflict: { input: ResolveConflict; output: Changed };
  log: { input: ReadLog; output: Log };
  showChange: { input: ShowChange; output: ChangeDetails };
  nameVersion: { input: NameVersion; output: NamedVersion };
  restore: { input: Restore; output: Changed };
  listWorkspaces: { input: ListWorkspaces; output: WorkspaceList };
  newWorkspace: { input: NewWorkspace; output: WorkspaceReport };
  switchWorkspace: { input: SwitchWorkspace; output: WorkspaceReport };
  archiveWorkspace: { input: ArchiveWorkspace; output: WorkspaceReport };
  diffWorkspace: { input: DiffWorkspace; output: Comparison };
  mergeWorkspace: { input: MergeWorkspace; output: Merged };
  revertMerge: { input: RevertMerge; output: Undone };
  submitWorkspace: { input: SubmitWorkspace; output: WorkspaceReport };
  requestChanges: { input: RequestChanges; output: WorkspaceReport };
  listComments: { input: ListComments; output: ThreadList };
  addComment: { input: AddComment; output: Thread };
  reply: { input: Reply; output: Thread };
  resolveComment: { input: ResolveComment; output: Thread };
  readComment: { input: ReadComment; output: Thread };
  inbox: { input: ReadInbox; output: Inbox };
  listScenes: { input: ListScenes; output: SceneList };
  newScene: { input: NewScene; output: SceneList };
  duplicateScene: { input: DuplicateScene; output: SceneList };
  renameScene: { input: RenameScene; output: SceneList };
  deleteScene: { input: DeleteScene; output: SceneList };
  setMainScene: { input: SetMainScene; output: SceneList };
  listLayers: { input: ListLayers; output: LayerList };
  setEditTarget: { input: SetEditTarget; output: LayerList };
  explain: { input: Explain; output: Provenance };
  readSource: { input: ReadSource; output: LayerSource };
  writeSource: { input: WriteSource; output: SourceOutcome };
  validate: { input: Validate; output: Validation };
  exportUsdz: { input: ExportUsdz; output: Exported };
  exportSettings: { input: ReadExportSettings; output: ExportSettings };
  exportGame: { input: ExportGame; output: ExportedGame };
  listScripts: { input: ListScripts; output: ScriptList };
  readScript: { input: ReadScript; output: ScriptContents };
  gameSettings: { input: ReadGameSettings; output: GameSettingsReport };
  status: { input: Status; output: StatusReport };
  sync: { input: SyncNow; output: Synced };
  invite: { input: Invite; output: Invited };
  withdrawInvite: { input: WithdrawInvite; output: MemberList };
  members: { input: Members; output: MemberList };
  setRole: { input: SetRole; output: MemberList };
  makeLink: { input: MakeLink; output: MadeLink };
  followLink: { input: FollowLink; output: Destination };
  backUp: { input: BackUp; output: BackedUp };
  doctor: { input: Doctor; output: Checkup };
  agentPlace: { input: AgentPlace; output: Whereabouts };
  agentHere: { input: AgentHere; output: null };
  agentChange: { input: AgentChange; output: AgentChanged };
  agentCreate: { input: AgentCreate; output: Whereabouts };
  agentSubmit: { input: AgentSubmit; output: string };
  agentSetup: { input: AgentSetup; output: AgentLaunch };
  browseStage: { input: BrowseStage; output: Listing };
  readSelection: { input: ReadSelection; output: PersonsSelection | null };
  browseFiles: { input: BrowseFiles; output: Listing };
  tryScenario: { input: TryScenario; output: Tried };
  play: { input: Play; output: null };
  playerTicket: { input: PlayerTicket; output: PlayerArguments };
  listScenarios: { input: ListScenarios; output: ScenarioList };
  runScenarios: { input: RunScenarios; output: ScenarioResults };
  tendRoom: { input: TendRoom; output: Tended };
  listRooms: { input: ListRooms; output: RoomList };
  playTogether: { input: PlayTogether; output: Together };
  listPackages: { input: ListPackages; output: PackageList };
  reviewPackage: { input: ReviewPackage; output: PackageReport };
  installPackage: { input: InstallPackage; output: Applied };
  removePackage: { input: RemovePackage; output: Applied };
  proposeCommand: { input: ProposeCommand; output: Proposal };
  listRuntimes: { input: ListRuntimes; output: RuntimeList };
  probeRuntime: { input: ProbeRuntime; output: RuntimeReport };
  captureRuntime: { input: CaptureRuntime; output: Captured };
  restoreRuntime: { input: RestoreRuntime; output: RuntimeReport };
  saveTrace: { input: SaveTrace; output: null };
  switchRuntime: { input: SwitchRuntime; output: RuntimeReport };
  listMoments: { input: ListMoments; output: MomentList };
  render: { input: Render; output: Rendered };
  observe: { input: Observe; output: Observed };
  serveWebPlayer: { input: ServeWebPlayer; output: WebPlayer };
  previewExport: { input: PreviewExport; output: Previewing };
  home: { input: Home; output: HomeReport };
  setProfile: { input: Profile; output: Profile };
  prefer: { input: Prefer; output: null };
  newProject: { input: NewProject; output: Opened };
  joinProject: { input: JoinProject; output: Opened };
  joinProgress: { input: ReadJoinProgress; output: JoinProgress };
  restoreProject: { input: RestoreProject; output: Opened };
  openLinked: { input: OpenLinked; output: Opened };
  claimLinks: { input: ClaimLinks; output: null };
  openProject: { input: OpenProject; output: Opened };
  closeProject: { input: CloseProject; output: null };
  listFolder: { input: ListFolder; output: FolderListing };
  pick: { input: PickFiles; output: Array<string> };
  showMenus: { input: ShowMenus; output: null };
  darken: { input: Darken; output: null };
  fullScreen: { input: FullScreen; output: null };
};
