import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { hasStatus } from "@/api/problem";
import type { Method } from "../api/preview-split";
import { splitPrototype } from "../api/split-prototype";
import { to } from "../shared/addresses";
import type { LabelKeeper } from "./label-keeper";

/** Split by the labels on screen, then show before and after. */
export function useCommit(keeper: LabelKeeper, method: Method) {
  const cache = useQueryClient();
  const navigate = useNavigate();
  const request = useMutation({
    mutationFn: async () => {
      if (!(await keeper.save()))
        throw new Error("Nothing was split, since the labels are not saved.");
      const { id, revision } = keeper.state.get().saved;
      try {
        return await splitPrototype(id, { method, revision });
      } catch (error) {
        if (!hasStatus(error, 409)) throw error;
        await keeper.takeInOthers();
        throw new Error("Another tab changed the labels. Look them over, then split again.", {
          cause: error,
        });
      }
    },
    onSuccess: () => void cache.invalidateQueries({ queryKey: ["history"] }),
  });
  const commit = () =>
    request.mutate(undefined, {
      onSuccess: ({ version, prototypes }) => {
        const before = keeper.state.get().saved.version;
        void navigate(`${to.comparison(version, before)}?${new URLSearchParams(prototypes)}`);
      },
    });
  return { request, commit };
}
