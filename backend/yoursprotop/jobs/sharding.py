"""A fit over the whole cluster: every device extracts shards, then one trains the head.

A full training stays on one device.
"""

from collections import deque
from typing import Any

from yoursprotop.data.folder import SHARD_PHOTOS, Shelf
from yoursprotop.jobs.attempt import POLL_SECONDS, Attempt, WorkerLost, ended, result
from yoursprotop.jobs.cluster import on_node, ray
from yoursprotop.jobs.pool import Device, Pool
from yoursprotop.jobs.remote import Fitter
from yoursprotop.jobs.uploads import UploadedFit

EXIT_SECONDS = 5


class ShardedFit:
    """It takes no slot. A lost worker ends the attempt, and the next finds what it saved."""

    def __init__(self, pool: Pool, shelf: Shelf, fit: UploadedFit, attempt: Attempt) -> None:
        self._pool = pool
        self._shelf = shelf
        self._fit = fit
        self._attempt = attempt
        self._fitters: dict[Device, Any] = {}

    def run(self) -> None:
        devices = self._pool.devices()
        if not devices:
            raise WorkerLost("The last worker stopped before the fit began.")
        try:
            self._fit.upload.report("Starting", 0, 1)
            lead = self._fitter(max(devices, key=lambda one: (one.gpu is not None, one.node.cpus)))
            if self._fit.training:
                self._wait(lead.train.remote(self._fit.training))
            else:
                self._extract(lead, photos=self._wait(lead.open.remote()))
                self._wait(lead.finish.remote())
        finally:
            for fitter in self._fitters.values():
                ray.kill(fitter)
            # Their folder may be removed next, so none may still be writing to it.
            for fitter in self._fitters.values():
                ended(fitter.__ray_ready__.remote(), EXIT_SECONDS)

    def _extract(self, lead: Any, photos: int) -> None:
        waiting, idle, done = deque(range(0, photos, SHARD_PHOTOS)), [lead], 0
        calls: dict[Any, tuple[Any, int]] = {}  # to the fitter, and the photos that it is reading
        self._fit.upload.report("Reading photos", done, photos)
        while done < photos:
            self._attempt.require_wanted()
            while idle and waiting:
                fitter, start = idle.pop(), waiting.popleft()
                calls[fitter.extract.remote(start)] = fitter, min(SHARD_PHOTOS, photos - start)
            for device in self._pool.devices():
                if waiting and device not in self._fitters:
                    fitter = self._fitter(device)
                    calls[fitter.open.remote()] = fitter, 0
            for call in ray.wait(list(calls), timeout=POLL_SECONDS)[0]:
                result(call)
                fitter, read = calls.pop(call)
                idle.append(fitter)
                done += read
                self._fit.upload.report("Reading photos", done, photos)

    def _fitter(self, device: Device) -> Any:
        threads = max(1, device.node.cpus // max(1, device.node.gpus))
        fitter = on_node(Fitter, device.node.id).remote(self._fit, self._shelf, device.gpu, threads)
        self._fitters[device] = fitter
        return fitter

    def _wait(self, call: Any) -> Any:
        while not ended(call):
            self._attempt.require_wanted()
        return result(call)
