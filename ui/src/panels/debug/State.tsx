import { probe } from "../../state/debugger";
import { scriptName } from "../../state/scripts";
import { usePolled } from "./useAudience";
import { Listing, named } from "./Values";

export function State() {
  const details = usePolled("state", () => probe({ kind: "query", limit: 0 }))?.details;
  const modules = Object.entries(details?.variables ?? {}).filter(([, fields]) => fields.length > 0);
  const variables = modules.map(([module, fields]) => ({ name: scriptName(module), type: "table", value: "", fields }));
  const events = details?.events.map(({ name, target, ...rest }) => ({
    name,
    type: "entity",
    value: target ?? "",
    fields: named(rest),
  }));
  return (
    <>
      <Listing title="Game state" of={named(details?.state)} none="No script has called state_set." />
      <Listing title="Script variables" of={variables} none="No update uses a variable of its top level." />
      <Listing title="Input" of={named(details?.input)} none="" />
      <Listing title="Events" of={events ?? []} none="None in this tick." />
    </>
  );
}
