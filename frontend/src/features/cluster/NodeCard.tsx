import type { Schemas } from "@/api/client";
import { count } from "@/components/format";
import { Notice } from "@/components/states";

export function NodeCard({ node }: { node: Schemas["Node"] }) {
  return (
    <li className="card stack">
      <div className="row">
        <h3>{node.address}</h3>
        <span className="muted small">{node.id.slice(0, 6)}</span>
        <span className="spacer" />
        <span className="tag">{count(node.cpus, "core")}</span>
        {node.gpus > 0 && <span className="tag accent">{count(node.gpus, "GPU")}</span>}
      </div>
      {node.devices.map(({ gpu, slots, slots_in_use }) => (
        <label key={gpu} className="cluster-device">
          <span>{gpu === null ? "CPU" : `GPU ${gpu}`}</span>
          <progress value={slots_in_use} max={slots} />
          <span className="muted small">
            {slots_in_use} of {count(slots, "slot")}
          </span>
        </label>
      ))}
      {node.starting > 0 && <p className="muted">{count(node.starting, "worker")} starting</p>}
      {node.cpus + node.gpus === 0 && <p className="muted">It offers nothing to jobs.</p>}
      {node.problem && <Notice>{node.problem}</Notice>}
    </li>
  );
}
