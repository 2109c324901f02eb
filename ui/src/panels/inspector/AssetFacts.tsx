import { CircleAlert } from "lucide-preact";
import type { Commands } from "../../api/generated";
import { formatNumber } from "../../lib/numbers";
import { formatBytes } from "../../lib/words";
import { Fold } from "./Fold";

type Details = Commands["asset"]["output"];
type Fact = [name: string, value: string];

const measure = (number: number) => formatNumber(Number(number.toPrecision(3)));

function factsOf({ model, image, sound, font, bytes }: Details): Fact[] {
  const facts: Fact[] = [];
  if (model) {
    const counts = {
      Triangles: model.triangles,
      Nodes: model.nodes,
      Materials: model.materials,
      Textures: model.textures,
      Joints: model.joints,
      "Collider triangles": model.collisionTriangles,
    };
    if (model.size) facts.push(["Size", `${model.size.map(measure).join(" × ")} m`]);
    for (const [name, count] of Object.entries(counts)) if (count > 0) facts.push([name, count.toLocaleString("en")]);
  }
  if (image) facts.push(["Size", `${image.width} × ${image.height} px${image.hdr ? ", HDR" : ""}`]);
  if (sound) {
    const channels = sound.channels === 1 ? "mono" : "stereo";
    facts.push(
      ["Length", `${measure(sound.seconds)} s`],
      ["Format", `${formatNumber(sound.rate / 1000)} kHz, ${channels}`],
    );
  }
  if (font) facts.push(["Family", font.family], ["Glyphs", font.glyphs.toLocaleString("en")]);
  if (model?.morphs.length) facts.push(["Morphs", model.morphs.join(", ")]);
  if (bytes > 0) facts.push(["Original", formatBytes(bytes)]);
  return facts;
}

function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl class="facts">
      {facts.map(([name, value], index) => (
        <div key={index}>
          <dt class="clip">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Problem({ message }: { message: string }) {
  return (
    <p class="error" role="alert">
      <CircleAlert />
      {message}
    </p>
  );
}

export function AssetFacts({ details }: { details: Details }) {
  const facts = factsOf(details);
  const clips = details.model?.clips ?? [];
  return (
    <>
      {facts.length > 0 && (
        <Fold name="asset.facts" title="Details">
          <Facts facts={facts} />
        </Fold>
      )}
      {clips.length > 0 && (
        <Fold name="asset.clips" title="Clips" aside={<span class="badge">{clips.length}</span>}>
          <Facts facts={clips.map(({ name, seconds }) => [name, `${measure(seconds)} s`])} />
        </Fold>
      )}
    </>
  );
}
