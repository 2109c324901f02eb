import { Editor } from "./editor/Editor";
import { Gate } from "./start/Gate";
import { StartScreen } from "./start/StartScreen";
import { contextMenu, dialog } from "./state/overlays";
import { access, home } from "./state/session";
import { Menu } from "./widgets/Menu";
import { Toasts } from "./widgets/Toasts";
import { Tooltip } from "./widgets/Tooltip";

function Screen() {
  const report = home.value;
  if (!report || access.value === "refused") return <Gate />;
  return report.open === null ? <StartScreen home={report} /> : <Editor key={report.open} />;
}

export function App() {
  return (
    <>
      <Screen />
      {dialog.value}
      {contextMenu.value && <Menu {...contextMenu.value} onClose={() => (contextMenu.value = null)} />}
      <Toasts />
      <Tooltip />
    </>
  );
}
