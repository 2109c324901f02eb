import type { AssetId, EntityReport, FieldSchema } from "../../api/generated";
import { usesField } from "../sequences/kinds";
import type { FieldRow } from "./kinds";
import { ofCollider, ofJoint } from "./physics";

/** Those that need no script. */
const UI_ACTIONS = [
  ["ui.close", "ui.back", "game.quit"],
  ["audio.master", "audio.effects", "audio.music", "audio.voice", "audio.ui", "audio.mute"],
  ["input.jump", "input.primary", "input.secondary", "input.move.stick", "input.look.stick"],
  ["input.move.left", "input.move.right", "input.move.up", "input.move.down"],
];

/** The row for a field, with the control and the unit that suit the entity; none if it has no use. */
export function rowsFor(component: string, field: FieldSchema, { components }: EntityReport): FieldRow[] {
  if (component === "Joint") return ofJoint(field, components.Joint?.kind as string);
  if (component === "Step") return usesField(components.Step ?? {}, field.name) ? [field] : [];
  if (component === "Collider") return [ofCollider(field)];
  const model = components.MeshAsset?.asset as AssetId | null | undefined;
  const special: Record<string, FieldRow["kind"]> = {
    "UiLayout.anchor": { type: "anchor" },
    "UiInteraction.action": { type: "text", suggestions: { groups: UI_ACTIONS } },
    "Animator.clip": { type: "text", suggestions: model ? { model, part: "clips" } : undefined },
    "MorphWeight.morph": { type: "text", suggestions: model ? { model, part: "morphs" } : undefined },
  };
  return [{ ...field, kind: special[`${component}.${field.name}`] ?? field.kind }];
}
