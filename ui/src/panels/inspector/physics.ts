import type { FieldSchema } from "../../api/generated";
import type { FieldRow } from "./kinds";

const DRIVEN = ["axis", "limited", "min", "max", "motorSpeed", "motorForce"];

/** What each kind of joint has, besides the fields of all. */
const OF_JOINT: Record<string, string[]> = {
  hinge: DRIVEN,
  slider: DRIVEN,
  ball: DRIVEN,
  spring: ["targetAnchor", "length", "stiffness", "damping"],
};

const TURNING: Record<string, string> = { min: "°", max: "°", motorSpeed: "°/s", motorForce: "N·m" };
const SLIDING: Record<string, string> = { min: "m", max: "m", motorSpeed: "m/s", motorForce: "N" };

export function ofJoint(field: FieldSchema, kind: string): FieldRow[] {
  const isOfSome = Object.values(OF_JOINT).some((names) => names.includes(field.name));
  if (isOfSome && !OF_JOINT[kind]?.includes(field.name)) return [];
  if (field.kind.type === "entity") return [{ ...field, kind: { type: "entity", none: "The world" } }];
  const unit = (kind === "slider" ? SLIDING : TURNING)[field.name];
  return [unit && field.kind.type === "number" ? { ...field, kind: { ...field.kind, unit } } : field];
}

export function ofCollider(field: FieldSchema): FieldRow {
  if (field.name === "layer") return { ...field, kind: { type: "layer" } };
  if (field.name !== "mask") return field;
  const help = "The layers that it collides with. Each of two colliders must meet the other's layer.";
  return { name: field.name, label: "Meets", help, kind: { type: "mask" } };
}
