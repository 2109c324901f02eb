import { ScanEye, Video } from "lucide-preact";
import { aspects } from "../actions/display";
import { isolate } from "../actions/veil";
import { follower, throughCamera } from "../actions/view";
import { counted } from "../lib/words";
import { aspect } from "../state/display";
import { following, sight, teammates, veils } from "../state/sight";
import { Avatar } from "../widgets/Avatar";
import { Button, performing } from "../widgets/Button";
import { MenuButton } from "../widgets/Picker";

/** Says why the viewport shows less than the whole scene, or not through its own camera. */
export function SightBanners() {
  const followed = teammates.value.find(({ window }) => window === following.value);
  const [through, { isolated }] = [sight.value?.through, veils.value];
  return (
    <>
      {followed && (
        <div class="banner" role="status">
          <Avatar person={followed.person} />
          <strong class="clip">Following {followed.person.name}</strong>
          <Button {...performing(follower(followed))}>Stop</Button>
        </div>
      )}
      {through && (
        <div class="banner" role="status">
          <Video />
          <strong class="clip">Through {through}</strong>
          <MenuButton label="Camera frame" shown={aspect.value} choices={Object.values(aspects)} />
          <Button {...performing(throughCamera)}>Leave</Button>
        </div>
      )}
      {isolated > 0 && (
        <div class="banner" role="status">
          <ScanEye />
          <strong class="clip">{counted(isolated, "entity", "entities")} isolated</strong>
          <Button {...performing(isolate)}>Show the rest</Button>
        </div>
      )}
    </>
  );
}
