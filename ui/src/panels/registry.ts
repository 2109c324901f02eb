import type { FunctionComponent } from "preact";
import type { Side } from "../state/layout";
import { Assets, AssetTools } from "./assets/Assets";
import { Inspector } from "./inspector/Inspector";
import { Outliner, OutlinerTools } from "./outliner/Outliner";

export interface Panel {
  id: string;
  title: string;
  side: Side;
  Content: FunctionComponent;
  /** Buttons beside the tabs. */
  Tools?: FunctionComponent;
}

/** Panels on the same side are tabs of one dock. */
export const panels: Panel[] = [
  { id: "outliner", title: "Outliner", side: "left", Content: Outliner, Tools: OutlinerTools },
  { id: "inspector", title: "Inspector", side: "right", Content: Inspector },
  { id: "assets", title: "Assets", side: "bottom", Content: Assets, Tools: AssetTools },
];
