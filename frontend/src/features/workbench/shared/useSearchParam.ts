import { useSearchParams } from "react-router";

/** One value of the address's query. Setting it adds no step to the browser's history. */
export function useSearchParam(name: string) {
  const [params, setParams] = useSearchParams();
  const set = (value: string | null) => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  };
  return [params.get(name) ?? "", set] as const;
}
