import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { ANY_STEP } from "../api/get-step";

const RETRY_MS = 1500;

interface Props {
  url: string;
  alt: string;
  onShown: () => void;
}

/** A patch that keeps trying until it shows. */
export function Picture({ url, alt, onShown }: Props) {
  const cache = useQueryClient();
  const [failed, setFailed] = useState(false);
  useEffect(() => {
    if (!failed) return;
    // Its address may have expired, and the step has a fresh one.
    void cache.invalidateQueries({ queryKey: ANY_STEP }, { cancelRefetch: false });
    const timer = setTimeout(() => setFailed(false), RETRY_MS);
    return () => clearTimeout(timer);
  }, [failed, cache]);

  if (failed) return <span className="study-missing">Not loaded. Trying again…</span>;
  return (
    <img src={url} alt={alt} draggable={false} onLoad={onShown} onError={() => setFailed(true)} />
  );
}
