"""Makes the examples' model, images and sounds. Run it with no arguments; it needs only Python."""

from pathlib import Path

import images
import robot
import sounds

EXAMPLES = Path(__file__).parent.parent


def main() -> None:
    model = robot.glb()
    files = {
        "animation/Assets/Robot.glb": model,
        "animation/Assets/Belt.png": images.png(64, images.belt),
        "emberlight/Assets/Robot.glb": model,
        "emberlight/Assets/Puff.png": images.png(64, images.puff),
        "emberlight/Assets/Sparkle.png": images.png(64, images.sparkle),
        "emberlight/Assets/Chime.wav": sounds.wav(sounds.bell(880, 0.8)),
        "emberlight/Assets/Hop.wav": sounds.wav(sounds.slide(260, 620, 0.18)),
        "emberlight/Assets/Ouch.wav": sounds.wav(sounds.slide(330, 70, 0.4)),
        "emberlight/Assets/Tune.wav": sounds.wav(sounds.tune()),
        "guard/Assets/Robot.glb": model,
        "menus/Assets/Star.png": images.png(128, images.badge),
        "menus/Assets/Click.wav": sounds.wav(sounds.click()),
        "particles/Assets/Puff.png": images.png(64, images.puff),
        "particles/Assets/Sparkle.png": images.png(64, images.sparkle),
        "sound/Assets/Bell.wav": sounds.wav(sounds.bell(660, 1.5)),
        "sound/Assets/Buzz.wav": sounds.wav(sounds.buzz()),
        "sound/Assets/Tune.wav": sounds.wav(sounds.tune()),
    }
    for name, contents in files.items():
        path = EXAMPLES / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)


if __name__ == "__main__":
    main()
