import type { ReactNode } from "react";
import { SimulatedTag } from "../marks";
import { useCohort } from "../useStudy";
import { type Estimate, interval, type Scale, shown } from "./columns";
import { DotPlot } from "./DotPlot";

export interface Row {
  name: string;
  estimate: Estimate;
  scale: Scale;
  chance?: number | null;
}

interface FigureProps {
  title: string;
  about: string;
  children: ReactNode;
}

/** A titled table. Each carries the mark of a dry run, so that no screenshot can lose it. */
export function Figure({ title, about, children }: FigureProps) {
  const simulated = useCohort() === "simulated";
  return (
    <section className="card stack">
      <div className="row">
        <h2>{title}</h2>
        {simulated && <SimulatedTag />}
      </div>
      <p className="muted">{about}</p>
      <div className="study-scroll" role="region" aria-label={title} tabIndex={0}>
        {children}
      </div>
    </section>
  );
}

export function EstimateTable({ rows }: { rows: Row[] }) {
  return (
    <table className="study-estimates">
      <thead>
        <tr>
          {["Measure", "Mean ± SD", "95% interval", "n", "Each participant"].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, estimate, scale, chance }) => {
          const range = scale.range(estimate.values);
          const [from, to] = range.map((end) => scale.format(end).replace(".0", ""));
          return (
            <tr key={name}>
              <th scope="row">
                {name}
                {chance !== undefined && <small>{shown(chance, scale)} by chance</small>}
              </th>
              <td>
                <Mean estimate={estimate} scale={scale} />
              </td>
              <td>{interval(estimate, scale)}</td>
              <td>{estimate.values.length}</td>
              <td>
                <div className="study-axis">
                  <small>{from}</small>
                  <DotPlot estimate={estimate} range={range} chance={chance} />
                  <small>{to}</small>
                </div>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export const Mean = ({ estimate: { mean, std }, scale }: Pick<Row, "estimate" | "scale">) => (
  <>
    <b>{shown(mean, scale)}</b>{" "}
    {std !== null && <span className="muted">± {scale.format(std)}</span>}
  </>
);
