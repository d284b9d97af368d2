"""The peers of the CUDA back end."""

from pathlib import Path

from ndimage_peer import ndimage_peer
from peer import Peer


def gpu_peers(folder: Path) -> list[Peer]:
    """`folder` has the files that lamina-bench saved."""
    return [ndimage_peer(folder, on_gpu=True)]
