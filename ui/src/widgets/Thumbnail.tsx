import { Image, Package, Palette, type LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AssetKind, AssetReport, JsonValue } from "../api/generated";
import { feedImage, thumbnailAddress } from "../api/thumbnails";
import { Spinner } from "./Button";

export const KIND_ICONS: Record<AssetKind, LucideIcon> = { model: Package, material: Palette, image: Image };

/** Tiles and pickers share one size, so that each picture is drawn once. */
const SMALL = 128;
const LARGE = devicePixelRatio > 1 ? 512 : 256;

interface Props {
  asset: AssetReport;
  large?: boolean;
  /** Material fields to show in place of the stored ones. */
  data?: Record<string, JsonValue>;
}

/** An asset's picture, with the icon of its kind standing in until there is one. Give it the asset's id as its key. */
export function Thumbnail({ asset, large = false, data }: Props) {
  const image = useRef<HTMLImageElement>(null);
  const show = useRef<(address: string | null) => void>();
  const address = asset.here ? thumbnailAddress(asset, large ? LARGE : SMALL, data) : null;
  const Icon = KIND_ICONS[asset.kind];

  useLayoutEffect(() => {
    show.current ??= feedImage(image.current!, large);
    show.current(address);
    return () => show.current?.(null);
  }, [address]);

  return (
    <span class="thumbnail" data-kind={asset.kind}>
      <img ref={image} alt={large ? `Preview of ${asset.name}` : ""} draggable={false} />
      {asset.here ? <Icon /> : <Spinner />}
    </span>
  );
}
