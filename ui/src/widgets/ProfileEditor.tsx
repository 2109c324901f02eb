import { useId, useState } from "preact/hooks";
import type { Profile } from "../api/generated";
import { Avatar } from "./Avatar";
import { DraftInput } from "./DraftInput";

const COLORS = {
  Red: "#f0616d",
  Yellow: "#e8d543",
  Lime: "#a3d94a",
  Green: "#56c271",
  Teal: "#36c2bd",
  Blue: "#54a2f7",
  Violet: "#a088fa",
  Pink: "#ec7bc4",
};

export function ProfileEditor({
  profile,
  onChange,
}: {
  profile: Profile;
  onChange: (change: Partial<Profile>) => void;
}) {
  const group = useId();
  const [firstColor] = useState(profile.color);
  const colors = Object.entries(COLORS);
  if (!Object.values(COLORS).includes(firstColor)) colors.unshift(["Current colour", firstColor]);

  function commitName(text: string): boolean {
    const name = text.trim();
    if (name) onChange({ name });
    return name !== "";
  }

  return (
    <div class="profile">
      <Avatar person={profile} />
      <DraftInput class="text" aria-label="Your name" data-first value={profile.name} onCommit={commitName} />
      <div class="colors" role="radiogroup" aria-label="Your colour">
        {colors.map(([name, color]) => (
          <input
            key={color}
            type="radio"
            name={group}
            aria-label={name}
            style={{ color }}
            checked={color === profile.color}
            onChange={() => onChange({ color })}
          />
        ))}
      </div>
    </div>
  );
}
