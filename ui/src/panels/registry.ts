import type { FunctionComponent } from "preact";
import { errorCount } from "../state/console";
import { sourceExtent, tallExtent, type Extent, type Side } from "../state/layout";
import { status } from "../state/project";
import { drafts } from "../state/source";
import { Assets, AssetTools } from "./assets/Assets";
import { Comments, CommentTools } from "./comments/Comments";
import { Conflicts } from "./conflicts/Conflicts";
import { Console, ConsoleTools } from "./console/Console";
import { Debug } from "./debug/Debug";
import { GameSettings } from "./game/GameSettings";
import { History, HistoryTools } from "./history/History";
import { Inspector } from "./inspector/Inspector";
import { Layers, LayerTools } from "./layers/Layers";
import { Outliner, OutlinerTools } from "./outliner/Outliner";
import { Prefabs, PrefabTools } from "./prefabs/Prefabs";
import { Problems, ProblemTools } from "./problems/Problems";
import { Review } from "./review/Review";
import { Scenarios, ScenarioTools } from "./scenarios/Scenarios";
import { Scripts, ScriptTools } from "./scripts/Scripts";
import { Sequences, SequenceTools } from "./sequences/Sequences";
import { Source, SourceTools } from "./source/Source";
import { Tiles } from "./tiles/Tiles";
import { Timeline } from "./timeline/Timeline";
import { World } from "./world/World";

export interface Panel {
  id: string;
  title: string;
  side: Side;
  Content: FunctionComponent;
  /** Buttons beside the tabs. */
  Tools?: FunctionComponent;
  /** How many things in it need attention. */
  count?: () => number;
  /** In place of the dock's, for a panel that needs more room. */
  extent?: Extent;
}

/** Panels on the same side are tabs of one dock. */
export const panels: Panel[] = [
  { id: "outliner", title: "Outliner", side: "left", Content: Outliner, Tools: OutlinerTools },
  { id: "inspector", title: "Inspector", side: "right", Content: Inspector },
  { id: "assets", title: "Assets", side: "bottom", Content: Assets, Tools: AssetTools },
  { id: "prefabs", title: "Prefabs", side: "bottom", Content: Prefabs, Tools: PrefabTools },
  { id: "tiles", title: "Tiles", side: "bottom", Content: Tiles },
  { id: "timeline", title: "Timeline", side: "bottom", Content: Timeline },
  { id: "scripts", title: "Scripts", side: "bottom", Content: Scripts, Tools: ScriptTools },
  { id: "sequences", title: "Sequences", side: "bottom", Content: Sequences, Tools: SequenceTools, extent: tallExtent },
  { id: "debug", title: "Debug", side: "bottom", Content: Debug, extent: tallExtent },
  {
    id: "console",
    title: "Console",
    side: "bottom",
    Content: Console,
    Tools: ConsoleTools,
    count: () => errorCount.value,
  },
  {
    id: "problems",
    title: "Problems",
    side: "bottom",
    Content: Problems,
    Tools: ProblemTools,
    count: () => status.value?.problems.length ?? 0,
  },
  { id: "scenarios", title: "Scenarios", side: "bottom", Content: Scenarios, Tools: ScenarioTools },
  {
    id: "source",
    title: "Source",
    side: "bottom",
    Content: Source,
    Tools: SourceTools,
    count: () => drafts.value.length,
    extent: sourceExtent,
  },
  { id: "layers", title: "Layers", side: "left", Content: Layers, Tools: LayerTools },
  { id: "comments", title: "Comments", side: "left", Content: Comments, Tools: CommentTools },
  { id: "world", title: "World", side: "right", Content: World },
  { id: "game", title: "Game", side: "right", Content: GameSettings },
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
