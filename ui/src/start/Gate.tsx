import { access, refreshHome } from "../state/session";
import { Button } from "../widgets/Button";
import { Logo } from "../widgets/Logo";

/** Stands in for the editor until Weft has let this page in. */
export function Gate() {
  if (access.value === "asking") return null;
  return (
    <main class="gate">
      <Logo size={48} />
      {access.value === "refused" ? (
        <>
          <h1>Open Weft from its own address</h1>
          <p>
            The address carries a key that keeps other pages out of your projects, and this page has no valid one. Run{" "}
            <code>weft edit --browser</code>, or open the whole address that <code>weft serve</code> prints.
          </p>
        </>
      ) : (
        <>
          <h1>Weft is not answering</h1>
          <p>
            Your projects are safe on disk. Start it again with <code>weft edit --browser</code>.
          </p>
          <Button onClick={() => void refreshHome()}>Try again</Button>
        </>
      )}
    </main>
  );
}
