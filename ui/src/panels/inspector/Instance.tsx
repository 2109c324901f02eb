import { CircleAlert, Component, MousePointer2, Puzzle, RotateCcw } from "lucide-preact";
import { applyAll, revertAll, selectWhole, setLoading, unpack } from "../../actions/instance";
import type { EntityReport, InstanceReport, LayerId, Loading, Provenance, VariantSetReport } from "../../api/generated";
import { apply } from "../../state/edits";
import { goToScene } from "../../state/place";
import { canEdit, prefabs } from "../../state/project";
import { Button, IconButton, performing } from "../../widgets/Button";
import { Picker } from "../../widgets/Picker";

const LOADINGS: { value: Loading; label: string }[] = [
  { value: "reference", label: "Reference" },
  { value: "payload", label: "Payload" },
  { value: "unloaded", label: "Payload, unloaded" },
];

function PrefabLink({ id, name }: { id: LayerId | null; name: string }) {
  if (!id) return <strong class="clip">{name}</strong>;
  return (
    <button
      type="button"
      class="link clip"
      aria-label={`Open prefab ${name}`}
      data-tip="Open the prefab, to edit every instance"
      onClick={() => goToScene(id)}
    >
      {name}
    </button>
  );
}

function VariantChoice({ entity, variants }: { entity: EntityReport; variants: VariantSetReport }) {
  const { set, options, chosen, overridden } = variants;
  const select = (name?: string) =>
    apply(`Set ${set} of ${entity.name}`, { op: "variant", action: "select", entity: entity.id, set, name });
  return (
    <div class="property" data-override={overridden}>
      <span class="property-name clip">{set}</span>
      <Picker label={set} value={chosen} options={options.map((value) => ({ value, label: value }))} onPick={select} />
      {overridden && (
        <IconButton
          icon={RotateCcw}
          label={`Reset ${set}`}
          data-tip="Use the prefab's default"
          onClick={() => select()}
        />
      )}
    </div>
  );
}

function Choices({ entity, instance, isPart }: { entity: EntityReport; instance: InstanceReport; isPart: boolean }) {
  return (
    <fieldset class="properties" disabled={!canEdit.value}>
      {instance.variants.map((variants) => (
        <VariantChoice key={variants.set} entity={entity} variants={variants} />
      ))}
      {!isPart && (
        <div class="property">
          <span class="property-name" data-tip="A payload can be left unloaded, to keep a large scene light.">
            Loading
          </span>
          <Picker label="Loading" value={instance.loading} options={LOADINGS} onPick={setLoading} />
        </div>
      )}
    </fieldset>
  );
}

/** What ties an instance, or a part of one, to its prefab. */
export function Instance({ entity, provenance }: { entity: EntityReport; provenance: Provenance }) {
  const { instance, partOf, definedIn } = provenance;
  if (!instance && !partOf) return null;
  const owner = prefabs.value.find(({ id }) => id === definedIn.prefab);
  return (
    <section class="instance" aria-label="Prefab">
      {partOf && (
        <header class="line">
          <Puzzle />
          <span>Part of</span>
          <PrefabLink id={owner?.id ?? null} name={owner?.name ?? definedIn.name} />
          <IconButton icon={MousePointer2} label={selectWhole.label} {...performing(selectWhole)} />
        </header>
      )}
      {instance && (
        <>
          <header class="line">
            <Component />
            <span>Instance of</span>
            <PrefabLink id={instance.prefab} name={instance.name} />
          </header>
          {instance.problem && (
            <p class="error" role="alert">
              <CircleAlert />
              This shows nothing, because {instance.problem}.
            </p>
          )}
          <Choices entity={entity} instance={instance} isPart={partOf !== null} />
        </>
      )}
      {canEdit.value && (
        <footer>
          <Button data-tip="Write the overrides to the prefab, for every instance" {...performing(applyAll)}>
            Apply
          </Button>
          <Button data-tip="Drop the overrides" {...performing(revertAll)}>
            Revert
          </Button>
          {!partOf && (
            <Button data-tip="Turn it into ordinary entities" {...performing(unpack)}>
              Unpack
            </Button>
          )}
        </footer>
      )}
    </section>
  );
}
