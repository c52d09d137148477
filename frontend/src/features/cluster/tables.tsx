import type { Schemas } from "@/api/client";
import { when } from "@/components/format";

export function Queues({ queues }: { queues: Schemas["Queue"][] }) {
  return (
    <section>
      <h2>Queues</h2>
      <table className="cluster-queues">
        <thead>
          <tr>
            <th>Queue</th>
            <th>Running</th>
            <th>Waiting</th>
            <th>Free places</th>
          </tr>
        </thead>
        <tbody>
          {queues.map(({ name, running, waiting, capacity }) => (
            <tr key={name}>
              <td>{name}</td>
              <td>{running}</td>
              <td>{waiting.toLocaleString("en")}</td>
              <td>{Math.max(0, capacity - running - waiting).toLocaleString("en")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Failures({ failures }: { failures: Schemas["Failure"][] }) {
  return (
    <section>
      <h2>Recent failures</h2>
      {failures.length === 0 ? (
        <p className="muted">No job has failed.</p>
      ) : (
        <table className="cluster-failures">
          <thead>
            <tr>
              <th>Job</th>
              <th>Submitted</th>
              <th>Cause</th>
            </tr>
          </thead>
          <tbody>
            {failures.map((failure) => (
              <tr key={failure.job}>
                <td>{failure.title}</td>
                <td className="muted">{when(failure.created)}</td>
                <td>{failure.error}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
