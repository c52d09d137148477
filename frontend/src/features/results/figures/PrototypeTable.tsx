import type { Schemas } from "@/api/client";
import { Strip } from "../marks";
import { useStudy } from "../useStudy";
import { COLUMNS, interval, SHARE, shown } from "./columns";
import { DotPlot } from "./DotPlot";
import { Mean } from "./EstimateTable";

export function PrototypeTable({ results }: { results: Schemas["PrototypeResults"][] }) {
  const { prototypes } = useStudy();
  // One axis for a whole column, so that its rows can be compared.
  const columns = COLUMNS.map((column) => ({
    ...column,
    range: column.scale.range(results.flatMap((one) => column.of(one).values)),
  }));
  return (
    <table className="study-by-prototype">
      <thead>
        <tr>
          <th>Prototype</th>
          {columns.map(({ name }) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {results.map((one) => (
          <tr key={one.prototype}>
            <th scope="row">
              {one.prototype}
              <Strip patches={prototypes.find(({ id }) => id === one.prototype)?.patches ?? []} />
            </th>
            {columns.map(({ name, of, scale, range, agreement }) => (
              <td key={name}>
                <Mean estimate={of(one)} scale={scale} />
                {of(one).mean !== null && (
                  <>
                    <DotPlot estimate={of(one)} range={range} chance={agreement?.(one).chance} />
                    <small>{interval(of(one), scale)}</small>
                    {agreement && (
                      <small>{shown(agreement(one).corrected.mean, SHARE)} corrected</small>
                    )}
                  </>
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
