import { computed } from "@preact/signals";
import { Component, Image, Package, Palette, Type, Volume2, type LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AssetKind, AssetReport, JsonValue, LayerId } from "../api/generated";
import { feedImage, thumbnailAddress } from "../api/thumbnails";
import { place } from "../state/place";
import { assets } from "../state/project";
import { Spinner } from "./Button";

export const KIND_ICONS: Record<AssetKind, LucideIcon> = {
  model: Package,
  material: Palette,
  image: Image,
  sound: Volume2,
  font: Type,
};

/** Tiles and pickers share one size, so that each picture is drawn once. */
const SMALL = 128;
const LARGE = devicePixelRatio > 1 ? 512 : 256;

interface Props {
  asset: AssetReport;
  large?: boolean;
  /** Material fields to show in place of the stored ones. */
  data?: Record<string, JsonValue>;
}

let looks = 0;
/** Prefabs are drawn again after going to another scene or workspace, and when an asset changes. */
const prefabsLook = computed(() => {
  void [place.value, assets.value];
  return ++looks;
});

function useImage(address: string | null, urgent: boolean) {
  const image = useRef<HTMLImageElement>(null);
  const show = useRef<(address: string | null) => void>();
  useLayoutEffect(() => {
    show.current ??= feedImage(image.current!, urgent);
    show.current(address);
    return () => show.current?.(null);
  }, [address]);
  return image;
}

/** An asset's picture, with the icon of its kind standing in until there is one. Give it the asset's id as its key. */
export function Thumbnail({ asset, large = false, data }: Props) {
  const image = useImage(asset.here ? thumbnailAddress(asset, large ? LARGE : SMALL, data) : null, large);
  const Icon = KIND_ICONS[asset.kind];
  return (
    <span class="thumbnail" data-kind={asset.kind}>
      <img ref={image} alt={large ? `Preview of ${asset.name}` : ""} draggable={false} />
      {asset.here ? <Icon /> : <Spinner />}
    </span>
  );
}

export function PrefabThumbnail({ prefab }: { prefab: LayerId }) {
  const image = useImage(thumbnailAddress({ id: prefab, look: String(prefabsLook.value) }, SMALL), false);
  return (
    <span class="thumbnail" data-kind="model">
      <img ref={image} alt="" draggable={false} />
      <Component />
    </span>
  );
}
