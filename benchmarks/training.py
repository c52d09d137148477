"""The training step beside a plain float32 loop: python -m benchmarks.training

Both take the same network, batch and losses, with every stage training. Loading is timed apart.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch
import typer

from benchmarks.report import heading, row, seconds
from yoursprotop.data.creatures import write_creatures
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.device import best_device, has_bf16
from yoursprotop.settings import PIPNET_BACKBONE
from yoursprotop.training.losses import alignment_loss, class_loss, shrink, tanh_loss
from yoursprotop.training.pipnet.learner import Learner
from yoursprotop.training.pipnet.loading import Batch, Example, batches
from yoursprotop.training.pipnet.network import PipNet
from yoursprotop.training.pipnet.recipe import Recipe
from yoursprotop.training.pipnet.schedule import Step, schedule

CLASSES = 2


def plain_loop(network: PipNet, batch: Batch, step: Step) -> Callable[[], float]:
    """One pass over the whole batch in float32, with torch's own layers and defaults."""
    device = best_device()
    network.to(device).enter(step.phase)
    optimiser = torch.optim.AdamW(network.parameters(), step.rate, weight_decay=0)

    def learn() -> float:
        views = batch.views.to(device).transpose(0, 1).flatten(0, 1)
        both = network.activations(views, mixed_precision=False).unflatten(0, (2, -1))
        pooled = both.max(dim=2).values
        scores, labels = network.scores(pooled.flatten(0, 1)), batch.labels.to(device).repeat(2)
        loss = (
            step.losses.alignment * alignment_loss(*both)
            + step.losses.tanh * tanh_loss(pooled)
            + step.losses.classes * class_loss(scores, labels)
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        shrink(network.weights, step.shrinkage)
        return float(loss.item())

    return learn


def main(
    backbone: str = PIPNET_BACKBONE, fine: bool = True, batch: int = 16, rounds: int = 5
) -> None:
    recipe = Recipe(batch=batch)
    step = next(one for one in schedule(recipe, batch, CLASSES) if one.phase == "whole network")
    with tempfile.TemporaryDirectory() as scratch:
        write_creatures(Path(scratch), classes=CLASSES, train=batch, test=1)
        files = sorted(Path(scratch).glob("train/*/*"))[::CLASSES]
        examples = [Example(file, CLASSES * place // batch) for place, file in enumerate(files)]
        loaded: list[Batch] = []
        loading = seconds(lambda: loaded.extend(batches(examples, [step] * rounds, recipe)))

    start = Backbone.pipnet(backbone, fine=fine, pretrained=True)
    network = partial(PipNet, start, CLASSES, None, 0)
    plain = plain_loop(network(), loaded[0], step)
    ours = partial(Learner(network(), mixed_precision=True).learn, loaded[0], step)
    first_losses = ours()["loss"], plain()  # which also warms both up
    # In turns, so that anything else on the machine slows both alike.
    times = [(seconds(ours), seconds(plain)) for _ in range(rounds)]
    quick, slow = (batch / median(each) for each in zip(*times, strict=True))

    device = best_device()
    precision = "bfloat16" if has_bf16(device) else "float32"
    print(f"{backbone}, grid {start.spec.grid}, batch {batch}, {device.type} in {precision}")
    heading()
    row(
        "Training step",
        f"{quick:.2f} photos/s, {quick / slow:.1f}x",
        "2x with bfloat16",
        f"{slow:.2f} photos/s in a plain float32 loop",
    )
    row("Loss at the first step", f"{first_losses[0]:.3f}", baseline=f"{first_losses[1]:.3f}")
    row("Loading and augmenting", f"{rounds * batch / loading:.0f} photos/s")


if __name__ == "__main__":
    typer.run(main)
