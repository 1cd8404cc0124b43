"""Find a user's files, and write one so that it is whole and nothing protected is replaced."""

import os
import secrets
import shutil
import stat
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as it was typed. Unlike Path.expanduser, this lets a name such as ~$lock be."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def visible_files(folder: Path) -> dict[Path, str]:
    """{file: its name within the folder}, at any depth, without hidden files and folders."""
    names = {path: path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*"))}
    return {path: name for path, name in names.items() if "/." not in f"/{name}" and path.is_file()}


def need_writable(path: Path) -> None:
    """Raise unless `path` is a free name in a folder, or a plain file that may be changed."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Can't write {path}. Choose a file in a folder that exists.")
    if path.is_dir():
        raise IsADirectoryError(f"Can't write {path}: it is a folder. Add a file's name to it.")
    if path.exists() and not path.is_file():
        raise OSError(f"Can't write {path}: it is a pipe or a device. Choose another name.")
    # Renaming over a file ignores its permissions, and so does root.
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(
            f"Can't write {path}: it is read-only. Choose another name, or make it writable."
        )


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file's content all at once, or not at all."""
    need_writable(path)
    path = path.resolve()
    draft = path.parent / f".{secrets.token_hex(6)}.part"
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise type(error)(
            f"Can't write {path}: {error.strerror or error}. "
            "Choose a folder that you may write to, on a disk with room."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()
