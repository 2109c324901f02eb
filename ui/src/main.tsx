import { render } from "preact";
import { App } from "./App";
import { refreshHome } from "./state/session";
import { followTheme } from "./state/theme";
import "./styles/index.css";

followTheme();
void refreshHome();

// A browser would leave the editor to show a dropped file.
for (const type of ["dragover", "drop"] as const) {
  window.addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

render(<App />, document.body);
