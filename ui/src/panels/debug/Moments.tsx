import { Link2 } from "lucide-preact";
import { call } from "../../api/client";
import { offerLink, openLink } from "../../state/links";
import { useQuery } from "../../state/query";
import { notifyError } from "../../state/toasts";
import { Button, IconButton } from "../../widgets/Button";
import { Byline } from "../../widgets/Byline";
import { Column } from "./Values";

export function Moments() {
  const { data, error } = useQuery("moments", () => call("listMoments", {}));
  return (
    <Column title="Shared moments">
      {data?.moments.map(({ id, link, author, time, tick }) => (
        <div key={id} class="line">
          <Button onClick={() => void openLink(link).catch(notifyError)}>Open tick {tick.toLocaleString("en")}</Button>
          <IconButton icon={Link2} label="Copy its link" onClick={() => void offerLink(link)} />
          <Byline author={author} time={time} />
        </div>
      ))}
      {!data?.moments.length && (
        <p class="hint">
          {error ?? "None yet. “Copy link to this moment” keeps a running game here, for the whole team."}
        </p>
      )}
    </Column>
  );
}
