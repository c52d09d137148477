"""Tensors with a JSON description, as one safetensors file."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from yoursprotop.files import Document, publishing

D = TypeVar("D", bound=Document)
KEY = "yoursprotop"


def save_tensors(path: Path, description: Document, tensors: Mapping[str, Tensor]) -> None:
    own = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with publishing(path) as scratch:
        save_file(own, scratch, metadata={KEY: description.model_dump_json()})


def load_description(path: Path, kind: type[D]) -> D:
    with safe_open(path, framework="pt") as saved:
        return kind.model_validate_json((saved.metadata() or {}).get(KEY, ""))


def load_tensors(path: Path, kind: type[D]) -> tuple[D, dict[str, Tensor]]:
    return load_description(path, kind), load_file(path)


def load_tensor(path: Path, name: str) -> Tensor:
    with safe_open(path, framework="pt") as saved:
        tensor: Tensor = saved.get_tensor(name)
        return tensor


def under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def within(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The inverse of `under`."""
    start = f"{prefix}."
    return {name[len(start) :]: t for name, t in tensors.items() if name.startswith(start)}
