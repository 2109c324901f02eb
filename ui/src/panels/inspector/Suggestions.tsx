import { ChevronDown } from "lucide-preact";
import type { AssetId } from "../../api/generated";
import { callHere } from "../../state/place";
import { useQuery } from "../../state/query";
import { IconButton } from "../../widgets/Button";
import { Menu } from "../../widgets/Menu";
import { useOpener } from "../../widgets/useOpener";

/** Where the likely values of a text field come from. */
export type Source = { groups: string[][] } | { model: AssetId; part: "clips" | "morphs" };

interface Props {
  label: string;
  value: string;
  onPick: (value: string) => void;
}

function Listed({ label, value, groups, onPick }: Props & { groups: string[][] }) {
  const { anchor, close, button } = useOpener("menu");
  if (groups.flat().length === 0) return null;
  const choice = (name: string) => ({ label: name, checked: () => name === value, run: () => onPick(name) });
  const title = `Choose the ${label.toLowerCase()}`;
  return (
    <>
      <IconButton icon={ChevronDown} label={title} {...button} />
      {anchor && (
        <Menu label={title} anchor={anchor} groups={groups.map((group) => group.map(choice))} onClose={close} />
      )}
    </>
  );
}

function OfModel({ model, part, ...rest }: Props & Exclude<Source, { groups: unknown }>) {
  const details = useQuery(model, () => callHere("asset", { asset: model })).data?.model;
  const names = part === "clips" ? details?.clips.map(({ name }) => name) : details?.morphs;
  return <Listed {...rest} groups={[names ?? []]} />;
}

export function Suggestions({ source, ...rest }: Props & { source: Source }) {
  return "groups" in source ? <Listed {...rest} {...source} /> : <OfModel {...rest} {...source} />;
}
