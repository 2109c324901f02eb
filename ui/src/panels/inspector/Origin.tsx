import { Component, Diamond, Layers2 } from "lucide-preact";
import type { SourceReport } from "../../api/generated";
import { fieldLabel } from "../../lib/words";
import { FieldValue } from "../../widgets/FieldValue";
import { Menu } from "../../widgets/Menu";
import { useOpener } from "../../widgets/useOpener";
import { isOverride, originActions, sourceName, sourcesOf, sourceTitle, type FieldAddress } from "./origins";

function SourceIcon({ name, prefab }: SourceReport) {
  return name.includes("=") ? <Diamond /> : prefab ? <Component /> : <Layers2 />;
}

function Stack({ address }: { address: FieldAddress }) {
  return (
    <ol class="stack" aria-label="Values, strongest first">
      {sourcesOf(address).map((source, index) => (
        <li key={index} class="line">
          <SourceIcon {...source} />
          <span class="clip">{sourceTitle(source)}</span>
          <FieldValue field={`${address.component}.${address.field}`} value={source.value} />
        </li>
      ))}
    </ol>
  );
}

/** Says which layer or prefab a field's value comes from, and opens what it overrides. */
export function Origin({ address }: { address: FieldAddress }) {
  const { anchor, close, button } = useOpener("menu");
  const [top] = sourcesOf(address);
  if (!top) return null;
  const label = `Source of ${fieldLabel(address.field).toLowerCase()}`;
  const origin = `${sourceTitle(top)}${isOverride(address) ? ", an override" : ""}`;
  return (
    <>
      <button type="button" class="origin" aria-label={`${label}: ${origin}`} data-tip={origin} {...button}>
        <SourceIcon {...top} />
        <span class="clip">{sourceName(top)}</span>
      </button>
      {anchor && (
        <Menu
          label={label}
          anchor={anchor}
          heading={<Stack address={address} />}
          groups={originActions(address, top)}
          onClose={close}
        />
      )}
    </>
  );
}
