import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import type { Schemas } from "@/api/client";
import { hasStatus } from "@/api/problem";
import { toast } from "@/components/Toasts";
import { answerStep } from "./api/answer-step";
import { type Step, stepQuery } from "./api/get-step";
import { persistently } from "./api/transient";
import { unsentLabels } from "./remembered";

const NOT_SAVED = "Your answer is not saved yet. Trying again, so please keep this page open.";
const NOT_REACHED = "The study cannot be reached. Trying again, so please keep this page open.";

/** The server's current step. Only the server's reply to an answer moves it on. */
export function useSteps(token: string) {
  const cache = useQueryClient();
  const { queryKey } = stepQuery(token);
  const current = useQuery(stepQuery(token));
  // A ref, because two presses can arrive before React has drawn the first.
  const sending = useRef(false);

  async function show(step: Step) {
    // A question that was asked before the answer would bring the old step back.
    await cache.cancelQueries({ queryKey });
    unsentLabels(token).forget();
    cache.setQueryData(queryKey, step);
  }

  const saving = useMutation({
    ...persistently,
    mutationFn: ({ step, ...reply }: Schemas["Reply"] & { step: string }) =>
      answerStep(token, step, reply),
    onSuccess: show,
    onError: async (error) => {
      await cache.invalidateQueries({ queryKey });
      if (hasStatus(error, 409))
        toast("The study had already moved on. This is where you are now.");
    },
    onSettled: () => void (sending.current = false),
  });

  function answer(reply: Schemas["Reply"]) {
    if (sending.current || !current.data) return;
    sending.current = true;
    saving.mutate({ step: current.data.id, ...reply });
  }

  function trouble() {
    if (saving.isPending && saving.failureCount) return NOT_SAVED;
    if (saving.error && !hasStatus(saving.error, 409)) return saving.error.message;
    return current.failureCount ? NOT_REACHED : null;
  }

  return {
    step: current.data,
    refusal: current.error,
    trouble: trouble(),
    saving: saving.isPending,
    answer,
    show,
  };
}
