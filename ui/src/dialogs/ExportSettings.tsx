import type { ExportSettings as Settings, FieldSchema, JsonValue } from "../api/generated";
import { fieldLabel } from "../lib/words";
import type { FieldRow } from "../panels/inspector/kinds";
import { Property } from "../panels/inspector/Property";
import { applyAt } from "../state/edits";
import { here } from "../state/place";
import { scenes, schema } from "../state/project";
import { notifyError } from "../state/toasts";

const ignore = () => undefined;

/** The project's `Export` component, wherever it is. Each change is an edit like any other. */
export function ExportSettings({ settings, isWeb }: { settings: Settings; isWeb: boolean }) {
  const { scene, entity, values, cameras } = settings;
  const fields = schema.value.find(({ name }) => name === "Export")?.fields ?? [];
  const suggested: Record<string, string[]> = { scene: scenes.value.map(({ name }) => name), camera: cameras };

  function rowOf(field: FieldSchema): FieldRow {
    const names = suggested[field.name];
    const label = field.name === "scene" ? "First scene" : undefined;
    return names ? { ...field, label, kind: { type: "text", suggestions: { groups: [names] } } } : field;
  }

  function set(name: string, value: JsonValue) {
    const label = `Set the export's ${fieldLabel(name).toLowerCase()}`;
    applyAt({ ...here(), scene }, label, { op: "set", entity, component: "Export", data: { [name]: value } }).catch(
      notifyError,
    );
  }

  return (
    <div class="properties export-settings">
      {fields
        .filter(({ name }) => name !== (isWeb ? "fullScreen" : "controls"))
        .map((field) => (
          <Property
            key={field.name}
            component="Export"
            field={rowOf(field)}
            values={values}
            onCommit={(value) => set(field.name, value)}
            onPreview={ignore}
            onCancel={ignore}
          >
            {null}
          </Property>
        ))}
    </div>
  );
}
