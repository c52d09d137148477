import { Link, useRouteError } from "react-router";
import { Empty, Failed } from "@/components/states";

export function NotFound() {
  return (
    <Empty level={1} title="There is no page at this address">
      <Link to="/">Go to the galleries</Link>
    </Empty>
  );
}

export function Crashed() {
  const error = useRouteError();
  return (
    <main>
      <Failed error={error} retry={() => location.reload()} />
    </main>
  );
}
