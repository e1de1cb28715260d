import Command from "lucide-solid/icons/command";
import PictureInPicture from "lucide-solid/icons/picture-in-picture-2";
import type { JSX } from "solid-js";
import { isMiniOpen, toggleMiniMeter } from "../mini-meter/mini-window.ts";
import { IconButton } from "../ui/button.tsx";
import { openPalette, PALETTE_KEYS } from "./commands.ts";

export default function HeaderButtons(): JSX.Element {
  const title = `Commands (${PALETTE_KEYS})`;
  return (
    <>
      <IconButton label="Mini meter" icon={PictureInPicture} aria-pressed={isMiniOpen()} onClick={toggleMiniMeter} />
      <IconButton label="Commands" icon={Command} title={title} aria-haspopup="dialog" onClick={openPalette} />
    </>
  );
}
