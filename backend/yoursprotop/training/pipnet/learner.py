"""One step of training, and the state that carries over to the next."""

import math
import os
from collections.abc import Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from yoursprotop.errors import BadInput
from yoursprotop.net.device import best_device, has_bf16
from yoursprotop.net.tensors import under, within
from yoursprotop.schemas.training import Phase
from yoursprotop.training.losses import alignment_loss, class_loss, shrink, tanh_loss
from yoursprotop.training.pipnet.depthwise import quicken_depthwise
from yoursprotop.training.pipnet.loading import Batch
from yoursprotop.training.pipnet.network import PipNet
from yoursprotop.training.pipnet.schedule import Step

KERNEL_RATE = 10  # times the backbone's
CHUNK_PHOTOS = {"cpu": 4, "cuda": 16}
MEMORY_SHARE = 0.5  # of the device's, for a batch's activations


class Learner:
    def __init__(self, network: PipNet, mixed_precision: bool) -> None:
        self._device = best_device()
        self._mixed = mixed_precision and has_bf16(self._device)
        self.network = network.to(self._device)
        network.backbone.to(memory_format=torch.channels_last)
        if self._device.type == "cpu":
            quicken_depthwise(network)
        self._batch_norm = any(isinstance(part, nn.BatchNorm2d) for part in network.modules())
        groups: list[dict[str, Any]] = [
            {"params": list(network.backbone.parameters())},
            {"params": [] if network.kernels is None else list(network.kernels.parameters())},
            {"params": [network.weights]},
        ]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=0, foreach=True)
        self._phase: Phase | None = None
        self._photo_bytes = 0

    def learn(self, batch: Batch, step: Step) -> dict[str, float]:
        """Take the step. Gives the losses that it used, and the accuracy before it."""
        views, labels = batch.views.to(self._device), batch.labels.to(self._device)
        if step.phase != self._phase:
            self._phase, self._photo_bytes = step.phase, self._enter(step.phase, views[:1])
        if step.phase != "pretraining" and self.network.weights not in self._optimiser.state:
            self._optimiser.state.clear()  # nothing of pretraining's moments carries over
        rates = step.rate, KERNEL_RATE * step.rate, step.class_rate
        for group, rate in zip(self._optimiser.param_groups, rates, strict=True):
            group["lr"] = rate

        with torch.backends.cudnn.flags(enabled=True, deterministic=True):
            figures = self._figures(views, labels, step)
            figures["loss"].backward()
        measured = {name: figure.item() for name, figure in figures.items()}
        if not math.isfinite(measured["loss"]):
            raise BadInput(f"The training diverged in epoch {step.epoch}. Choose a lower rate.")
        self._optimiser.step()
        self._optimiser.zero_grad()
        shrink(self.network.weights, step.shrinkage)
        return measured

    def state(self) -> dict[str, Tensor]:
        tensors = under("network", self.network.state_dict())
        for place, moments in self._optimiser.state_dict()["state"].items():
            tensors |= under(f"optimiser.{place}", moments)
        return tensors

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        self.network.load_state_dict(within("network", tensors))
        parameters = (one for group in self._optimiser.param_groups for one in group["params"])
        for place, parameter in enumerate(parameters):
            for name, saved in within(f"optimiser.{place}", tensors).items():
                # The moments take their parameter's device and memory layout.
                moment = saved if name == "step" else torch.empty_like(parameter).copy_(saved)
                self._optimiser.state[parameter][name] = moment.detach().clone()

    def _figures(self, views: Tensor, labels: Tensor, step: Step) -> dict[str, Tensor]:
        alignment, pooled = self._seen(views, aligned=step.losses.alignment > 0)
        figures, weighted = {}, []
        if step.losses.alignment:
            figures["alignment_loss"] = alignment
            weighted.append(step.losses.alignment * alignment)
        if step.losses.tanh:
            figures["tanh_loss"] = tanh_loss(pooled.transpose(0, 1))
            weighted.append(step.losses.tanh * figures["tanh_loss"])
        if step.losses.classes:
            scores, labels = self.network.scores(pooled.flatten(0, 1)), labels.repeat_interleave(2)
            figures["class_loss"] = class_loss(scores, labels)
            figures["accuracy"] = (scores.argmax(dim=1) == labels).float().mean()
            weighted.append(step.losses.classes * figures["class_loss"])
        return {**figures, "loss": torch.stack(weighted).sum()}

    def _seen(self, views: Tensor, aligned: bool) -> tuple[Tensor, Tensor]:
        """The alignment loss and (photos, 2, prototypes) pooled activations of a whole batch.

        A processor is quickest on chunks that fit its cache, and a batch too large for the memory
        recomputes each chunk on the way back. Only batch norm can tell either from one pass.
        """
        fits = len(views) * self._photo_bytes < MEMORY_SHARE * _memory(self._device)
        whole = fits and (self._batch_norm or self._device.type == "cuda")
        see = self._see if fits else partial(checkpoint, self._see, use_reentrant=False)
        chunks = views.tensor_split(
            1 if whole else math.ceil(len(views) / CHUNK_PHOTOS[self._device.type])
        )
        alignments, pooled = zip(*(see(chunk, aligned) for chunk in chunks), strict=True)
        return torch.stack(alignments).sum() / len(views), torch.cat(pooled)

    def _see(self, views: Tensor, aligned: bool) -> tuple[Tensor, Tensor]:
        both = self.network.activations(views.flatten(0, 1), self._mixed).unflatten(0, (-1, 2))
        alignment = len(views) * alignment_loss(*both.unbind(1)) if aligned else both.new_zeros(())
        return alignment, both.max(dim=2).values

    def _enter(self, phase: Phase, photo: Tensor) -> int:
        """Unfreeze the phase's parts. Gives the bytes that one photo keeps for the way back."""
        kept: dict[int, int] = {}

        def count(tensor: Tensor) -> Tensor:
            kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
            return tensor.detach()

        def bytes_for(photos: Tensor) -> int:
            kept.clear()
            with torch.autograd.graph.saved_tensors_hooks(count, lambda tensor: tensor):
                self._see(photos, aligned=True)
            return sum(kept.values())

        self.network.enter(phase)
        self.network.eval()  # so that measuring leaves batch norm's statistics alone
        each = bytes_for(torch.cat([photo, photo])) - bytes_for(photo)  # the weights cancel
        self.network.train()
        return each


def _memory(device: torch.device) -> int:
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
