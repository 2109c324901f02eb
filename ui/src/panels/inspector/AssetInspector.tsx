import { useSignal, type Signal } from "@preact/signals";
import { ArrowLeft } from "lucide-preact";
import * as actions from "../../actions/asset";
import type { AssetReport, ComponentSchema, FieldSchema, JsonValue } from "../../api/generated";
import { send } from "../../api/view";
import { humanize } from "../../lib/words";
import { expectedOf, renameItem, resetAssetField, setAssetField, type Fields } from "../../state/assetEdits";
import { assetItem, assetSchema, leaveAssets, reveal, selection, subjects } from "../../state/assets";
import { callHere } from "../../state/place";
import { canEdit, inspected, lens } from "../../state/project";
import { useQuery } from "../../state/query";
import { Button, IconButton, performing } from "../../widgets/Button";
import { DraftInput } from "../../widgets/DraftInput";
import { Thumbnail } from "../../widgets/Thumbnail";
import { Uses } from "../assets/Uses";
import { AssetFacts, Problem } from "./AssetFacts";
import { Audition } from "./Audition";
import { Fold } from "./Fold";
import { groupsOf } from "./layout";
import { Property, ResetButton } from "./Property";

/** Only this component is previewed: a change to import settings cooks the asset again. */
const LIVE = "Material";
const CREDIT = "Credit";

interface Props {
  asset: AssetReport;
  /** The field that is being scrubbed. */
  draft: Signal<Fields | null>;
}

function Preview({ asset, draft }: Props) {
  const data = { ...expectedOf(asset.id, LIVE), ...draft.value };
  return (
    <div class="asset-preview" data-kind={asset.kind}>
      <Thumbnail large asset={asset} data={Object.keys(data).length > 0 ? data : undefined} />
    </div>
  );
}

function AssetProperty({ asset, draft, component, field }: Props & { component: string; field: FieldSchema }) {
  const scope = { asset: asset.id, component };
  const reset = (label: string) => resetAssetField(label, asset.id, component, field.name);

  function preview(value: JsonValue) {
    if (component !== LIVE) return;
    draft.value = { [field.name]: value };
    send({ type: "previewAsset", action: "set", ...scope, data: draft.value });
  }

  function commit(value: JsonValue) {
    setAssetField(asset, component, field.name, value);
    draft.value = null;
  }

  function cancel() {
    if (draft.value) send({ type: "cancel" });
    draft.value = null;
  }

  return (
    <Property
      component={component}
      field={field}
      values={{ ...asset.components[component], ...expectedOf(asset.id, component) }}
      onPreview={preview}
      onCommit={commit}
      onCancel={cancel}
    >
      {asset.explicit.includes(`${component}.${field.name}`) && <ResetButton field={field} reset={reset} />}
    </Property>
  );
}

function Groups({ component, ...props }: Props & { component: ComponentSchema }) {
  const groups = groupsOf(component, props.asset.kind);
  return groups.map(({ title, fields }) => (
    <Fold key={title} name={`asset.${title}`} title={title} help={groups.length === 1 ? component.help : undefined}>
      <div class="properties">
        {fields.map((field) => (
          <AssetProperty key={field.name} component={component.name} field={field} {...props} />
        ))}
      </div>
    </Fold>
  ));
}

function Heading({ asset }: { asset: AssetReport }) {
  const entity = inspected.value.active;
  const count = selection.value.includes(asset.id) ? subjects.value.length : 1;

  function commitName(text: string): boolean {
    const name = text.trim();
    if (name && name !== asset.name) renameItem(assetItem(asset), name);
    return name !== "";
  }

  return (
    <header>
      <div class="line">
        <DraftInput
          class="entity-name"
          aria-label="Name"
          disabled={!canEdit.value}
          value={asset.name}
          onCommit={commitName}
        />
        <span class="badge">{humanize(asset.kind)}</span>
        {entity && <IconButton icon={ArrowLeft} label={`Back to ${entity.name}`} onClick={leaveAssets} />}
      </div>
      {count > 1 ? (
        <p class="clip hint">{count} selected. Edits here change only this one.</p>
      ) : (
        <button
          type="button"
          class="asset-path clip hint"
          data-tip="Show in the browser"
          onClick={() => reveal(assetItem(asset))}
        >
          {asset.path}
        </button>
      )}
    </header>
  );
}

export function AssetInspector({ asset }: { asset: AssetReport }) {
  const draft = useSignal<Fields | null>(null);
  const answer = useQuery(`${asset.id} ${asset.here}`, () => callHere("asset", { asset: asset.id }));
  // The answer is about the present, which a lens does not show.
  const { data: details, error } = lens.value === null ? answer : {};
  const problem = details?.problem ?? error;
  const isSubject = subjects.value.length === 1 && subjects.value[0]?.key === asset.id;
  const components = assetSchema.value.filter(({ name }) => name in asset.components);
  const groups = (component: ComponentSchema) => (
    <Groups key={component.name} asset={asset} draft={draft} component={component} />
  );

  return (
    <div class="inspector asset-inspector">
      <Heading asset={asset} />
      <Preview asset={asset} draft={draft} />
      {asset.kind === "sound" && asset.here && <Audition asset={asset.id} />}
      {canEdit.value && (
        <fieldset class="asset-actions" disabled={!isSubject}>
          <Button icon={actions.use.icon} {...performing(actions.use)}>
            {actions.labelOfUse(asset)}
          </Button>
          {[asset.kind === "material" ? actions.duplicate : actions.replace, actions.remove].map((action) => (
            <IconButton key={action.label} icon={action.icon!} label={action.label} {...performing(action)} />
          ))}
        </fieldset>
      )}
      {!asset.here && <p class="hint asset-note">Its files are on their way from a teammate.</p>}
      {asset.here && problem && <Problem message={problem} />}
      {components.filter(({ name }) => name !== CREDIT).map(groups)}
      {details && <AssetFacts details={details} />}
      {details && (
        <Fold name="asset.uses" title="Used by" aside={<span class="badge">{details.uses.toLocaleString("en")}</span>}>
          {details.uses > 0 ? (
            <Uses listed={details.usedBy} total={details.uses} />
          ) : (
            <p class="hint asset-note">Nothing yet. Drag it into the viewport, or onto a field.</p>
          )}
        </Fold>
      )}
      {components.filter(({ name }) => name === CREDIT).map(groups)}
    </div>
  );
}
