import { render } from "preact";
import { givenLink } from "./api/token";
import { App } from "./App";
import { openLink } from "./state/links";
import { refreshHome } from "./state/session";
import { hasAnyDraft } from "./state/source";
import { followTheme } from "./state/theme";
import { notifyError } from "./state/toasts";
import "./styles/index.css";

followTheme();
refreshHome()
  .then(() => (givenLink ? openLink(givenLink) : undefined))
  .catch(notifyError);

// A browser would leave the editor to show a dropped file.
for (const type of ["dragover", "drop"] as const) {
  window.addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

// Source text that has not been applied lives only in this page.
window.addEventListener("beforeunload", (event) => hasAnyDraft.value && event.preventDefault());

render(<App />, document.body);
