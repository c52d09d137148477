import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useNavigate } from "react-router";
import { Button } from "@/components/Button";
import { Page } from "@/components/Page";
import { Loaded } from "@/components/states";
import { testPhotoQuery } from "../api/get-test-photo";
import { mistakesQuery } from "../api/list-mistakes";
import { to, useParam } from "../shared/addresses";
import { useSearchParam } from "../shared/useSearchParam";
import { ScoreSheets } from "./ScoreSheets";

export function MistakePage() {
  const [version, id] = [useParam("version"), useParam("photo")];
  const only = useSearchParam("class")[0] || undefined;
  const navigate = useNavigate();
  const {
    data: mistakes = [],
    hasNextPage,
    fetchNextPage,
  } = useInfiniteQuery(mistakesQuery(version, only));
  const place = mistakes.findIndex((one) => one.id === id);
  const query = useQuery({ ...testPhotoQuery(version, id), placeholderData: mistakes[place] });

  const needsMore = hasNextPage && (place < 0 || place === mistakes.length - 1);
  useEffect(() => {
    if (needsMore) void fetchNextPage();
  }, [needsMore, fetchNextPage, mistakes.length]);

  const step = (label: string, keys: string, by: number) => {
    const next = mistakes[place + by];
    return (
      <Button
        keys={keys}
        disabled={!next}
        onClick={() => void (next && navigate(to.mistake(version, next.id, only)))}
      >
        {label}
      </Button>
    );
  };
  const steps = (
    <>
      {step("Previous", "k", -1)}
      {step("Next", "j", 1)}
    </>
  );
  return (
    <Loaded query={query}>
      {({ truth, prediction, url, photo }) => (
        <Page title={truth} about={verdict(truth, prediction.label)} actions={steps}>
          <ScoreSheets key={id} url={url} name={photo} prediction={prediction} />
        </Page>
      )}
    </Loaded>
  );
}

function verdict(truth: string, label: string | null) {
  if (label === truth) return "This version gets this test photo right.";
  return label ? `This test photo is taken for ${label}.` : "This test photo gets no answer.";
}
