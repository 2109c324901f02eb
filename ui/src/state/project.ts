import { batch, computed, signal } from "@preact/signals";
import type {
  AssetReport,
  ComponentSchema,
  Inspected,
  LayerId,
  LayerReport,
  Lens,
  Outline,
  SceneReport,
  StatusReport,
  ViewEvent,
  WorldSettings,
} from "../api/generated";

const NO_ROWS: Outline = { total: 0, offset: 0, rows: [], focus: null, parent: null };
const NO_SELECTION: Inspected = {
  count: 0,
  active: null,
  explicit: [],
  provenance: null,
  conflicts: [],
  unkept: [],
  spawned: false,
  script: null,
  data: [],
  variety: { mixed: [], partial: [] },
  copied: null,
  tiles: null,
};

export const connection = signal<"connecting" | "open" | "lost">("connecting");
export const status = signal<StatusReport | null>(null);
export const schema = signal<ComponentSchema[]>([]);
export const outline = signal(NO_ROWS);
export const assets = signal<AssetReport[]>([]);
export const scenes = signal<SceneReport[]>([]);
export const prefabs = signal<SceneReport[]>([]);
/** A scene or a prefab. */
export const openScene = signal<LayerId | undefined>(undefined);
/** The last one that was a scene. */
export const lastScene = signal<LayerId | undefined>(undefined);
export const layers = signal<LayerReport[]>([]);
export const world = signal<WorldSettings | null>(null);
/** Set while the view shows something other than the present. */
export const lens = signal<Lens | null>(null);
export const busy = signal<Extract<ViewEvent, { type: "busy" }> | null>(null);
export const noViewport = signal<string | null>(null);

export const reported = signal(NO_SELECTION);
/** The selection as it will be once the edits just sent have landed. Rust's next word replaces it. */
export const expected = signal<Inspected | null>(null);
export const inspected = computed(() => expected.value ?? reported.value);
export const provenance = computed(() => inspected.value.provenance);
/** Whether a prefab defines the inspected entity, so that it cannot be moved or renamed here. */
export const isPart = computed(() => Boolean(provenance.value?.partOf));

export const connected = computed(() => connection.value === "open");
export const myRole = computed(() => status.value?.me.role ?? null);
export const workspaceName = computed(() => status.value?.workspace);
export const sceneOrPrefab = (id: LayerId | null | undefined) =>
  [...scenes.value, ...prefabs.value].find((it) => it.id === id);
export const scene = computed(() => sceneOrPrefab(openScene.value));
export const openPrefab = computed(() => prefabs.value.find(({ id }) => id === openScene.value));
export const archived = computed(() => status.value?.archived === true);

export const isEditor = computed(() => connected.value && (myRole.value === "owner" || myRole.value === "editor"));
export const canComment = computed(() => isEditor.value || (connected.value && myRole.value === "viewer"));
/** Whether the workspace takes changes from this person. */
export const canWrite = computed(() => isEditor.value && !archived.value);
/** Whether what is on screen can be edited. */
export const canEdit = computed(() => canWrite.value && lens.value === null);
/** What a running game has made belongs to the game. */
export const canEditEntity = computed(() => canEdit.value && !inspected.value.spawned);

export function forgetProject() {
  batch(() => {
    connection.value = "connecting";
    status.value = null;
    outline.value = NO_ROWS;
    assets.value = [];
    scenes.value = [];
    prefabs.value = [];
    openScene.value = undefined;
    lastScene.value = undefined;
    layers.value = [];
    world.value = null;
    lens.value = null;
    busy.value = null;
    noViewport.value = null;
    reported.value = NO_SELECTION;
    expected.value = null;
  });
}
