import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import type { Schemas } from "@/api/client";
import { hasStatus } from "@/api/problem";
import { Page } from "@/components/Page";
import { Empty, Loaded, Notice } from "@/components/states";
import { clusterQuery } from "./get-cluster";
import { NodeCard } from "./NodeCard";
import { Failures, Queues } from "./tables";
import "./cluster.css";

export function ClusterPage() {
  const query = useQuery(clusterQuery);
  if (hasStatus(query.error, 403)) {
    return <Empty level={1} icon={Lock} title="Only the workspace's owner sees the cluster" />;
  }
  return (
    <Page narrow title="Cluster" about="The machines that run fits and splits, as they are now.">
      <Loaded query={query}>
        {(cluster) => (
          <>
            {query.error && <Notice>These figures are out of date. {query.error.message}</Notice>}
            {cluster.missing && <Notice>No job can run. {cluster.missing}</Notice>}
            <Totals cluster={cluster} />
            <section className="stack">
              <h2>Nodes</h2>
              <ul className="cluster-nodes plain-list">
                {cluster.nodes.map((node) => (
                  <NodeCard key={node.id} node={node} />
                ))}
              </ul>
            </section>
            <Queues queues={cluster.queues} />
            <Failures failures={cluster.failures} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function Totals({ cluster: { nodes, queues } }: { cluster: Schemas["Cluster"] }) {
  const devices = nodes.flatMap((node) => node.devices);
  const inUse = sum(devices.map((device) => device.slots_in_use));
  const totals = {
    Nodes: nodes.length,
    GPUs: sum(nodes.map((node) => node.gpus)),
    "Slots in use": `${inUse} of ${sum(devices.map((device) => device.slots))}`,
    "Jobs waiting": sum(queues.map((queue) => queue.waiting)).toLocaleString("en"),
  };
  return (
    <dl className="cluster-totals card">
      {Object.entries(totals).map(([name, value]) => (
        <div key={name}>
          <dt className="muted small">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
