import type { FunctionComponent } from "preact";
import type { Side } from "../state/layout";
import { status } from "../state/project";
import { Assets, AssetTools } from "./assets/Assets";
import { Comments, CommentTools } from "./comments/Comments";
import { Conflicts } from "./conflicts/Conflicts";
import { History, HistoryTools } from "./history/History";
import { Inspector } from "./inspector/Inspector";
import { Outliner, OutlinerTools } from "./outliner/Outliner";
import { Review } from "./review/Review";

export interface Panel {
  id: string;
  title: string;
  side: Side;
  Content: FunctionComponent;
  /** Buttons beside the tabs. */
  Tools?: FunctionComponent;
  /** How many things in it need attention. */
  count?: () => number;
}

/** Panels on the same side are tabs of one dock. */
export const panels: Panel[] = [
  { id: "outliner", title: "Outliner", side: "left", Content: Outliner, Tools: OutlinerTools },
  { id: "inspector", title: "Inspector", side: "right", Content: Inspector },
  { id: "assets", title: "Assets", side: "bottom", Content: Assets, Tools: AssetTools },
  { id: "comments", title: "Comments", side: "left", Content: Comments, Tools: CommentTools },
  { id: "history", title: "History", side: "right", Content: History, Tools: HistoryTools },
  { id: "review", title: "Review", side: "right", Content: Review },
  {
    id: "conflicts",
    title: "Conflicts",
    side: "bottom",
    Content: Conflicts,
    count: () => status.value?.conflicts ?? 0,
  },
];
